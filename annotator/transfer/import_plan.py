"""What an import would add to a project, worked out without writing anything."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from django.db.models import TextChoices

from annotator.core.wording import counted
from annotator.learning import proposals
from annotator.models import Kind, Project
from annotator.transfer.known_documents import KnownDocument, KnownDocuments, Slot
from inference import limits
from inference.corpus import Document, Labelling, Status
from inference.formats.plumbing.events import DATE, PATIENT, PROJECTED
from inference.formats.plumbing.report import Diagnostic, ImportReport, ReadOptions
from inference.formats.plumbing.sources import Folder, Source
from inference.formats.plumbing.text_variants import difference, retyped, wording_hash
from inference.formats.reading import read_all
from inference.graph.draft import Draft

_BATCH = 500
Inputs = Iterable[Path | Source | Folder]


class RepeatedTexts(TextChoices):
    """What to do with a text that the project has under another id. Unless told, see `_twin`."""

    MERGE = "merge", "Treat as the same document"
    KEEP = "keep", "Add as another document"


@dataclass
class Plan:
    import_report: ImportReport
    documents: list[Document] = field(default_factory=list)
    # The `wording_hash` of each of those, by id.
    hashes: dict[str, int] = field(default_factory=dict)
    # Each with the id of its document, which may be one that the project has already.
    labellings: list[tuple[str, Labelling]] = field(default_factory=list)
    # From the id that a document was read with, to its id in the project.
    known_as: dict[str, str] = field(default_factory=dict)
    added_as: dict[str, str] = field(default_factory=dict)
    known_labellings: int = 0
    repeated_texts: int = 0
    # The date and patient columns that the project takes from its first documents, by the name of the setting.
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def additions(self) -> str:
        return _amounts(len(self.documents), len(self.labellings))

    @property
    def known(self) -> str:
        return _amounts(len(self.known_as), self.known_labellings)


def make_plan(*, project: Project, inputs: Inputs, options: ReadOptions, repeated_texts: str = "") -> Plan:
    """`project` may be unsaved. Marked text becomes a proposal, for annotators to begin from."""
    options = replace(options, marked_status=Status.PROPOSAL, proposer=partial(proposals.model_for, project))
    plan = Plan(read_all(inputs, options))
    planner, slots = _Planner(plan, repeated_texts), dict[str, dict[Slot, Any]]()
    documents = iter(plan.import_report.documents.values())
    while batch := list(islice(documents, _BATCH)):
        hashes = {document.id: wording_hash(document.text) for document in batch}
        stored = KnownDocuments(project, hashes, slots if any(document.labellings for document in batch) else None)
        for document in batch:
            planner.place(document, hashes[document.id], stored)
    _plan_columns(project, plan)
    _warn_of_hidden_times(project, plan)
    return plan


def _plan_columns(project: Project, plan: Plan) -> None:
    """Some formats say which meta is a document's date and patient. A study that has begun keeps its settings."""
    report = plan.import_report
    for setting, column in (("date_column", DATE), ("patient_column", PATIENT)):
        first = next((each for each in plan.documents if getattr(each, column) and column in each.meta), None)
        if first is None or getattr(project, setting) == column:
            continue
        if getattr(project, setting) or (project.pk and project.documents.exists()):
            advice = f"to use it, make “{column}” the {column} column in Settings"
            report.warn(report.places.get(first.id, first.id), f"its {column} is kept only as meta; {advice}")
        else:
            plan.columns[setting] = column


def _warn_of_hidden_times(project: Project, plan: Plan) -> None:
    """A new project is made with times on if its files have any."""
    if (
        project.pk
        and not project.times
        and (timed := [name for name, one in plan.labellings if one.annotation.has_times])
    ):
        report = plan.import_report
        advice = "its times are kept, but hidden until “Annotate times” is turned on in Settings"
        report.warn(report.places.get(timed[0], timed[0]), advice)


class _Planner:
    def __init__(self, plan: Plan, repeated_texts: str) -> None:
        self._plan, self._report, self._repeated_texts = plan, plan.import_report, repeated_texts
        self._added: dict[int, KnownDocument] = {}

    def place(self, document: Document, hash: int, stored: KnownDocuments) -> None:
        """Plan a document as one that the project has, or as a new one; or note why it can be neither."""
        report, place, identifier = self._report, self._report.places[document.id], document.id
        known = stored.by_id.get(identifier)
        if known and identifier in report.serial_ids and difference(known.text, document.text):
            # Every file has a first row. The text gives the rest of the id, so that a second import finds it again.
            identifier = f"{identifier[: limits.MAX_ID_CHARACTERS - 9]}-{hash % 2**32:08x}"
            known = stored.by_id.get(identifier)
        differing = difference(known.text, document.text) if known else ""
        if differing or not known:
            known = self._twin(document, hash, stored.by_hash[hash])
        if known:
            document = self._as_known(document, known)
        elif differing:
            self._fault(place, f"the project has another text with the id “{identifier}”; {differing}")
            return
        else:
            known = self._as_new(document, identifier, hash)
        for labelling in document.labellings:
            self._add(labelling, known, place)

    def _twin(self, document: Document, hash: int, twins: list[KnownDocument]) -> KnownDocument | None:
        """The document with this text under another id, if the two are one.

        Unless the manager says, they are where nobody gave this one its id, and no meta tells them apart.
        """
        report, place = self._report, self._report.places[document.id]
        self._plan.repeated_texts += bool(twins) or hash in self._added
        twin = next((each for each in twins if not each.contradicts(document.meta)), None)
        if self._repeated_texts == RepeatedTexts.MERGE:
            return twin or next(iter(twins), self._added.get(hash))
        if not twins or self._repeated_texts == RepeatedTexts.KEEP:
            return None
        if twin and (document.id in report.file_ids or document.id in report.serial_ids):
            outcome = "so it is not added again; to add it, keep repeated texts (--repeated-texts keep)"
        else:
            twin, outcome = None, "and both are kept; to have one, merge repeated texts (--repeated-texts merge)"
        report.warn(place, f"the project has this text under another id, {outcome}")
        return twin

    def _as_known(self, document: Document, known: KnownDocument) -> Document:
        report, place = self._report, self._report.places[document.id]
        self._plan.known_as[document.id] = known.id
        if known.text != document.text:
            report.warn(place, "the project has this text with other spacing or quotes, which are kept")
        if document.meta and document.meta != known.meta:
            report.warn(place, "the project has this document with other meta, which is kept")
        return retyped(document, known.text)

    def _as_new(self, document: Document, identifier: str, hash: int) -> KnownDocument:
        plan = self._plan
        if identifier != document.id:
            plan.added_as[document.id] = identifier
            place = self._report.places[document.id]
            self._report.warn(
                place, "it has only a number, which another text in the project has; its id gets a suffix"
            )
            document = replace(document, id=identifier)
        plan.documents.append(document)
        plan.hashes[identifier] = hash
        known = KnownDocument(identifier, document.text, document.meta)
        self._added.setdefault(hash, known)
        return known

    def _add(self, labelling: Labelling, known: KnownDocument, place: str) -> None:
        """Add it, count it as known, or say why neither can be."""
        kind = Kind(labelling.status) if labelling.status in (Status.GOLD, Status.PROPOSAL) else Kind.WORK
        slot = Slot.of(kind, labelling.origin.layers, labelling.annotator)
        whose = "a gold annotation" if kind == Kind.GOLD else f"work by “{labelling.annotator}”"
        if slot not in known.slots:
            known.slots[slot] = labelling
            self._plan.labellings.append((known.id, labelling))
        elif isinstance(held := known.slots[slot], Labelling) and held != labelling:
            self._fault(place, f"it has {whose} twice")
        elif held == labelling or _is_stored(labelling, held):
            self._plan.known_labellings += 1
        else:
            self._fault(place, f"the project already has {whose} on it that differs, and an import replaces nothing")

    def _fault(self, place: str, message: str) -> None:
        self._report.faults.append(Diagnostic(place, message))


def _is_stored(labelling: Labelling, snapshot: dict[str, Any] | None) -> bool:
    """A file with no times says nothing against stored ones. The same links project otherwise under another model."""
    if (labelling.annotator, labelling.status) == (PROJECTED, Status.PROPOSAL):
        return True
    given = Draft(labelling.annotation).to_snapshot()
    return snapshot is not None and all(snapshot.get(key) == given[key] for key in given.keys() - {"pins", "notes"})


def _amounts(documents: int, annotations: int) -> str:
    counts = ((documents, "document"), (annotations, "annotation"))
    return " and ".join(counted(count, noun) for count, noun in counts if count)
