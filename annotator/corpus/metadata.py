"""Documents' metadata: its columns, filtering by it, and the date and patient that a project takes from it.

Both are copied onto the document's row, where the queue and the patient pages find them by index.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from annotator import jobs
from annotator.models import Document, Job, Project, Proposal, ProposedOrder, User
from annotator.models.documents import MAX_PATIENT_CHARACTERS
from inference.errors import InputError
from inference.graph.time_wording import with_weekday
from inference.graph.typed_dates import read_date

# The settings that decide a document's date and patient, and the times in its proposal.
READ_BY = ("date_column", "day_first", "patient_column", "times")
MAX_COLUMNS = 200
# Up to this many documents are updated while the manager waits; it is also the size of one transaction.
_BATCH = 2000


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def copied_fields(project: Project, meta: Mapping[str, Any]) -> dict[str, str]:
    """A document's `date` and `patient`."""
    written, patient = (
        as_text(meta.get(column)) if column else "" for column in (project.date_column, project.patient_column)
    )
    date = read_date(written, day_first=project.day_first) if written else None
    return {"date": str(date or ""), "patient": patient[:MAX_PATIENT_CHARACTERS]}


def add_columns(project: Project, metas: Iterable[Mapping[str, Any]]) -> None:
    """Record the columns of documents that are being added. Call it in the transaction that adds them."""
    brought = dict.fromkeys(column for meta in metas for column in meta if column)
    if brought:
        stored = Project.objects.filter(pk=project.pk)
        known = stored.select_for_update(no_key=True).values_list("meta_columns", flat=True).get()
        project.meta_columns = list(dict.fromkeys([*known, *brought]))[:MAX_COLUMNS]
        stored.update(meta_columns=project.meta_columns)


def having(documents: QuerySet[Document], column: str, value: str) -> QuerySet[Document]:
    """The documents whose `column`, or with none named, any column, holds `value` in capitals or small letters."""
    if "\x00" in column + value:
        raise InputError("A filter cannot hold a null character.")
    # In SQL because Django takes a column named "2" for a place in a list, and compares numbers only with numbers.
    if connection.vendor == "sqlite":
        cells, text = "json_each", "CASE WHEN cell.type IN ('true', 'false') THEN cell.type ELSE cell.value END"
    else:
        cells, text = "jsonb_each_text", "cell.value"
    # SQLite changes the case of ASCII letters only.
    forms = [value.strip(), value.strip().lower(), value.strip().upper(), value.strip().capitalize()]
    condition = (
        f"EXISTS (SELECT 1 FROM {cells}(annotator_document.meta) AS cell"
        f" WHERE %s IN (cell.key, '') AND lower(trim({text})) IN ({', '.join(['lower(%s)'] * len(forms))}))"
    )
    return documents.filter(RawSQL(condition, [column, *forms], BooleanField()))


def shown(document: Document) -> list[tuple[str, str]]:
    """What annotators see above the text: the document's date, and the metadata that the manager picked."""
    project = document.project
    cells = [(column, as_text(document.meta.get(column))) for column in project.shown_metadata]
    if document.written:
        cells.insert(0, ("Written", with_weekday(document.written)))
    elif project.date_column and (unread := as_text(document.meta.get(project.date_column))):
        cells.insert(0, ("Written", f"{unread} (not read as a date)"))
    return [(column, value) for column, value in cells if value]


def undated(project: Project) -> int:
    """How many documents have no date that can be read, where the project has a date column."""
    return project.documents.filter(date="").count() if project.date_column else 0


def refresh(*, project: Project, user: User | None = None) -> None:
    """Copy each document's date and patient again, and forget its proposal, after one of `READ_BY` has changed."""
    if project.documents.count() <= _BATCH:
        _copy_all(project)
    else:
        jobs.start(project=project, user=user, title="Read the documents' dates and patients", function=refresh_job)


def refresh_job(job: Job) -> dict[str, Any]:
    return {"message": f"The date or patient of {_copy_all(job.project, job):,} documents has changed."}


def settings_of(project: Project) -> tuple[Any, ...]:
    return tuple(getattr(project, name) for name in READ_BY)


def _copy_all(project: Project, job: Job | None = None) -> int:
    project.refresh_from_db(fields=READ_BY)
    ids = list(project.documents.order_by("pk").values_list("pk", flat=True))
    changed = 0
    for done in range(0, len(ids), _BATCH):
        if job:
            jobs.report(job, done=done, total=len(ids))
        batch = project.documents.filter(pk__in=ids[done : done + _BATCH])
        rows: list[tuple[Any, ...]] = [
            (*copied, pk)
            for pk, meta, *stored in batch.values_list("pk", "meta", "date", "patient")
            if (copied := list(copied_fields(project, meta).values())) != stored
        ]
        with transaction.atomic(), connection.cursor() as cursor:
            present = Project.objects.select_for_update(no_key=True).only(*READ_BY).get(pk=project.pk)
            if settings_of(present) != settings_of(project):
                break  # Whoever changed them again copies too.
            cursor.executemany("UPDATE annotator_document SET date = %s, patient = %s WHERE id = %s", rows)
            for kept in (Proposal, ProposedOrder):
                kept.objects.filter(document__in=batch).delete()
        changed += len(rows)
    return changed
