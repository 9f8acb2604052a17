"""Two people's submitted work on one document, set against each other."""

from dataclasses import dataclass

from annotator.learning import proposals
from annotator.models import Annotation, Document, Kind
from inference.agreement.contrast import Contrast, contrast
from inference.agreement.counting import COUNTS_FOR, count
from inference.agreement.items import Measure
from inference.agreement.report import DocumentAgreement, report
from inference.corpus import Layers
from inference.errors import InputError


@dataclass(frozen=True)
class TwoSides:
    annotators: tuple[str, str]
    work: tuple[Annotation, Annotation]
    contrast: Contrast

    @property
    def has_order(self) -> bool:
        return all(row.layers != Layers.SEGMENTS for row in self.work)


@dataclass(frozen=True)
class SideBySide(TwoSides):
    agreement: DocumentAgreement
    # Everyone who has submitted this document.
    everyone: list[str]


def side_by_side(*, document: Document, a: str = "", b: str = "", measure: str = "") -> SideBySide:
    """Annotators `a` and `b`, or the first two. In two stages, `measure` picks the stage; the default is the last."""
    rows = list(document.annotations.finished().filter(kind=Kind.WORK).select_related("annotator").order_by("pk"))
    everyone = sorted({row.annotator.username for row in rows})
    for name in {a, b} - {"", *everyone}:
        raise InputError(f"“{name}” has not submitted {document}.")
    if a and a == b:
        raise InputError("Choose two different annotators.")
    for wanted in [*([Measure(measure)] if measure else []), Measure.ORDER, Measure.BOUNDARY]:
        work = {row.annotator.username: row for row in rows if wanted in COUNTS_FOR[Layers(row.layers)]}
        names = sorted(list(dict.fromkeys(filter(None, [a, b, *sorted(work)])))[:2])
        if len(names) == 2 and work.keys() >= set(names):
            break
    else:
        raise InputError(f"There is nothing to compare until two people have submitted the same stage of {document}.")
    proposals.candidates_of(document)
    first, second = (work[name] for name in names)
    theirs = document.to_value(row.to_labelling() for row in rows if row.annotator.username in names)
    (pair,) = report([count(theirs)]).pairs
    differences = contrast(first.graph, second.graph, _adjudication_cuts(document, rows))
    return SideBySide(pair.annotators, (first, second), differences, pair.by_document[0], everyone)


def _adjudication_cuts(document: Document, work: list[Annotation]) -> set[int]:
    """The cuts that the adjudication has or, before it has begun, those that it will begin with."""
    gold = document.annotations.filter(kind=Kind.GOLD).order_by("pk").last()
    return set.intersection(*(set(row.graph.cuts) for row in ([gold] if gold else work)))
