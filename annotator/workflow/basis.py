"""The basis of an adjudication: the submitted work that it compares.

An unfinished adjudication follows that work. While some of it is reopened the adjudication waits, and when it has
changed the adjudication starts again from what the annotators now agree on. Finished gold never changes by itself.
"""

import hashlib
import json
from collections.abc import Iterable

from django.utils.text import get_text_list

from annotator.models import Annotation, Document, Kind
from annotator.models.annotations import AnnotationQuerySet
from annotator.workflow import transitions
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft

FOLLOW = "follow"


def settled_segments(document: Document) -> Graph | None:
    gold = document.annotations.finished().filter(kind=Kind.GOLD, layers=Layers.SEGMENTS).first()
    return gold.graph if gold else None


def work_on(document: Document, layers: str) -> list[Annotation]:
    """The submitted work that has a say on `layers`: one annotation for each annotator, by name."""
    rows = _work(document, layers).filter(status=Annotation.Status.SUBMITTED)
    if layers == Layers.ORDER and (settled := settled_segments(document)):
        return _one_each(row for row in rows if row.graph.segments == settled.segments)
    return _one_each(rows)


def of(work: Iterable[Annotation]) -> dict[str, str]:
    """What `Annotation.basis` stores. Pins and notes are left out: work that is resubmitted unchanged is the same."""
    return {str(row.pk): _digest(row) for row in work}


def starting_point(document: Document, layers: str, work: list[Annotation], earlier: Draft | None = None) -> Draft:
    """What the annotators agree on, with the `earlier` draft's notes and its answers to what they still dispute."""
    from inference.agreement.differences import common_ground
    from inference.agreement.resuming import keep_answers
    from inference.review.time_differences import with_time_answers

    graphs = [row.graph for row in work]
    if layers == Layers.SEGMENTS:
        graphs = [Graph(graph.text, graph.segments, ()) for graph in graphs]
    if not graphs:
        return earlier or Draft(settled_segments(document) or Graph.from_cuts(document.text))
    draft = keep_answers(earlier, graphs) if earlier else Draft(common_ground(graphs))
    return with_time_answers(draft, graphs, earlier) if document.project.times else draft


def awaited(gold: Annotation) -> list[Annotation]:
    """The work that the adjudication compared, and that has since been reopened."""
    rows = _work(gold.document, gold.layers).unfinished().defer("snapshot")
    return [row for row in rows if str(row.pk) in (gold.basis or {})]


def is_outdated(gold: Annotation) -> bool:
    """Gold that was imported has no basis, and so is never outdated."""
    return gold.basis is not None and gold.basis != of(work_on(gold.document, gold.layers))


def follow(gold: Annotation) -> None:
    """Bring an unfinished adjudication in line with the work as it now stands. Call this under its lock."""
    if gold.status != Annotation.Status.DRAFT or awaited(gold):
        return
    work = work_on(gold.document, gold.layers)
    if gold.basis == of(work):
        return
    if gold.basis is not None:
        draft = starting_point(gold.document, gold.layers, work, gold.draft)
        # A new version even if the draft is the same: there may be new differences, which nobody has seen.
        transitions.replace_draft(gold, draft, why=FOLLOW, can_undo=True)
    gold.basis = of(work)
    gold.save(update_fields=["basis"])


def follow_work(document: Document) -> None:
    """Call this under the document's lock, whenever its submitted work may have changed."""
    for gold in document.annotations.filter(kind=Kind.GOLD).unfinished().select_for_update():
        follow(gold)


def notice(gold: Annotation) -> str:
    """What an adjudicator must know before trusting the list of differences; empty if there is nothing."""
    if gold.status == Annotation.Status.SUBMITTED:
        outdated = is_outdated(gold)
        return "The annotators’ work has changed since this gold was made. Reopen it to take that in." * outdated
    if reopened := awaited(gold):
        return waiting_for(reopened)
    sentences = [coverage(gold.document, gold.layers)]
    if gold.edits.order_by("version").values_list("operation", flat=True).last() == {"type": FOLLOW}:
        sentences.append(
            "The annotators’ work has changed, so this started again from what they now agree on. Your notes are kept, "
            "and your answers where they still differ. Undo brings back all that you had."
        )
    return " ".join(filter(None, sentences))


def coverage(document: Document, layers: str) -> str:
    """Whose work an adjudication would leave out, and whether it has anything to compare."""
    work, sentences = work_on(document, layers), []
    if len(work) == 1:
        sentences.append(f"Only {names(work)} has submitted, so nothing was compared. The gold starts as their work.")
    elif not work:
        sentences.append("Nobody’s work is submitted, so nothing was compared.")
    if unfinished := list(_work(document, layers).unfinished().defer("snapshot")):
        sentences.append(f"The work of {names(unfinished)} is unfinished, and is not part of this adjudication.")
    return " ".join(sentences)


def waiting_for(reopened: list[Annotation]) -> str:
    return (
        f"The work of {names(reopened)} was reopened, so this adjudication cannot be submitted for now. "
        "Open it again once that work has been resubmitted, or taken back by a manager."
    )


def names(work: Iterable[Annotation]) -> str:
    return get_text_list([row.annotator.username for row in work], "and")


def _work(document: Document, layers: str) -> AnnotationQuerySet:
    rows = document.annotations.filter(kind=Kind.WORK, layers__in={layers, Layers.BOTH})
    return rows.select_related("annotator").order_by("annotator__username", "pk")


def _one_each(rows: Iterable[Annotation]) -> list[Annotation]:
    return list({row.annotator_id: row for row in rows}.values())


def _digest(row: Annotation) -> str:
    content = {key: value for key, value in (row.snapshot or {}).items() if key not in ("pins", "notes")}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
