"""Assignment: who may take which document, and which documents are held up."""

from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project, Role, User
from inference.corpus import Layers


def unfinished(*, project: Project, user: User) -> QuerySet[Annotation]:
    return Annotation.objects.filter(project=project, annotator=user, kind=Kind.WORK).unfinished().order_by("pk")


def open_to(*, project: Project, user: User) -> QuerySet[Document]:
    """Documents with a free place at a stage that this person has not had."""
    own = _holding(Annotation.objects.filter(document=OuterRef("pk"), annotator=user))
    documents = progress.with_places(project).exclude(Exists(own[False]), settled=False)
    return documents.exclude(Exists(own[True]), settled=True)


def held_by(*, document: Document, user: User) -> Annotation | None:
    """The work that keeps this person from taking a new place on the document."""
    return _holding(document.annotations.filter(annotator=user))[document.settled].order_by("pk").first()


def has_place(document: Document) -> bool:
    return progress.with_places(document.project).filter(pk=document.pk).exists()


def team(project: Project, roles: Collection[str] = tuple(Role.values)) -> QuerySet[User]:
    """The members who can sign in."""
    members = project.memberships.filter(role__in=roles).values("user")
    return _able().filter(pk__in=members)


def held_up(project: Project) -> QuerySet[Document]:
    """Documents that will not move on unless a manager acts."""
    ids = _abandoned(project).values("document").union(_skipped_by_all(project).values("pk"))
    return progress.with_progress(project).filter(pk__in=ids, has_gold=False)


def _able() -> QuerySet[User]:
    return User.objects.filter(is_active=True).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def _abandoned(project: Project) -> QuerySet[Annotation]:
    """Unfinished work whose author cannot get at it: imported, removed, demoted or switched off."""
    unfinished = project.annotations.unfinished().exclude(annotator__in=_able().filter(is_superuser=True))
    adjudicators = team(project, [Role.ADJUDICATOR, Role.MANAGER])
    return unfinished.exclude(kind=Kind.WORK, annotator__in=team(project)).exclude(annotator__in=adjudicators)


def _skipped_by_all(project: Project) -> QuerySet[Document]:
    """Documents where a skip has freed a place, and every annotator has had their turn."""
    work = project.annotations.filter(kind=Kind.WORK)
    freed = progress.with_places(project).filter(
        pk__in=work.filter(status=Annotation.Status.SKIPPED).values("document")
    )
    stages = _holding(Annotation.objects.filter(document=OuterRef(OuterRef("pk")), annotator=OuterRef("pk")))
    for settled, had in stages.items():
        freed = freed.exclude(Exists(team(project, [Role.ANNOTATOR]).exclude(Exists(had))), settled=settled)
    return freed


def _holding(annotations: QuerySet[Annotation]) -> dict[bool, QuerySet[Annotation]]:
    """What counts as having had a document, before and after its segments are settled.

    Unfinished cutting still counts afterwards: its author must not see the settled segments first.
    """
    work = annotations.filter(kind=Kind.WORK)
    return {False: work, True: work.filter(Q(layers=Layers.ORDER) | Q(status__in=Annotation.UNFINISHED))}
