"""Each shared document's counts, kept until its submitted work changes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet

from annotator.corpus import candidates
from annotator.models import AgreementCounts, Annotation, Document, Kind, Project
from inference import corpus
from inference.agreement.counting import DocumentCounts, count
from inference.errors import InputError

# Raise this when what is counted, or the shape of `Counted`, changes: every document is then counted again.
FORMAT = 2
BATCH = 500


class Counted(NamedTuple):
    counts: DocumentCounts
    # By annotator, why their stored work can no longer be read.
    damaged: list[tuple[str, str]]


def submitted_work() -> QuerySet[Annotation]:
    return Annotation.objects.finished().filter(kind=Kind.WORK)


def shared(project: Project) -> QuerySet[Document]:
    """The documents that two people may have submitted. A settled one's count leaves out its first stage."""
    return project.documents.filter(Q(submitted__gt=1) | Q(settled=True))


def states(project: Project) -> dict[int, str]:
    """For each shared document, in order, a digest of all that its counts depend on."""
    work = submitted_work().filter(document__in=shared(project)).order_by("document", "pk")
    rows = defaultdict(list)
    for pk, *row in work.values_list(
        "document", "document__external_id", "annotator__username", "pk", "version", "updated"
    ):
        rows[pk].append(row)
    return {pk: hashlib.sha256(msgspec.json.encode([FORMAT, own])).hexdigest() for pk, own in rows.items()}


def uncounted(project: Project, wanted: dict[int, str]) -> list[int]:
    kept = dict(_kept(project).values_list("document", "state"))
    return [pk for pk, state in wanted.items() if kept.get(pk) != state]


def counts_of(project: Project, wanted: dict[int, str], *, all_cores: bool = False) -> list[Counted]:
    """The counts of the documents in `wanted`, which comes from `states`. Those that were not kept are made now."""
    decoder = msgspec.json.Decoder(Counted)
    rows = _kept(project).values_list("document", "state", "counts")
    found = {pk: decoder.decode(counts) for pk, state, counts in rows if wanted.get(pk) == state}
    missing = [pk for pk in wanted if pk not in found]
    for done in range(0, len(missing), BATCH):
        found |= count_and_keep({pk: wanted[pk] for pk in missing[done : done + BATCH]}, all_cores=all_cores)
    return [found[pk] for pk in wanted if pk in found]


def count_and_keep(wanted: dict[int, str], *, all_cores: bool = False) -> dict[int, Counted]:
    """The states were read before the work is, so a change in between can only cause another count."""
    found = {pk: Counted(count(document), damaged) for pk, document, damaged in read(list(wanted), all_cores=all_cores)}
    rows = [
        AgreementCounts(document_id=pk, state=wanted[pk], counts=msgspec.json.encode(counted).decode())
        for pk, counted in found.items()
    ]
    # The report does not need them kept, should the disk be full or a document have just been deleted.
    with suppress(DatabaseError), transaction.atomic():
        AgreementCounts.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["document"], update_fields=["state", "counts"]
        )
    return found


def read(
    ids: Sequence[int], *, all_cores: bool = False
) -> Iterator[tuple[int, corpus.Document, list[tuple[str, str]]]]:
    """Each document with its submitted work, and what of that is damaged. In short reads, so memory stays flat."""
    work = submitted_work().prefetch_related("annotator").defer("created", "updated", "submitted_at")
    for done in range(0, len(ids), BATCH):
        documents = Document.objects.order_by("pk").in_bulk(ids[done : done + BATCH])
        candidates.store_missing(list(documents.values()), all_cores=all_cores)
        labellings, damaged = defaultdict(list), defaultdict(list)
        for row in work.filter(document__in=list(documents)).order_by("pk"):
            row.document = documents[row.document_id]
            try:
                labellings[row.document_id].append(row.to_labelling())
            except (InputError, KeyError, TypeError, ValueError) as fault:
                damaged[row.document_id].append((row.annotator.username, f"it is damaged: {fault}"))
        yield from ((pk, document.to_value(labellings[pk]), damaged[pk]) for pk, document in documents.items())


def _kept(project: Project) -> QuerySet[AgreementCounts]:
    return AgreementCounts.objects.filter(document__in=shared(project))
