"""Proposals that come from outside the site's own model: imported with a corpus, or made by a chat server.

Each is an annotation of the kind `proposal`, so exports, backups and the document's page carry it. Work begins from
the newest one that fits, and `proposers` keeps to it afterwards.
"""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.accounts import people
from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project
from inference.corpus import Labelling, Layers, Origin, Status
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.limits import MAX_ANNOTATOR_CHARACTERS


def store(*, document: Document, source: str, annotation: Graph, layers: Layers = Layers.BOTH) -> Annotation | None:
    """Keep `annotation` as the proposal of `source`, in place of its earlier one for these `layers`.

    Nothing is stored, and None returned, if the document is gone or someone's work began from that earlier one.
    """
    if not 0 < len(source) <= MAX_ANNOTATOR_CHARACTERS:
        raise InputError(f"A proposer's name needs 1 to {MAX_ANNOTATOR_CHARACTERS} characters.")
    if annotation.text != document.text:
        raise InputError(f"The proposal of {source} is not for the text of {document}.")
    labelling = Labelling(source, annotation, Status.PROPOSAL, Origin(layers, model=source))
    with transaction.atomic():
        progress.lock(same := Document.objects.filter(pk=document.pk))
        if not same.exists():
            return None
        account = people.accounts_named([source])[source]
        earlier = document.annotations.filter(kind=Kind.PROPOSAL, annotator=account, layers=layers.value)
        if earlier.exists() and _work_begun_from(source).filter(document=document).exists():
            return None
        earlier.delete()
        row = Annotation.from_labelling(document, account, labelling)
        row.save()
    return row


def withdraw(*, project: Project, source: str) -> int:
    """Delete the proposals of `source` that nobody's work began from, and say how many there were."""
    unused = made_by(project, source).exclude(Exists(_work_begun_from(source).filter(document=OuterRef("document"))))
    return unused.delete()[1].get(Annotation._meta.label, 0)


def made_by(project: Project, source: str) -> QuerySet[Annotation]:
    named = Q(model_name=source) | Q(model_name="", annotator__username=source)
    return project.annotations.filter(named, kind=Kind.PROPOSAL)


def sources(project: Project) -> list[str]:
    """The names of all that have a proposal in the project."""
    names = project.annotations.filter(kind=Kind.PROPOSAL).values_list("model_name", "annotator__username").distinct()
    return sorted({model or account for model, account in names})


def newest_first(document: Document) -> QuerySet[Annotation]:
    return document.annotations.filter(kind=Kind.PROPOSAL).select_related("annotator").order_by("-pk")


def source_name(proposal: Annotation) -> str:
    """What the editor calls its maker, and what work that begins from it has as its `model_name`."""
    return proposal.model_name or proposal.annotator.username


def _work_begun_from(source: str) -> QuerySet[Annotation]:
    return Annotation.objects.filter(kind__in=[Kind.WORK, Kind.PRACTICE], model_name=source)
