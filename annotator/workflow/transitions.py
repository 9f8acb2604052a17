"""The writes that move an annotation on. Call them under its lock, once the policy has agreed."""

from typing import Any

from django.utils import timezone

from annotator.corpus import progress
from annotator.models import Annotation, Document
from annotator.models.documents import COUNTERS
from inference.graph.draft import Draft


def change(annotation: Annotation, **fields: Any) -> None:
    """Every change is a new version, so that a page which shows the old one is found out."""
    fields |= {"version": annotation.version + 1, "updated": timezone.now()}
    for name, value in fields.items():
        setattr(annotation, name, value)
    annotation.save(update_fields=fields)
    if fields.keys() & {"status", "layers"}:
        recount(annotation.document)


def replace_draft(annotation: Annotation, draft: Draft, *, why: str, can_undo: bool) -> None:
    """Put other content in the place of a person's, on the record. Their log keeps what it was."""
    log = annotation.edits.order_by("version")
    latest = log.last()
    if latest is None and annotation.reopened:  # Imported work has no log yet.
        latest = log.create(
            annotation=annotation,
            user=annotation.annotator,
            version=annotation.version,
            operation={"type": "begin"},
            snapshot=annotation.snapshot,
        )
    change(annotation, snapshot=draft.to_snapshot())
    if latest:
        annotation.edits.create(
            key=f"{why}-{annotation.version}",
            user=annotation.annotator,
            version=annotation.version,
            operation={"type": why},
            snapshot=annotation.snapshot,
            undo_to=latest.version if can_undo else None,
        )


def recount(document: Document) -> None:
    progress.recount(Document.objects.filter(pk=document.pk))
    document.refresh_from_db(fields=COUNTERS)
