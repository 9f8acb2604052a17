"""Bring a backup back, into SQLite or PostgreSQL: all of it or nothing."""

import json
import logging
import os
import sqlite3
import subprocess
import sys
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, connection, transaction
from django.utils import timezone

from annotator import access_log, jobs, paths
from annotator.access_log import Event
from annotator.core import faults
from annotator.learning import encodings
from annotator.ops import backups, database, schema, scratch, tables
from inference.errors import InputError

logger = logging.getLogger(__name__)


def restore(path: Path, *, force: bool = False) -> None:
    with scratch.folder(settings.TDAG_HOME, scratch.RESTORE) as folder:
        snapshot = _unpack(path, folder)
        _check_and_upgrade(snapshot, path)
        _make_way(force)
        if connection.vendor == "sqlite":
            _load_into_sqlite(snapshot)
        else:
            _load_into_postgresql(snapshot, path)
    database.share_secret()
    access_log.record(Event.RESTORED, f"From {path.name}")
    encodings.sweep()
    jobs.fail_unfinished("This job was under way when the backup was made. You can run it again.")


def _unpack(path: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            match json.loads(archive.read(backups.MANIFEST)):
                case {"format": backups.FORMAT, "version": backups.VERSION}:
                    return Path(archive.extract(backups.DATABASE, folder))
                case {"format": backups.FORMAT}:
                    problem = "was written by a newer release of TDAG Annotator. Upgrade to open it."
                case _:
                    problem = "is not a backup made by `tdag backup`"
    except KeyError:
        problem = "is not a backup made by `tdag backup`"
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        problem = f"is damaged, or is not a backup ({error})"
    raise InputError(f"{path} {problem}")


def _check_and_upgrade(snapshot: Path, path: Path) -> None:
    with tables.open_file(snapshot) as source:
        try:
            with source.cursor() as cursor:
                sound = cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            source.check_constraints()
        except DatabaseError:
            sound = False
        if not sound or schema.is_blank(source):
            raise InputError(f"{path} is damaged: its database does not pass the integrity check")
        behind = schema.is_behind(source, str(path))
    if behind:
        # A process of its own, whose only database is the copy: migrations then cannot stray into the site's.
        environment = {**os.environ, "TDAG_HOME": str(snapshot.parent), "DATABASE_URL": ""}
        command = [sys.executable, "-m", "annotator", "migrate", "--skip-checks", "--verbosity=0"]
        if subprocess.run(command, env=environment, cwd=paths.IMPORT_ROOT).returncode:
            raise InputError(f"{path} could not be brought up to this release; nothing was changed")


def _make_way(force: bool) -> None:
    """Refuse to replace people's work unasked; if asked, keep a copy of it."""
    database.create_private_file()
    try:
        if not backups.holds_work():
            return
        if not force:
            raise InputError("this site already holds data. Add --force to replace it (a copy of it is kept).")
        logger.warning("The data being replaced is kept in %s", backups.keep("before-restore"))
    except DatabaseError as error:
        if not force or faults.explain(error) != faults.DAMAGED:
            raise
        _set_aside_damaged_file()


def _set_aside_damaged_file() -> None:
    connection.close()
    file = Path(connection.settings_dict["NAME"])
    folder = file.with_name(f"damaged-{timezone.now():%Y%m%d-%H%M%S}")
    folder.mkdir(mode=0o700)
    for part in list(file.parent.glob(f"{file.name}*")):
        part.rename(folder / part.name)
    logger.warning("The damaged database is kept in %s", folder)
    database.create_private_file()


def _load_into_sqlite(snapshot: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(snapshot)) as source, connection.wrap_database_errors:
        source.backup(connection.connection)  # One write transaction.


def _load_into_postgresql(snapshot: Path, path: Path) -> None:
    database.prepare()
    models = schema.models_of(connection)
    try:
        with tables.open_file(snapshot) as source, transaction.atomic(), connection.cursor() as cursor:
            for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
                cursor.execute(statement)
            tables.copy(models, source, connection)
            connection.check_constraints()  # Now, because a rollback would not put the sequences back.
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    except DataError as error:
        raise InputError(f"{path} holds a value that PostgreSQL cannot store; nothing was changed: {error}") from error
