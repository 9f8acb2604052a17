"""What any release stored must open whole in this one. keep.py made the files."""

import gzip
import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

import inference
from annotator import __version__
from annotator.learning import model_files
from annotator.models import Project, User
from benchmarks.site.server import Site
from inference.learning.model import Model
from tests.releases import interface
from tests.releases.keep import HERE, PASSWORD, PROJECT, TEXT
from tests.releases.probabilities import probabilities

MAX_DRIFT = 0.02
RELEASES = sorted(path.parent for path in HERE.glob("*/facts.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def facts(release):
    return json.loads((release / "facts.json").read_text())


@pytest.fixture
def site(release, tmp_path):
    site = Site(tmp_path / "site")
    site.home.mkdir()
    (site.home / "tdag.sqlite3").write_bytes(gzip.decompress((release / "tdag.sqlite3.gz").read_bytes()))
    return site


def as_far_as(kept, present):
    """`present` without the keys that later releases have added."""
    if isinstance(kept, dict) and isinstance(present, dict):
        return {key: as_far_as(kept[key], present[key]) for key in kept if key in present}
    if isinstance(kept, list) and isinstance(present, list):
        return [as_far_as(*pair) for pair in zip(kept, present, strict=True)]
    return present


def assert_is_kept_corpus(release, exported):
    kept = json.loads((release / "corpus.json").read_bytes())["documents"]
    assert as_far_as(kept, json.loads(exported.read_bytes())["documents"]) == kept


def count_of(table, rows):
    """The test's own restore and export add to the access log, so only its first entries are counted."""
    return f"SELECT count(*) FROM {table}" + (f" WHERE id <= {rows}" if table == "annotator_accessentry" else "")


def test_this_release_is_kept():
    assert __version__ in [folder.name for folder in RELEASES]


def test_the_database_opens_whole(release, facts, site, tmp_path):
    site.run("export_corpus", PROJECT, "-o", tmp_path / "out.json")
    assert_is_kept_corpus(release, tmp_path / "out.json")
    assert {table: site.query(count_of(table, rows))[0][0] for table, rows in facts["rows"].items()} == facts["rows"]


def test_jobs_that_were_queued_before_the_upgrade_run_after_it(release, site):
    with closing(sqlite3.connect(site.home / "tdag.sqlite3")) as stored:
        stored.executescript((HERE / "queued" / f"{release.name}.sql").read_text())
        stored.executescript("UPDATE annotator_parcel SET created = datetime('now')")  # Uploads last a day.
    assert len(site.query("SELECT DISTINCT function FROM annotator_job WHERE status = 'queued'")) >= 8

    site.run("migrate")
    site.run("db_worker", "--batch", "--no-startup-delay")

    assert site.query("SELECT title, status, message FROM annotator_job WHERE status != 'done'") == []
    assert site.query("SELECT count(*) FROM annotator_document WHERE text = 'Imported.'") == [(1,)]


def test_every_route_field_command_and_library_name_is_still_there(release):
    kept = set((HERE / "interfaces" / f"{release.name}.txt").read_text().splitlines())
    assert interface.breaks(kept, interface.describe()) == []


def test_a_loss_or_a_new_demand_is_a_break_and_an_addition_is_none():
    kept = {"f", "f a", "f a is required", "f b"}
    assert interface.breaks(kept, {"f", "f a", "f b", "f c", "g", "g x", "g x is required"}) == []
    assert interface.breaks(kept, {"f", "f a", "f c", "f c is required"}) == ["f b", "f c is required"]


@pytest.mark.django_db(transaction=True)
def test_the_backup_restores_whole_and_work_goes_on(release, facts, tmp_path, client, settings):
    call_command("restore", release / "backup.zip")
    call_command("export_corpus", PROJECT, "-o", tmp_path / "out.json")
    assert_is_kept_corpus(release, tmp_path / "out.json")
    with connection.cursor() as cursor:
        for table, rows in facts["rows"].items():
            cursor.execute(count_of(table, rows))
            assert cursor.fetchone() == (rows,), table
    assert model_files.load(Project.objects.get().active_model).name == facts["model"]

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert User.objects.get(username="kim").check_password(PASSWORD)
    state = client.post(
        reverse("api:editor-edits", args=[facts["draft"]]),
        {"id": "after the restore", "version": 6, "operation": {"type": "redo"}},
        content_type="application/json",
        headers={"Authorization": f"Bearer {facts['token']}"},
    ).json()
    assert [segment["start"] for segment in state["segments"]] == [0, 11]
    assert state["edges"] == [[1, 0]]


@pytest.mark.django_db
def test_the_corpus_imports_whole(release, tmp_path):
    call_command("import_corpus", PROJECT, release / "corpus.json")
    call_command("export_corpus", PROJECT, "-o", tmp_path / "out.json")
    assert_is_kept_corpus(release, tmp_path / "out.json")


def test_the_model_opens_and_still_knows_what_it_learnt(release, facts):
    model = inference.load_model(release / "model.tdag-model")
    assert model.name == facts["model"]
    assert model.annotate(TEXT).text == TEXT
    kept = json.loads((release.parent / "proposals" / f"{release.name}.json").read_text())
    # Reading a text better may shift a probability a little. Forgetting any part of the model shifts them a lot.
    assert drift(model, release, kept) < MAX_DRIFT
    for part in ("segmenter", "orderer"):
        scorer = getattr(model, part)
        forgetful = replace(scorer, base_weights={name: 0 * own for name, own in scorer.base_weights.items()})
        parts = {"segmenter": model.segmenter, "orderer": model.orderer, part: forgetful}
        assert drift(Model(model.card, **parts), release, kept) > MAX_DRIFT


def drift(model, release, kept):
    """The mean change of a cut's probability or of a pair's, whichever is greater."""
    now = probabilities(model, release, kept["candidates"])
    return max(np.abs(np.subtract(now[layer], kept[layer])).mean() for layer in ("cuts", "pairs"))
