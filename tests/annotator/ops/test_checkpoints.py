import shutil
import sqlite3
from contextlib import closing

import pytest

from annotator import environment
from annotator.ops import checkpoints


@pytest.mark.parametrize(
    ("version", "affected"),
    [
        ("3.40.1", True),
        ("3.44.5", True),
        ("3.44.6", False),
        ("3.45.0", True),
        ("3.50.7", False),
        ("3.51.2", True),
        ("3.51.3", False),
    ],
)
def test_automatic_checkpoints_are_off_where_they_can_lose_commits(version, affected, tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", tuple(map(int, version.split("."))))
    with closing(sqlite3.connect(tmp_path / "site")) as database:
        database.executescript(environment.database(tmp_path)["OPTIONS"]["init_command"])
        assert (database.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)) == affected
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_nothing_can_commit_during_a_checkpoint(tmp_path, monkeypatch):
    path, connect, refusals = tmp_path / "site", checkpoints._connect, []
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as site:
        site.executescript("PRAGMA journal_mode=WAL; CREATE TABLE edit(id); INSERT INTO edit VALUES (1)")

        def write_meanwhile(statement):
            try:
                if "checkpoint" in statement:
                    site.execute("INSERT INTO edit VALUES (2)")
            except sqlite3.OperationalError as error:
                refusals.append(error.sqlite_errorname)

        def watched(database):
            opened = connect(database)
            opened.set_trace_callback(write_meanwhile)
            return opened

        monkeypatch.setattr(checkpoints, "_connect", watched)
        assert checkpoints.checkpoint(path)
        assert refusals == ["SQLITE_BUSY"]
        with closing(sqlite3.connect(shutil.copy(path, tmp_path / "without-its-log"))) as copy:
            assert copy.execute("SELECT id FROM edit").fetchall() == [(1,)]
