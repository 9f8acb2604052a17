"""The buttons of a document's page, as the policy allows them."""

from dataclasses import dataclass

from annotator.core import access
from annotator.models import Annotation, Document, Kind, User
from annotator.workflow import adjudication, assignment, basis, policy, practice
from annotator.workflow.policy import Action


@dataclass(frozen=True)
class Row:
    annotation: Annotation
    can_continue: bool
    can_give_back: bool
    can_take_back: bool
    can_reopen: bool
    notice: str


@dataclass(frozen=True)
class Offers:
    rows: list[Row]
    can_annotate: bool
    can_adjudicate: bool
    # What a new adjudication would leave out.
    coverage: str
    assignees: list[User]
    is_practice: bool
    can_mark_practice: bool
    can_practise: bool


def on_document(*, document: Document, annotations: list[Annotation], user: User) -> Offers:
    held = assignment.held_by(document=document, user=user)
    at_work = held if held and held.status in Annotation.UNFINISHED else None
    gold = policy.adjudication_of(document)
    is_unclaimed = gold is None or gold.status == Annotation.Status.SKIPPED
    can_adjudicate = is_unclaimed and policy.allows(user, Action.ADJUDICATE, document)
    members = User.objects.filter(memberships__project=document.project).order_by("username")
    is_practice = practice.marked(document.project).filter(pk=document.pk).exists()
    is_practising = practice.unfinished(project=document.project, user=user).filter(document=document).exists()
    return Offers(
        [_row(annotation, user, at_work) for annotation in annotations],
        not at_work and policy.allows(user, Action.ANNOTATE, document),
        can_adjudicate,
        basis.coverage(document, adjudication.layers_to_settle(document)) if can_adjudicate else "",
        [member for member in members if policy.allows(user, Action.ASSIGN, document, to=member)],
        is_practice,
        policy.allows(user, Action.MARK_PRACTICE, document, wanted=not is_practice),
        not is_practising and policy.allows(user, Action.PRACTISE, document),
    )


def _row(annotation: Annotation, user: User, at_work: Annotation | None) -> Row:
    is_gold, is_own = annotation.kind == Kind.GOLD, annotation.annotator_id == user.pk
    is_given_back = is_gold and annotation.status == Annotation.Status.SKIPPED
    is_open_gold = is_gold and annotation.status == Annotation.Status.DRAFT and access.can_edit(user, annotation)
    is_open_practice = is_own and annotation.kind == Kind.PRACTICE and annotation.status in Annotation.UNFINISHED
    return Row(
        annotation,
        can_continue=is_open_gold or is_open_practice or annotation == at_work,
        can_give_back=is_gold and policy.allows(user, Action.SKIP, annotation),
        can_take_back=not is_own and policy.allows(user, Action.TAKE_BACK, annotation),
        can_reopen=not is_given_back and policy.allows(user, Action.REOPEN, annotation),
        notice=basis.notice(annotation) if is_gold and not is_given_back else "",
    )
