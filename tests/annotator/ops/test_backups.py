import json
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from annotator.models import AccessEntry, Document, Job, ModelFile, Project
from annotator.ops import backups
from tests.cast import annotate

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    models = apps.get_models(include_auto_created=True)
    kept = [model for model in models if model._meta.db_table not in backups.LEFT_OUT]
    rows = {model: list(model.objects.order_by("pk").values()) for model in kept}
    return rows | {AccessEntry: [row for row in rows[AccessEntry] if row["event"] != "restored"]}


@pytest.fixture
def backup(cast, tmp_path, settings, signed_in):
    settings.TDAG_HOME = tmp_path
    signed_in(cast.ann)
    annotate(cast.document, cast.ann, edges=[(1, 0)])
    cast.project.documents.create(external_id="𝒳 ' %s", text="Fièvre 😷\r\nlater", meta={"dose": [1.5, None]})
    version = cast.project.versions.create(number=1, source="uploaded", digest="0" * 64, size=256)
    ModelFile.objects.create(version=version, data=bytes(range(256)))
    Project.objects.update(active_model=version)
    call_command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


def rewrite(backup, *, sql="", manifest=None):
    with zipfile.ZipFile(backup) as archive:
        database = archive.extract(backups.DATABASE, backup.parent / "unpacked")
        stated = json.loads(archive.read(backups.MANIFEST)) | (manifest or {})
    with closing(sqlite3.connect(database)) as opened:
        opened.executescript(sql)
    with zipfile.ZipFile(backup, "w") as archive:
        archive.writestr(backups.MANIFEST, json.dumps(stated))
        archive.write(database, backups.DATABASE)


def test_restoring_brings_back_every_row_and_keeps_what_it_replaced(backup, tmp_path):
    before = everything()
    Project.objects.create(name="Later")
    Document.objects.all().delete()
    replaced = everything()

    call_command("restore", backup, "--force")
    assert everything() == before
    assert list(AccessEntry.objects.order_by("pk").values_list("event", flat=True)) == [
        "role-changed",
        "backed-up",
        "restored",
    ]
    call_command("restore", next(tmp_path.glob("backups/before-restore-*.zip")), "--force")
    assert everything() == replaced


def test_restoring_overwrites_nothing_unasked(backup):
    Project.objects.create(name="Later")
    with pytest.raises(CommandError, match="--force"):
        call_command("restore", backup)
    assert Project.objects.filter(name="Later").exists()


def test_a_backup_is_private_and_holds_no_session(backup, cast, signed_in):
    session = signed_in(cast.bob).session.session_key
    call_command("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with zipfile.ZipFile(backup) as archive:
        database = archive.read(backups.DATABASE)
    assert b"She fell after" in database
    assert session.encode() not in database


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', '9999_future', '2099-01-01')"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (flip_a_byte, "damaged"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a backup"),
        (lambda path: rewrite(path, sql="DELETE FROM annotator_user"), "damaged"),
        (lambda path: rewrite(path, manifest={"version": 2}), "newer release"),
        (lambda path: rewrite(path, sql=FUTURE), "newer release"),
    ],
    ids=["missing", "cut-short", "flipped", "other-zip", "dangling", "newer-format", "newer-schema"],
)
def test_a_bad_backup_is_refused_and_changes_nothing(backup, spoil, message):
    spoil(backup)
    before = everything()
    with pytest.raises(CommandError, match=f"site.zip.*{message}"):
        call_command("restore", backup, "--force")
    assert everything() == before


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL: .ci/postgres runs this")
def test_a_restore_that_fails_half_way_changes_nothing(backup):
    rewrite(backup, sql="UPDATE annotator_document SET text = 'a' || char(0) || 'b'")
    Project.objects.create(name="Later")
    before = everything()
    with pytest.raises(CommandError, match="PostgreSQL cannot store"):
        call_command("restore", backup, "--force")
    assert everything() == before


def test_a_backup_that_fails_leaves_the_last_one_whole(backup, monkeypatch):
    def fill_disk(*arguments):
        raise OSError(28, "No space left on device")

    before = backup.read_bytes()
    monkeypatch.setattr(zipfile.ZipFile, "write", fill_disk)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", backup)
    assert sorted(backup.parent.rglob("*")) == [backup.with_name("scratch"), backup]
    assert backup.read_bytes() == before


def test_a_backup_never_replaces_another_kind_of_file(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", notes)
    assert notes.read_text() == "mine"


def test_a_job_that_was_under_way_can_be_run_again_after_a_restore(backup, cast):
    Job.objects.create(project=cast.project, title="Import", function="x")
    call_command("backup", backup)
    call_command("restore", backup, "--force")
    assert Job.objects.get().status == Job.Status.FAILED
