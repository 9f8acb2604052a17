"""What an import would add to a project, worked out without writing anything."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize

from annotator.models import Annotation, Kind, Project
from inference.corpus import Document, Labelling, Status
from inference.formats.plumbing.report import Diagnostic, ImportReport, ReadOptions
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.text_variants import difference, retyped
from inference.formats.reading import read_all

_BATCH = 500
# How much of each list a report holds. It counts the rest.
_LISTED_FILES, _LISTED_DOCUMENTS, _LISTED_DIAGNOSTICS = 20, 8, 1_000


class Slot(NamedTuple):
    """A document has at most one annotation in each. Gold is one slot whoever made it."""

    kind: str
    layers: str
    annotator: str

    @classmethod
    def of(cls, kind: str, layers: str, annotator: str) -> "Slot":
        return cls(kind, layers, "" if kind == Kind.GOLD else annotator)


@dataclass
class Plan:
    import_report: ImportReport
    documents: list[Document] = field(default_factory=list)
    # Each with the id of its document, which may be one that the project has already.
    labellings: list[tuple[str, Labelling]] = field(default_factory=list)
    known_documents: int = 0
    known_labellings: int = 0

    @property
    def additions(self) -> str:
        return _amounts(len(self.documents), len(self.labellings))

    @property
    def known(self) -> str:
        return _amounts(self.known_documents, self.known_labellings)

    def encodings(self) -> Counter[str]:
        return Counter(file.encoding for file in self.import_report.files if file.encoding)

    def report(self) -> dict[str, Any]:
        """As JSON, for pages, jobs and the API."""
        import_report = self.import_report
        return {
            "additions": self.additions,
            "known": self.known,
            "documents": len(self.documents),
            "annotations": len(self.labellings),
            "known_documents": self.known_documents,
            "known_annotations": self.known_labellings,
            "annotators": sorted({labelling.annotator for _, labelling in self.labellings})[:_LISTED_DIAGNOSTICS],
            "encodings": dict(self.encodings()),
            "file_count": len(import_report.files),
            "files": [asdict(file) for file in import_report.files[:_LISTED_FILES]],
            "samples": [_sample(document) for document in islice(import_report.documents.values(), _LISTED_DOCUMENTS)],
            "fault_count": len(import_report.faults),
            "faults": [fault._asdict() for fault in import_report.faults[:_LISTED_DIAGNOSTICS]],
            "warnings": [warning._asdict() for warning in import_report.grouped_warnings()[:_LISTED_DIAGNOSTICS]],
        }


def make_plan(*, project: Project, inputs: Iterable[Path | Source], options: ReadOptions) -> Plan:
    """`project` may be unsaved. Marked text becomes a proposal, for annotators to begin from."""
    import_report = read_all(inputs, replace(options, marked_status=Status.PROPOSAL))
    plan = Plan(import_report)
    documents = iter(import_report.documents.values())
    while batch := list(islice(documents, _BATCH)):
        for document, stored, slots in _with_stored(project, batch):
            place = import_report.places[document.id]
            if stored is None:
                plan.documents.append(document)
            elif differing := difference(stored.text, document.text):
                fault = f"the project has another text with the id “{document.id}”; {differing}"
                import_report.faults.append(Diagnostic(place, fault))
                continue
            else:
                plan.known_documents += 1
                if stored.text != document.text:
                    import_report.warn(place, "the project has this text with other spacing or quotes, which are kept")
                    document = retyped(document, stored.text)
                if document.meta and document.meta != stored.meta:
                    import_report.warn(place, "the project has this document with other meta, which is kept")
            for labelling in document.labellings:
                if fault := _plan_labelling(plan, document.id, labelling, slots):
                    import_report.faults.append(Diagnostic(place, fault))
    return plan


def _with_stored(project: Project, batch: list[Document]) -> Iterator[tuple[Document, Any, dict[Slot, Any]]]:
    """Each document with the project's own of that id, and the snapshots that fill that one's slots."""
    stored: dict[str, Any] = {}
    slots: dict[int, dict[Slot, Any]] = {}
    if project.pk:
        rows = project.documents.filter(external_id__in=[document.id for document in batch])
        stored = {row.external_id: row for row in rows.values_list("pk", "external_id", "text", "meta", named=True)}
    annotated = [stored[document.id].pk for document in batch if document.labellings and document.id in stored]
    annotations = Annotation.objects.filter(document__in=annotated)
    for pk, *slot, snapshot in annotations.values_list("document", "kind", "layers", "annotator__username", "snapshot"):
        slots.setdefault(pk, {})[Slot.of(*slot)] = snapshot
    for document in batch:
        row = stored.get(document.id)
        yield document, row, slots.get(row.pk, {}) if row else {}


def _plan_labelling(plan: Plan, identifier: str, labelling: Labelling, slots: dict[Slot, Any]) -> str:
    """Add it, count it as known, or say why neither can be."""
    kind = Kind(labelling.status) if labelling.status in (Status.GOLD, Status.PROPOSAL) else Kind.WORK
    slot = Slot.of(kind, labelling.origin.layers, labelling.annotator)
    if slot not in slots:
        slots[slot] = labelling
        plan.labellings.append((identifier, labelling))
        return ""
    whose = "a gold annotation" if kind == Kind.GOLD else f"work by “{labelling.annotator}”"
    if isinstance(held := slots[slot], Labelling):
        return f"it has {whose} twice"
    given = [[list(pair) for pair in pairs] for pairs in (labelling.annotation.segments, labelling.annotation.edges)]
    if held is None or [held["segments"], held["edges"]] != given:
        return f"the project already has {whose} on it that differs, and an import replaces nothing"
    plan.known_labellings += 1
    return ""


def _amounts(documents: int, annotations: int) -> str:
    counts = ((documents, "document"), (annotations, "annotation"))
    return " and ".join(f"{count:,} {noun}{pluralize(count)}" for count, noun in counts if count)


def _sample(document: Document) -> dict[str, Any]:
    return {
        "id": document.id,
        "start": " ".join(document.text[:300].split()),
        "characters": len(document.text),
        "meta": [key[:40] for key in islice(document.meta, 10)],
        "annotators": [labelling.annotator for labelling in document.labellings[:10]],
    }
