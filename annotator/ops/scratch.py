"""Working folders that hold a copy of the site's data, and are removed even if their process is killed.

Each has a record in the data folder, which its process keeps locked. The lock ends with the process, however that
ends, and `sweep` removes the folder of any record that is not locked.
"""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

BACKUP, RESTORE = ".tdag-backup-", ".restore-"
# For a folder whose record is lost, or that release 0.1.0 left.
ABANDONED_SECONDS = 24 * 3600


@contextmanager
def folder(parent: Path, prefix: str) -> Iterator[Path]:
    sweep(parent)
    path = parent.resolve() / f"{prefix}{uuid.uuid4().hex}"
    record = _records() / f"{path.name}.path"
    record.parent.mkdir(mode=0o700, exist_ok=True)
    with _locked(record):
        try:
            record.write_bytes(os.fsencode(path.parent))
            path.mkdir(mode=0o700)
            yield path
        finally:
            _remove(path, record)


def sweep(parent: Path | None = None) -> None:
    """Remove what killed processes have left: wherever a record says, and any old folder in `parent`."""
    for record in _records().glob("*.path"):
        # A lock that is held raises an OSError too.
        with suppress(OSError), _locked(record):
            _remove(Path(os.fsdecode(record.read_bytes()), record.stem), record)
    for prefix in (BACKUP, RESTORE) if parent is None else (BACKUP,):
        for path in (parent or settings.TDAG_HOME).glob(f"{prefix}*"):
            with suppress(OSError):
                is_recorded = (_records() / f"{path.name}.path").exists()
                if not is_recorded and time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(path)


def _records() -> Path:
    return settings.TDAG_HOME / "scratch"


@contextmanager
def _locked(record: Path) -> Iterator[None]:
    lock = record.with_suffix(".lock")
    held = FileLock(lock, blocking=False)
    held.acquire()
    try:
        yield
    finally:
        held.release()
        lock.unlink(missing_ok=True)


def _remove(path: Path, record: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if not path.exists():
        record.unlink(missing_ok=True)
