"""Write a backup: a zip of the whole site as one SQLite file, models and uploads included."""

import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotator import __version__
from annotator.ops import schema, scratch, tables
from inference.errors import InputError

FORMAT, VERSION = "tdag-backup", 1
MANIFEST, DATABASE = "manifest.json", "tdag.sqlite3"
# A backup travels, so it holds nothing that would sign its finder in. Queued tasks belong to the old site.
LEFT_OUT = {
    "django_session",
    "annotator_chatkey",
    "annotator_formsubmission",
    "annotator_sharedsecret",
    "annotator_signinattempt",
    "django_tasks_database_dbtaskresult",
}


def write(path: Path) -> None:
    """Save the site as it is at one instant, without holding anyone up. `path` appears whole or not at all."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is not a backup; choose another name")
    with scratch.folder(path.parent, scratch.BACKUP) as folder:
        snapshot, archive = folder / DATABASE, folder / "backup.zip"
        (_snapshot_sqlite if connection.vendor == "sqlite" else _snapshot_postgresql)(snapshot)
        _clear_left_out(snapshot)
        _pack(snapshot, archive)
        archive.replace(path)


def keep(reason: str) -> Path:
    """Write a backup into the data folder, ahead of a change that cannot be undone."""
    folder = settings.TDAG_HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{reason}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    write(path)
    return path


def holds_work() -> bool:
    """Whether there is any account or project. In SQL, because the tables may be missing or of an older release."""
    with connection.cursor() as cursor:
        for table in {"annotator_user", "annotator_project"}.intersection(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _is_backup(path: Path) -> bool:
    if path.is_file() and path.stat().st_size == 0:  # As `mktemp` leaves it.
        return True
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return DATABASE in archive.namelist()


def _snapshot_sqlite(path: Path) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])  # One read transaction, and no remains of deleted text.


def _snapshot_postgresql(path: Path) -> None:
    with tables.open_file(path) as snapshot, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        models: list[Any] = [MigrationRecorder.Migration, *schema.models_of(connection)]
        tables.create(models, snapshot)
        with transaction.atomic(using=snapshot.alias):
            tables.copy(models, connection, snapshot)


def _clear_left_out(path: Path) -> None:
    with closing(sqlite3.connect(path)) as snapshot, snapshot:
        snapshot.execute("PRAGMA secure_delete=ON")
        for table in LEFT_OUT.intersection(name for (name,) in snapshot.execute("SELECT name FROM sqlite_master")):
            snapshot.execute(f"DELETE FROM {table}")


def _pack(snapshot: Path, path: Path) -> None:
    manifest = {"format": FORMAT, "version": VERSION, "release": __version__, "created": timezone.now().isoformat()}
    snapshot.chmod(0o600)
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(snapshot, DATABASE)
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # There, fsync leaves the data in the drive's cache.
            import fcntl

            with suppress(OSError):  # A network share may not know how.
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
