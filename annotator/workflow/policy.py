"""The study's rules: who may do what, and when.

A service calls `require` inside the lock, just before it writes. A page calls `allows` to learn what to offer. So a
button fails only if something has changed since it was shown. Who may *see* a thing is for `core.access` to say.

A `user` of None is whoever runs the site, acting through a command or the admin, with a manager's powers.
"""

from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied

from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Annotation, Document, Kind, Membership, Project, Role, User
from annotator.workflow import assignment, basis, practice
from inference.corpus import Layers
from inference.errors import InputError

Status, SkipCause = Annotation.Status, Annotation.SkipCause


class Action(StrEnum):
    # On a project
    NEXT_DOCUMENT = "next document"
    NEXT_ADJUDICATION = "next adjudication"
    CHANGE_SETTINGS = "change settings"  # With `changed`, the names of the settings.
    ADD_MEMBER = "add member"
    USE_CHAT_SERVER = "use chat server"
    # On a membership
    CHANGE_ROLE = "change role"  # With `role`.
    REMOVE_MEMBER = "remove member"
    # On a document
    ANNOTATE = "annotate"
    ASSIGN = "assign"  # With `to`, a user.
    ADJUDICATE = "adjudicate"
    PRACTISE = "practise"
    MARK_PRACTICE = "mark practice"  # With `wanted`, which is false for taking the mark away.
    # On an annotation
    SUBMIT = "submit"
    SKIP = "skip"  # For an adjudication, this is giving it back.
    TAKE_BACK = "take back"
    REOPEN = "reopen"


def require(user: User | None, action: Action, subject: Any, **details: Any) -> None:
    """Raise `PermissionDenied` if the person may never do this, and `InputError` if they may not do it now."""
    project = subject if isinstance(subject, Project) else subject.project
    Permissions(user, project).require(action, subject, **details)


def allows(user: User | None, action: Action, subject: Any, **details: Any) -> bool:
    project = subject if isinstance(subject, Project) else subject.project
    return Permissions(user, project).allows(action, subject, **details)


class Permissions:
    """One person in one project. A page that asks many questions keeps one, so that the role is read only once."""

    def __init__(self, user: User | None, project: Project) -> None:
        self.user, self.project = user, project
        self.role = access.role_in(user, project) if user else Role.MANAGER

    def require(self, action: Action, subject: Any, **details: Any) -> None:
        least, rule = _RULES[action]
        if self.role is None:
            raise PermissionDenied(f"You are not a member of {self.project}.")
        if not self.role.includes(least):
            raise PermissionDenied(f"This needs the {least.value} role in {self.project}; yours is {self.role.value}.")
        if rule:
            rule(self.user, self.role, subject, **details)

    def allows(self, action: Action, subject: Any, **details: Any) -> bool:
        try:
            self.require(action, subject, **details)
        except (PermissionDenied, InputError):
            return False
        return True


def is_author_or_manager(user: User, annotation: Annotation) -> bool:
    return access.can_edit(user, annotation) or access.has_role(user, annotation.project, Role.MANAGER)


def reopening_warning(annotation: Annotation) -> str:
    """What rests on submitted work, which whoever reopens it should know first; empty if nothing does."""
    if annotation.kind != Kind.WORK or annotation.status != Status.SUBMITTED:
        return ""
    golds = _golds_resting_on(annotation)
    if any(gold.status == Status.DRAFT for gold in golds):
        return (
            "This work is being adjudicated. The adjudication will wait until the work is submitted again or taken "
            "back. If it has changed by then, the adjudication starts again from what the annotators agree on."
        )
    if golds:
        return (
            "The document’s gold was made from this work, and will not change with it. Until the work is submitted "
            "again, it is left out of the agreement figures."
        )
    return ""


def adjudication_of(document: Document) -> Annotation | None:
    """The adjudication of the document's present stage, in whatever status."""
    golds = document.annotations.filter(kind=Kind.GOLD).order_by("pk")
    return (golds.exclude(layers=Layers.SEGMENTS) if document.settled else golds).last()


def _change_settings(user: User | None, role: Role, project: Project, changed: Collection[str] = ()) -> None:
    if "protocol" in changed and (unfinished := project.annotations.filter(kind=Kind.WORK).unfinished().count()):
        raise ConflictError(
            f"The protocol cannot change while work is unfinished ({unfinished:,} now). Wait, or take that work back."
        )


def _change_role(user: User | None, own: Role, membership: Membership, role: Role | None = None) -> None:
    steps_down = membership.role == Role.MANAGER and role != Role.MANAGER
    if steps_down and membership.project.memberships.filter(role=Role.MANAGER).count() == 1:
        raise ConflictError(f"{membership.user} is the only manager. Make someone else a manager first.")


def _annotate(user: User, role: Role, document: Document) -> None:
    """Beginning work, or going on with it. A manager may exceed the project's number of annotators."""
    held = assignment.held_by(document=document, user=user)
    if held and held.status in Annotation.UNFINISHED:
        return
    if held and held.skip_cause != SkipCause.LEFT:
        raise ConflictError(f"You have had {document} already.")
    if practice.held_by(document=document, user=user):
        raise ConflictError(f"You have had {document} for practice, so your work on it could not count.")
    if practice.due(project=document.project, user=user).exists():
        raise ConflictError("The practice documents come first. Press “Next document” on the project’s overview.")
    if role != Role.MANAGER and not assignment.needs_annotator(document):
        raise ConflictError(f"{document} has all the annotators it needs. A manager can still assign it.")
    if held:
        _check_can_return(held)


def _assign(user: User | None, role: Role, document: Document, to: User) -> None:
    if access.role_in(to, document.project) is None:
        raise InputError(f"No member of {document.project} is called “{to}”.")
    if practice.held_by(document=document, user=to):
        raise ConflictError(f"{to} has had {document} for practice, so their work on it could not count.")
    held = assignment.held_by(document=document, user=to)
    if held and held.status == Status.SUBMITTED:
        raise ConflictError(f"{to} has submitted {document} already. Reopen that work instead.")
    if held and held.status != Status.SKIPPED:
        raise ConflictError(f"{to} has {document} already.")
    if held:
        _check_can_return(held)


def _adjudicate(user: User, role: Role, document: Document) -> None:
    """Beginning an adjudication, or going on with one."""
    gold = adjudication_of(document)
    if gold and gold.status == Status.SUBMITTED:
        raise ConflictError(f"{document} has its gold annotation already.")
    if not gold and not document.submitted:
        raise ConflictError(f"{document} has no submitted work to adjudicate yet.")


def _practise(user: User, role: Role, document: Document) -> None:
    """Beginning practice, or going on with it."""
    held = practice.held_by(document=document, user=user)
    if held and held.status in Annotation.UNFINISHED:
        return
    if not practice.marked(document.project).filter(pk=document.pk, has_gold=True).exists():
        raise ConflictError(f"{document} is not open for practice.")
    if not practice.remaining(project=document.project, user=user).filter(pk=document.pk).exists():
        raise ConflictError(f"You have had {document} already.")


def _mark_practice(user: User | None, role: Role, document: Document, wanted: bool = True) -> None:
    if wanted and not document.has_gold:
        raise ConflictError(f"Practice is scored against gold, and {document} has none yet. Adjudicate it first.")


def _submit(user: User, role: Role, annotation: Annotation) -> None:
    if not access.can_edit(user, annotation):
        raise PermissionDenied("Only its author can submit an annotation.")
    if annotation.status != Status.DRAFT:
        raise ConflictError(f"Only work in progress can be submitted; this is {annotation.status_label}.")
    if annotation.kind == Kind.GOLD and (reopened := basis.awaited(annotation)):
        raise ConflictError(basis.waiting_for(reopened))


def _skip(user: User, role: Role, annotation: Annotation) -> None:
    if annotation.annotator_id != user.pk or not access.can_edit(user, annotation):
        raise PermissionDenied("Only its author or a manager can skip an annotation.")
    _take_back(user, role, annotation)


def _take_back(user: User | None, role: Role, annotation: Annotation) -> None:
    if annotation.kind == Kind.PROPOSAL or annotation.status not in Annotation.UNFINISHED:
        raise ConflictError(f"Only unfinished work can be skipped or taken back; this is {annotation.status_label}.")


def _reopen(user: User | None, role: Role, annotation: Annotation) -> None:
    if user and not is_author_or_manager(user, annotation):
        raise PermissionDenied("Only its author or a manager can reopen an annotation.")
    if annotation.kind == Kind.PROPOSAL:
        raise ConflictError("A model's proposal has no author to return it to.")
    if annotation.status in Annotation.UNFINISHED:
        raise ConflictError("This annotation is open already.")
    if annotation.kind == Kind.GOLD:
        _check_nobody_orders(annotation)
        return
    if annotation.kind == Kind.PRACTICE and annotation.status == Status.SUBMITTED:
        raise ConflictError("Submitted practice cannot be reopened, since its author has been shown the gold.")
    if role != Role.MANAGER:
        _check_author_may_reopen(annotation)
    _check_can_return(annotation)


def _check_author_may_reopen(work: Annotation) -> None:
    if work.skip_cause == SkipCause.TAKEN_BACK:
        raise ConflictError("A manager took this work back, so only a manager can return it.")
    if work.kind == Kind.PRACTICE:
        return
    if _golds_resting_on(work):
        raise ConflictError("This work is settled or under adjudication. A manager can still reopen it.")
    if work.status == Status.SKIPPED and not assignment.needs_annotator(work.document):
        raise ConflictError("This document has gone to someone else. A manager can still reopen your work.")


def _check_can_return(work: Annotation) -> None:
    """Whether the work could be finished, if it went back to its author."""
    document = work.document
    if access.role_in(work.annotator, work.project) is None:
        raise ConflictError(f"{work.annotator} is not a member of this project, so could not finish the work.")
    if work.kind == Kind.PRACTICE:
        return
    settling = document.annotations.filter(kind=Kind.GOLD, layers=Layers.SEGMENTS).exclude(status=Status.SUBMITTED)
    if work.layers == Layers.ORDER and settling.exists():
        raise ConflictError("The segments are being adjudicated. Finish that before anyone orders them.")
    is_current = work.layers == Layers.ORDER or work == assignment.held_by(document=document, user=work.annotator)
    if work.status == Status.SKIPPED and not is_current:
        raise ConflictError(f"{document} has gone on to its next stage since this work was set aside.")


def _check_nobody_orders(gold: Annotation) -> None:
    if gold.layers != Layers.SEGMENTS or gold.status != Status.SUBMITTED:
        return
    ordering = gold.document.annotations.filter(layers=Layers.ORDER)
    if gold.document.annotations.filter(kind=Kind.GOLD).exclude(layers=Layers.SEGMENTS).exists():
        raise ConflictError("These segments cannot change any more: their order has gone on to adjudication.")
    if ordering.filter(kind=Kind.WORK).exclude(status=Status.SKIPPED).exists():
        raise ConflictError(
            "These segments cannot change while people have their order. A manager must first take that work back, "
            "reopening any that is submitted."
        )


def _golds_resting_on(work: Annotation) -> list[Annotation]:
    golds = work.document.annotations.filter(kind=Kind.GOLD).exclude(status=Status.SKIPPED).only("status", "document")
    return list(golds.exclude(layers=Layers.SEGMENTS) if work.layers == Layers.ORDER else golds)


# For each action, the least role that it takes, and the rule that says when.
_RULES: dict[Action, tuple[Role, Callable[..., None] | None]] = {
    Action.NEXT_DOCUMENT: (Role.ANNOTATOR, None),
    Action.NEXT_ADJUDICATION: (Role.ADJUDICATOR, None),
    Action.CHANGE_SETTINGS: (Role.MANAGER, _change_settings),
    Action.ADD_MEMBER: (Role.MANAGER, None),
    Action.USE_CHAT_SERVER: (Role.MANAGER, None),
    Action.CHANGE_ROLE: (Role.MANAGER, _change_role),
    Action.REMOVE_MEMBER: (Role.MANAGER, _change_role),
    Action.ANNOTATE: (Role.ANNOTATOR, _annotate),
    Action.ASSIGN: (Role.MANAGER, _assign),
    Action.ADJUDICATE: (Role.ADJUDICATOR, _adjudicate),
    Action.PRACTISE: (Role.ANNOTATOR, _practise),
    Action.MARK_PRACTICE: (Role.MANAGER, _mark_practice),
    Action.SUBMIT: (Role.ANNOTATOR, _submit),
    Action.SKIP: (Role.ANNOTATOR, _skip),
    Action.TAKE_BACK: (Role.MANAGER, _take_back),
    Action.REOPEN: (Role.ANNOTATOR, _reopen),
}
