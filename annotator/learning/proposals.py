"""What the model proposes for a document: ahead of the queue, for the whole project, or else as work on it begins."""

import hashlib
import json
import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotator import jobs
from annotator.learning import model_files, outside_proposals
from annotator.models import Document, Job, Project, Proposal, ProposedOrder, QueueOrder, User
from inference.corpus import Labelling, Layers, Origin
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft

if TYPE_CHECKING:
    from inference.learning.model import Model

# Batches are small enough for this many workers to share a project, and large enough to be worth a job each.
WORKERS = 8
SMALLEST_BATCH = 25
LARGEST_BATCH = 500


class _Offer(NamedTuple):
    annotation: Annotation
    maker: str


def model_for(project: Project, document: Document | None = None) -> "Model":
    """The model in use, or an `InputError` that says why it cannot be.

    A version that learnt from `document` would show one annotator another's answers, so the default model stands in.
    """
    model = model_files.load(project.active_model)
    if document and project.active_model_id and _has_learnt_answers(model, document):
        return model_files.load(None)
    return model


def model_fault(project: Project) -> str:
    """Why there are no proposals; empty if all is well."""
    try:
        model_for(project)
    except InputError as error:
        return str(error)
    return ""


def candidates_of(document: Document) -> tuple[int, ...]:
    """The document's candidate boundaries. They are found once and kept, so that no later release moves a kappa."""
    if document.candidates is None:
        from inference.text.clauses import find_candidates

        document.candidates = list(find_candidates(document.text))
        Document.objects.filter(pk=document.pk, candidates__isnull=True).update(candidates=document.candidates)
    return tuple(document.candidates)


def calendar_of(document: Document) -> dict[str, Any]:
    """What a proposer needs in order to read the document's dates, as keyword arguments."""
    return {"written": document.written, "day_first": document.project.day_first}


def starting_point(
    *, document: Document, layers: Layers, settled: Annotation | None, assisted: bool
) -> tuple[Draft, Origin]:
    """What new work begins from. It may run the model, so call it outside a write transaction."""
    candidates_of(document)
    imported = _imported(document, settled)
    if offer := assisted and _offer(document, layers, settled, next(iter(imported), None)):
        annotation = offer.annotation.with_edges(()) if layers == Layers.SEGMENTS else offer.annotation
        if layers == Layers.SEGMENTS or not document.project.times:
            annotation = annotation.with_times()
        elif not annotation.has_times:
            annotation = _with_the_models_times(document, annotation)
        return Draft(annotation), Origin(layers, True, offer.maker, _fingerprint(annotation))
    if settled:
        return Draft(settled.with_edges(())), Origin(layers, assisted=False)
    for labelling in imported:
        if labelling.origin.layers == Layers.SEGMENTS and not labelling.origin.model:
            # Cuts that came marked in the text are the manager's own, so nothing withholds them.
            marked = labelling.annotation.with_edges(())
            return Draft(marked), Origin(layers, assisted=False, proposal=_fingerprint(marked))
    return Draft(Annotation.from_cuts(document.text)), Origin(layers, assisted=False)


def prepare(*, document: Document, settled: Annotation | None) -> None:
    """Do now what `starting_point` and the first review would otherwise keep an annotator waiting for."""
    layers = Layers.ORDER if settled else document.stage
    draft, origin = starting_point(document=document, layers=layers, settled=settled, assisted=document.gets_proposals)
    if origin.assisted:
        with suppress(InputError):
            # Even where the proposal was stored or imported, the review needs this machine to have encoded the text.
            model_for(document.project, document).cut_probabilities(draft.annotation.text, candidates_of(document))


def awaiting_proposals(project: Project) -> QuerySet[Document]:
    """The documents without gold that the model in use has not yet proposed for."""
    return project.documents.filter(has_gold=False).exclude(cached_proposal__model_name=model_for(project).name)


def after_import(*, project: Project) -> None:
    """A queue that puts doubtful documents first needs the present model's doubts about each."""
    if project.queue_order == QueueOrder.DOUBTFUL and not model_fault(project):
        propose_all(project=project, user=None)


def propose_all(*, project: Project, user: User | None) -> list[Job]:
    """Queue a job for each batch of documents that has neither a proposal nor a job waiting to make one."""
    waiting = awaiting_proposals(project)
    queued = jobs.unfinished(project, propose_batch).filter(status=Job.Status.QUEUED)
    covered = {pk for batch in queued.values_list("arguments", flat=True) for pk in batch["documents"]}
    ids = [pk for pk in waiting.order_by("pk").values_list("pk", flat=True) if pk not in covered]
    size = min(max(math.ceil(len(ids) / WORKERS), SMALLEST_BATCH), LARGEST_BATCH)
    batches = [ids[start : start + size] for start in range(0, len(ids), size)]
    with transaction.atomic():
        return [
            jobs.start(
                project=project,
                user=user,
                title=f"Propose annotations, part {number} of {len(batches)}",
                function=propose_batch,
                arguments={"documents": batch},
                background=True,
            )
            for number, batch in enumerate(batches, 1)
        ]


def propose_batch(job: Job, *, documents: list[int]) -> dict[str, Any]:
    model = model_for(job.project)
    ids = list(awaiting_proposals(job.project).filter(pk__in=documents).values_list("pk", flat=True))
    faults = []
    for done, pk in enumerate(ids):
        if done % 10 == 0:
            jobs.report(job, done=done, total=len(ids))
        # One at a time, and only those still there: a manager may be deleting documents meanwhile.
        for document in Document.objects.filter(pk=pk):
            try:
                _propose_and_keep(model, document)
            except InputError as error:
                faults.append(f" {document}: {error}")
    made = len(ids) - len(faults)
    return {"message": f"Proposed for {made:,} of {len(ids):,} documents." + "".join(faults[:10]), "proposed": made}


def _has_learnt_answers(model: "Model", document: Document) -> bool:
    from inference.learning.examples import text_fingerprint

    if text_fingerprint(document.text) not in model.card["texts"]:
        return False
    # Settled segments are no secret.
    return not document.settled or document.annotations.finished().exclude(layers=Layers.SEGMENTS).exists()


def _imported(document: Document, settled: Annotation | None) -> list[Labelling]:
    """The document's outside proposals, newest first, but for those that disagree with the settled segments."""
    labellings = (row.to_labelling() for row in outside_proposals.newest_first(document))
    return [labelling for labelling in labellings if not settled or settled.segments == labelling.annotation.segments]


def _offer(document: Document, layers: Layers, settled: Annotation | None, imported: Labelling | None) -> _Offer | None:
    """An imported proposal goes before the model's. Where it has only segments, the model orders them."""
    if imported and (imported.origin.layers != Layers.SEGMENTS or layers == Layers.SEGMENTS):
        return _Offer(imported.annotation, imported.origin.model or imported.annotator)
    try:
        model = model_for(document.project, document)
        if cut := imported.annotation if imported else settled:
            return _Offer(_order(model, document, cut), model.name)
        if kept := Proposal.objects.filter(document=document, model_name=model.name).first():
            return _Offer(Draft.from_snapshot(document.text, kept.snapshot).annotation, model.name)
        return _Offer(_propose_and_keep(model, document), model.name)
    except InputError:
        return None  # People annotate by hand, and `model_fault` tells them why.


def _with_the_models_times(document: Document, annotation: Annotation) -> Annotation:
    """For a proposal that came without times. Its order stays as it is."""
    with suppress(InputError):
        model = model_for(document.project, document)
        if model.knows_language(document.text):
            proposed = model.propose_times(Draft(annotation), **calendar_of(document))
            return annotation.with_times(proposed.times, proposed.central)
    return annotation


def _as_it_was_read(document: Document) -> QuerySet[Document]:
    """The document's row, unless it is gone or a setting has since changed how its dates are read."""
    alike = Project.objects.filter(pk=document.project_id, day_first=document.project.day_first)
    return Document.objects.filter(pk=document.pk, date=document.date, project__in=alike)


def _propose_and_keep(model: "Model", document: Document) -> Annotation:
    proposal = model.propose(document.text, candidates=candidates_of(document), **calendar_of(document))
    with transaction.atomic():
        if _as_it_was_read(document).update(uncertainty=proposal.uncertainty):
            fields = {"model_name": model.name, "snapshot": Draft(proposal.annotation).to_snapshot()}
            Proposal.objects.update_or_create(document=document, defaults=fields)
    return proposal.annotation


def _order(model: "Model", document: Document, cut: Annotation) -> Annotation:
    """The model's order for the segments of `cut`, which is worked out once and kept."""
    for kept in ProposedOrder.objects.filter(document=document, model_name=model.name):
        ordered = Draft.from_snapshot(document.text, kept.snapshot).annotation
        if ordered.segments == cut.segments:
            return ordered
    ordered = model.propose(
        document.text, candidates=candidates_of(document), draft=Draft(cut), keep_segments=True, **calendar_of(document)
    ).annotation
    with transaction.atomic():
        if _as_it_was_read(document).select_for_update(no_key=True).exists():
            fields = {"model_name": model.name, "snapshot": Draft(ordered).to_snapshot()}
            ProposedOrder.objects.update_or_create(document=document, defaults=fields)
    return ordered


def _fingerprint(annotation: Annotation) -> str:
    return hashlib.sha256(json.dumps([annotation.segments, annotation.edges]).encode()).hexdigest()[:16]
