"""Finding entries, and writing them as CSV."""

import csv
import io
import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import StrIndex

from annotator.core import access
from annotator.models import AccessEntry, Project, Role, User
from inference.formats.pairs import inert

COLUMNS = ["entry", "time", "event", "user", "user_id", "channel", "address"]
COLUMNS += ["project", "project_id", "document", "detail"]
_BATCH = 200


def project_to_read(user: access.Visitor, project_id: int | None) -> Project | None:
    """A project's log is for its managers. None stands for the whole site's, which is for its admins."""
    if project_id is not None:
        return access.get_project(user, project_id, Role.MANAGER)
    if not user.is_superuser:
        raise PermissionDenied("Only site admins can read the whole site's access log.")
    return None


def find(
    within: Project | None,
    *,
    user: str = "",
    event: str = "",
    document: str = "",
    project: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AccessEntry]:
    """Newest first. A name finds what was logged under it, and all that its present holder did under another."""
    entries = AccessEntry.objects.order_by("-pk")
    if within:
        # After a restore, PostgreSQL may give a new project the number of one that was deleted.
        entries = entries.filter(project_id=within.pk, time__gte=within.created)
    if user:
        entries = entries.filter(Q(user_name=user) | Q(user_id__in=User.objects.filter(username=user).values("pk")))
    if project:
        same = Project.objects.filter(name=project).values("pk")
        entries = entries.filter(Q(project_name=project) | Q(project_id__in=same))
    if event:
        entries = entries.filter(event=event)
    if document:
        # Not `contains`, which on SQLite takes no account of case.
        line = "\n" + json.dumps(document, ensure_ascii=False)
        entries = entries.alias(place=StrIndex("documents", Value(line))).filter(place__gt=0)
    if since:
        entries = entries.filter(time__gte=datetime.combine(since, time.min, UTC))
    if until:
        entries = entries.filter(time__lte=datetime.combine(until, time.max, UTC))
    return entries


def as_csv(entries: QuerySet[AccessEntry], *, document: str = "") -> Iterator[str]:
    """Oldest first, with a row for each document of each entry, or only for `document`. It reads in short steps."""
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"  # Excel takes a file for UTF-8 only if it has a byte order mark.
    last = 0
    while batch := list(entries.filter(pk__gt=last).order_by("pk")[:_BATCH]):
        text = io.StringIO()
        csv.writer(text).writerows(row for entry in batch for row in _rows(entry, document))
        yield text.getvalue()
        last = batch[-1].pk


def _rows(entry: AccessEntry, only: str) -> Iterator[list[object]]:
    what = [entry.pk, entry.time.isoformat(timespec="milliseconds"), entry.event]
    who = [inert(entry.user_name), entry.user_id, entry.channel, inert(entry.address)]
    for document in [only] if only else entry.document_ids or [""]:
        yield [*what, *who, inert(entry.project_name), entry.project_id, inert(document), inert(entry.detail)]
