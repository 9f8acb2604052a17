"""Checkpoints for the SQLite versions that have the WAL-reset bug (sqlite.org/wal.html).

There, a commit that meets another connection's checkpoint can be lost. So automatic checkpoints are off
(`environment.database`), and ours run while we hold the write lock, when nothing can commit.
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from annotator import environment

INTERVAL_SECONDS = 1


def start() -> None:
    """Every process that runs for long calls this. A command needs none: the last connection to close does one."""
    if connection.vendor == "sqlite" and environment.has_wal_reset_bug(sqlite3.sqlite_version_info):
        threading.Thread(target=_watch, args=[Path(connection.settings_dict["NAME"])], daemon=True).start()


def checkpoint(database: Path) -> bool:
    """Copy the log into the database, and say whether all of it went: a reader may still need some."""
    with closing(_connect(database)) as writer, closing(_connect(database)) as copier:
        writer.execute("BEGIN IMMEDIATE")  # A connection cannot checkpoint inside its own transaction.
        is_busy, pages, copied = copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return not is_busy and pages == copied


def _watch(database: Path) -> None:
    log, copied_at = database.with_name(f"{database.name}-wal"), 0
    while True:
        time.sleep(INTERVAL_SECONDS)
        # Requests report a full disk or a damaged file, and a busy one is tried again.
        with suppress(OSError, sqlite3.Error):
            # After a whole checkpoint, the next write starts the log again and cuts it back to this size.
            status = log.stat()
            if status.st_size > environment.WAL_BYTES and status.st_mtime_ns != copied_at and checkpoint(database):
                copied_at = status.st_mtime_ns


def _connect(database: Path) -> sqlite3.Connection:
    opened = sqlite3.connect(database, timeout=5, isolation_level=None)
    opened.executescript(environment.DURABILITY)
    return opened
