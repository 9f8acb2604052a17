"""Reading an annotation's edit log."""

from collections.abc import Sequence

from annotator.models import Annotation, Edit


def next_step(latest: Edit | None, direction: str) -> dict[str, str] | None:
    """The id and type of the edit that "undo" would take back, or "redo" would make again."""
    if latest is None or getattr(latest, f"{direction}_to") is None:
        return None
    log = Edit.objects.filter(annotation=latest.annotation_id).order_by("version")
    # An edit that changes something comes straight after the version that its undo leads to.
    before = latest.undo_to
    if direction == "redo":
        assert latest.redo_to is not None
        before = log.values_list("undo_to", flat=True).get(version=latest.redo_to)
    elif before == latest.version - 1:
        return {"id": latest.key, "type": latest.operation["type"]}
    key, operation = log.filter(version__gt=before).values_list("key", "operation")[0]
    return {"id": key, "type": operation["type"]}


def ends_with(annotation: Annotation, keys: Sequence[str]) -> bool:
    """Whether the last versions came from exactly these edits."""
    if not keys:
        return True
    last = annotation.edits.filter(version__gt=annotation.version - len(keys), version__lte=annotation.version)
    return list(last.order_by("version").values_list("key", flat=True)) == list(keys)
