"""Backups through the real commands."""

import json

from benchmarks.site import study
from benchmarks.site.annotators import at_work, count_lost
from benchmarks.site.client import Client
from benchmarks.site.server import wait_for


def test_a_backup_made_while_people_work_is_of_one_instant(site, people, new_site, tmp_path):
    site.serve()
    with at_work([(site.port, person) for person in people["annotators"]]) as tally:
        wait_for(lambda: len(tally.saved) > 10)
        earlier = list(tally.saved)
        site.run("backup", tmp_path / "site.zip")
        assert len(tally.saved) > len(earlier)
    assert tally.errors == []

    restored = new_site(DATABASE_URL="")
    restored.run("restore", tmp_path / "site.zip")
    assert count_lost(restored, earlier) == 0
    latest = "SELECT max(version) FROM annotator_edit WHERE annotation_id = a.id"
    assert restored.query(f"SELECT id FROM annotator_annotation a WHERE version != coalesce(({latest}), 0)") == []


def test_a_damaged_database_is_reported_and_a_backup_replaces_it(sqlite, site, tmp_path):
    site.run("backup", tmp_path / "site.zip")
    (site.home / "tdag.sqlite3").write_bytes(b"scrambled" * 1000)

    refusal = site.run("serve", "--port", site.port, check=False)
    assert "damaged" in refusal.stderr
    assert "Traceback" not in refusal.stderr

    site.run("restore", tmp_path / "site.zip", "--force")
    assert site.query("SELECT count(*) FROM annotator_document") == [(8,)]
    assert next(site.home.glob("damaged-*/tdag.sqlite3")).read_bytes() == b"scrambled" * 1000


def test_serve_backs_up_before_it_migrates_and_the_old_backup_restores(site, new_site):
    site.run("migrate", "admin", "0002")
    site.serve()
    (backup,) = site.home.glob("backups/before-upgrade-*.zip")
    assert str(backup) in site.log.read_text()

    restored = new_site()
    restored.run("restore", backup)
    assert restored.query("SELECT count(*) FROM annotator_document") == [(8,)]
    assert restored.query("SELECT count(*) FROM django_migrations WHERE app = 'admin'") == [(3,)]


def test_a_site_moves_from_sqlite_to_postgresql(postgresql, new_site, tmp_path):
    old, new = new_site(DATABASE_URL=""), new_site()
    old.serve()
    old.kill()
    old.run("backup", tmp_path / "site.zip")
    new.run("restore", tmp_path / "site.zip")

    ((demo,),) = old.query("SELECT name FROM annotator_project")
    assert json.loads(new.run("export_corpus", demo).stdout) == json.loads(old.run("export_corpus", demo).stdout)
    people = study.create(new, annotators=1)  # New rows must not be given the ids of restored ones.
    new.serve()
    with Client(new.port, people["manager"]) as manager:
        assert {project["name"] for project in manager.api("GET", "projects/")["results"]} == {demo, study.PROJECT}
