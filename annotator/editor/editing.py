"""Applying an edit: once, to the version that its author saw, and on the record."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.editor import history, rules
from annotator.editor import state as editor_state
from annotator.models import Annotation, Edit, User
from inference.errors import InputError
from inference.graph.operations import Operation


def apply_edit(
    *,
    annotation: Annotation,
    user: User,
    key: str,
    version: int,
    operation: Operation,
    follows: Sequence[str] = (),
    segments: Sequence[Sequence[int]] = (),
    folded: bool = False,
) -> dict[str, Any]:
    """Apply `operation` and return the present state. An edit adds 1 to the version, and `key` makes it idempotent.

    An edit made while others waited for their answer names their keys (`follows`) and the spans that it is about.
    """
    _require_editor(annotation, user)
    is_current = (annotation.version, annotation.status) == (version, Annotation.Status.DRAFT)
    if is_current and history.ends_with(annotation, follows):
        latest = editor_state.latest_edit(annotation)
        edit = Edit(annotation=annotation, user=user, key=key, version=version + 1, operation=operation)
        try:
            # The work is done first, outside the transaction; `_commit` fails if someone else got in meanwhile.
            _require_segments(annotation, segments)
            _work_out(edit, latest)
            if _commit(edit, opens_log=latest is None):
                return editor_state.state_of(annotation, may_edit=True, latest=edit, folded=folded)
        except (InputError, IntegrityError):
            # Repeats are rare, so they are looked for only once something has failed.
            if not annotation.edits.filter(key=key).exists():
                raise
    earlier = annotation.edits.filter(key=key).values_list("operation", flat=True).first()
    annotation.refresh_from_db()
    state = editor_state.state_of(annotation, may_edit=True, folded=folded)
    if earlier == operation:
        return state
    if earlier is not None:
        reason = f"The id “{key}” belongs to another edit of this annotation. Give each edit an id of its own."
    else:
        reason = state["closed_because"] or "This annotation has been changed in another tab or by someone else."
    raise ConflictError(reason, details={"state": state})


def add_active_time(*, annotation: Annotation, user: User, seconds: float) -> None:
    """Count time spent at work on a draft. Reading counts too, so the browser measures it, not the edit log."""
    _require_editor(annotation, user)
    drafts = Annotation.objects.filter(pk=annotation.pk, status=Annotation.Status.DRAFT)
    drafts.update(active_seconds=F("active_seconds") + seconds)


def _require_editor(annotation: Annotation, user: User) -> None:
    if not access.can_edit(user, annotation):
        raise PermissionDenied("Only its author can change this annotation.")


def _require_segments(annotation: Annotation, spans: Sequence[Sequence[int]]) -> None:
    if spans and not set(map(tuple, spans)) <= set(map(tuple, (annotation.snapshot or {}).get("segments", ()))):
        raise InputError("One of its segments has been cut or joined since this edit was made.")


def _work_out(edit: Edit, latest: Edit | None) -> None:
    """Fill in the draft that the edit leaves, and where undo and redo lead from it."""
    annotation, operation = edit.annotation, edit.operation
    if operation.get("type") in ("undo", "redo"):
        wanted = getattr(latest, f"{operation['type']}_to", None)
        if latest is None or wanted is None:
            raise InputError(f"There is nothing to {operation['type']}.")
        if "edit" in operation and (history.next_step(latest, operation["type"]) or {}).get("id") != operation["edit"]:
            raise InputError(f"That edit is not the next one to {operation['type']}.")
        restored = annotation.edits.get(version=wanted)
        edit.snapshot, edit.undo_to = restored.snapshot, restored.undo_to
        edit.redo_to = latest.version if operation["type"] == "undo" else restored.redo_to
        return
    edit.snapshot = rules.next_draft(annotation, operation).to_snapshot()
    if edit.snapshot != annotation.snapshot:
        edit.undo_to = latest.version if latest else annotation.version
    elif latest:
        # An edit that changes nothing, such as a second click, is not a step to undo.
        edit.undo_to, edit.redo_to = latest.undo_to, latest.redo_to


def _commit(edit: Edit, *, opens_log: bool) -> bool:
    """Store the edit if the annotation is still at the version before it."""
    annotation = edit.annotation
    unchanged = Annotation.objects.filter(pk=annotation.pk, version=annotation.version, status=Annotation.Status.DRAFT)
    count = F("edit_count") + int(edit.snapshot != annotation.snapshot)
    with transaction.atomic():
        if not unchanged.update(version=edit.version, snapshot=edit.snapshot, edit_count=count, updated=timezone.now()):
            return False
        if opens_log:
            annotation.edits.create(
                user=edit.user, version=annotation.version, operation={"type": "begin"}, snapshot=annotation.snapshot
            )
        edit.save()
    annotation.version, annotation.snapshot = edit.version, edit.snapshot
    return True
