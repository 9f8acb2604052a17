"""The documents that a project has already, found by their id or by their text."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.models import Annotation, Kind, Project


class Slot(NamedTuple):
    """A document has at most one annotation in each. Gold is one slot whoever made it."""

    kind: str
    layers: str
    annotator: str

    @classmethod
    def of(cls, kind: str, layers: str, annotator: str) -> "Slot":
        return cls(kind, layers, "" if kind == Kind.GOLD else annotator)


@dataclass
class KnownDocument:
    """`slots` hold the stored snapshots, and the labellings that the import adds."""

    id: str
    text: str
    meta: dict[str, Any]
    slots: dict[Slot, Any] = field(default_factory=dict)

    def contradicts(self, meta: dict[str, Any]) -> bool:
        """Two patients' notes may both say “No change.” A table gives every value as text."""
        return any(str(self.meta[key]) != str(meta[key]) for key in self.meta.keys() & meta.keys())


class KnownDocuments:
    """Those that one batch of an import may be. `hashes` has the `wording_hash` of each of its documents, by id.

    `slots` is shared by the batches, since two of them may add to one document. A batch with no annotations gives None.
    """

    def __init__(self, project: Project, hashes: dict[str, int], slots: dict[str, dict[Slot, Any]] | None) -> None:
        self.by_id: dict[str, KnownDocument] = {}
        self.by_hash: dict[int | None, list[KnownDocument]] = defaultdict(list)
        if not project.pk:
            return
        rows = project.documents.values_list("pk", "wording_hash", "external_id", "text", "meta")
        found = rows.filter(external_id__in=hashes).union(rows.filter(wording_hash__in=hashes.values()), all=True)
        stored = {pk: (hash, KnownDocument(id, text, meta)) for pk, hash, id, text, meta in found}
        for _, (hash, known) in sorted(stored.items()):
            self.by_id[known.id] = known
            self.by_hash[hash].append(known)
        if slots is not None:
            _fill_slots({pk: known for pk, (_, known) in stored.items()}, slots)


def _fill_slots(documents: dict[int, KnownDocument], slots: dict[str, dict[Slot, Any]]) -> None:
    unread = [pk for pk, known in documents.items() if known.id not in slots]
    for known in documents.values():
        known.slots = slots.setdefault(known.id, {})
    rows = Annotation.objects.filter(document__in=unread)
    for pk, *slot, snapshot in rows.values_list("document", "kind", "layers", "annotator__username", "snapshot"):
        documents[pk].slots[Slot.of(*slot)] = snapshot
