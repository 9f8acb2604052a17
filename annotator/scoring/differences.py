"""One submitted annotation set against its document's gold."""

from typing import Any, NamedTuple

from annotator.agreement.comparison import TwoSides
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.learning import outside_proposals
from annotator.models import Annotation, Kind, Role, User
from annotator.scoring import counting, practice_scores
from annotator.scoring.gold_sources import GoldDocument
from inference.agreement.contrast import contrast
from inference.corpus import Layers
from inference.learning.evaluation import scoring


class Differences(NamedTuple):
    sides: TwoSides
    figures: dict[str, Any]
    # Of practice that began from a proposal: the corrections that the proposal needed.
    corrections_at_start: float | None


def against_gold(*, annotation: Annotation, user: User) -> Differences:
    """An annotator is shown gold only once they have submitted their practice on it."""
    document, is_practice = annotation.document, annotation.kind == Kind.PRACTICE
    if not is_practice and not access.has_role(user, annotation.project, Role.ADJUDICATOR):
        raise ConflictError("Annotators see the gold only after practice.")
    if annotation.kind == Kind.GOLD or annotation.status != Annotation.Status.SUBMITTED:
        what = "the gold itself" if annotation.kind == Kind.GOLD else annotation.status_label
        raise ConflictError(f"Only submitted work is compared with the gold; this is {what}.")
    found = GoldDocument(document.pk, str(document), "", list(document.annotations.finished().filter(kind=Kind.GOLD)))
    layers = found.judged(annotation.layers) if found.golds else None
    if is_practice and not document.has_gold:
        raise ConflictError(f"Your practice is kept. The gold of {document} is being revised, so look again later.")
    if layers is None:
        raise ConflictError(f"{document} has no gold to compare this with.")
    gold, start = found.reference, None
    counts = counting.against(gold.graph, annotation.graph, Layers.BOTH if is_practice else layers)
    if is_practice:
        start = practice_scores.scored([annotation])[0].corrections_at_start
    name = outside_proposals.source_name(annotation) if annotation.kind == Kind.PROPOSAL else str(annotation.annotator)
    sides = TwoSides((name, "gold"), (annotation, gold), contrast(annotation.graph, gold.graph, gold.graph.cuts))
    return Differences(sides, scoring.figures([counts]), start)
