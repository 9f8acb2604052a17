"""Documents that cannot be finished unless a manager acts."""

from typing import NamedTuple

from django.db.models import Case, Count, F, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from annotator.accounts import people
from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project, Role, User
from annotator.workflow import assignment
from inference.corpus import Layers


class Counts(NamedTuple):
    annotators: int
    short_of_annotators: int
    abandoned: int


def documents(project: Project) -> QuerySet[Document]:
    ids = _with_abandoned_work(project).values("pk").union(_short_of_annotators(project).values("pk"))
    return progress.with_progress(project).filter(pk__in=ids)


def count(project: Project) -> Counts:
    return Counts(
        len(annotators(project)), _short_of_annotators(project).count(), _with_abandoned_work(project).count()
    )


def reason(document: Document) -> str:
    """Why the document is held up, and what helps; empty if it is not."""
    if _with_abandoned_work(document.project).filter(pk=document.pk).exists():
        return "Unfinished work on it belongs to someone who cannot work here. Take that work back."
    if _short_of_annotators(document.project).filter(pk=document.pk).exists():
        return (
            "It needs more annotators than are left to take it. "
            "Invite someone, assign it to a member, or adjudicate what has been submitted."
        )
    return ""


def annotators(project: Project) -> list[int]:
    """The ids of those who can be counted on to annotate: the annotators or, if there are none, whoever does so."""
    team = people.able_to_sign_in().values_list("pk", flat=True)
    authors = project.annotations.filter(kind=Kind.WORK).values("annotator")
    return list(team.filter(pk__in=_members(project, Role.ANNOTATOR))) or list(
        team.filter(pk__in=able(project, Role.ANNOTATOR)).filter(pk__in=authors)
    )


def able(project: Project, least: Role) -> QuerySet[User]:
    """Those who can sign in and act in a role."""
    members = _members(project, *(role for role in Role if role.includes(least)))
    return people.able_to_sign_in().filter(Q(pk__in=members) | Q(is_superuser=True))


def _members(project: Project, *roles: Role) -> QuerySet:
    return project.memberships.filter(role__in=roles).values("user")


def _with_abandoned_work(project: Project) -> QuerySet[Document]:
    """The author of such work was imported, or has been deactivated."""
    unfinished = project.annotations.unfinished().exclude(kind=Kind.PRACTICE)
    unfinished = unfinished.exclude(annotator__in=able(project, Role.ADJUDICATOR))
    abandoned = unfinished.exclude(kind=Kind.WORK, annotator__in=able(project, Role.ANNOTATOR))
    return project.documents.filter(pk__in=abandoned.values("document"), has_gold=False)


def _short_of_annotators(project: Project) -> QuerySet[Document]:
    team, needing = annotators(project), progress.needing_annotators(project)
    if len(team) >= project.most_annotators:  # Then only a skip or practice can leave a document short.
        given_up = project.annotations.filter(Q(status=Annotation.Status.SKIPPED) | Q(kind=Kind.PRACTICE))
        needing = needing.filter(pk__in=given_up.values("document"))
    theirs = Annotation.objects.filter(document=OuterRef("pk"), annotator__in=team)
    # Someone who is still cutting is barred only until they have finished.
    lasting = theirs.exclude(~Q(layers=Layers.ORDER), kind=Kind.WORK, status__in=Annotation.UNFINISHED)
    barred = Case(
        When(assignment.ORDERING, then=_people(assignment.barring(lasting, ordering=True))),
        default=_people(assignment.barring(theirs, ordering=False)),
    )
    missing = Case(
        When(progress.READY_TO_ORDER, then=F("wanted")), default=F("wanted") - F("taken"), output_field=IntegerField()
    )
    return needing.alias(needed=missing + barred).filter(needed__gt=len(team))


def _people(work: QuerySet[Annotation]) -> Coalesce:
    return Coalesce(Subquery(work.values("document").annotate(n=Count("annotator", distinct=True)).values("n")), 0)
