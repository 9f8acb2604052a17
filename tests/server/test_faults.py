"""Crashes and a disk that takes no more, with the real server."""

import random
import resource
import uuid

import psutil
import pytest

from benchmarks.site.annotators import at_work, count_lost
from benchmarks.site.client import Client
from benchmarks.site.server import wait_for


def test_no_acknowledged_edit_is_lost_when_the_server_is_killed_twenty_times(sqlite, site, people):
    chance, saved = random.Random(0), []
    for attempt in range(20):
        site.serve()
        with at_work([(site.port, person) for person in people["annotators"]], seed=attempt) as tally:
            enough = chance.randint(3, 20)
            wait_for(lambda: len(tally.saved) >= enough)  # noqa: B023
            assert tally.errors == []
            site.kill()
        saved += tally.saved

    assert count_lost(site, saved) == 0
    assert site.query("PRAGMA integrity_check") == [("ok",)]
    assert site.query("PRAGMA foreign_key_check") == []
    latest = "SELECT max(version) FROM annotator_edit WHERE annotation_id = a.id"
    assert site.query(f"SELECT id FROM annotator_annotation a WHERE version != coalesce(({latest}), 0)") == []
    # The count can fail: an edit that was never made is found missing.
    assert count_lost(site, [saved[0]._replace(key="never sent")]) == 1


def test_a_web_process_that_dies_is_replaced(sqlite, site):
    server = psutil.Process(site.serve("--processes", "1").pid)
    next(child for child in server.children() if "serve" in child.cmdline()).kill()
    wait_for(lambda: "Unexpected exit" in site.log.read_text())
    wait_for(site.is_healthy)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux to cap another process's files")
def test_a_disk_that_takes_no_more_refuses_the_edit_clearly_and_recovers(sqlite, site, people):
    site.serve()
    person = people["annotators"][0]
    annotation = f"annotations/{person['annotations'][0]}"

    def cap_files(size):
        for process in site.processes():
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Client(site.port, person["session"]) as client:
        before = client.api("GET", f"{annotation}/state/")
        edit = {"id": uuid.uuid4().hex, "version": 0, "operation": {"type": "merge", "offset": 100}}
        cap_files(1)
        refusal = client.request("POST", f"/api/v1/{annotation}/edits/", edit)
        cap_files(resource.RLIM_INFINITY)

        assert refusal.status == 507
        assert "disk" in refusal.json()["error"]["message"]
        assert client.api("GET", f"{annotation}/state/") == before
        assert len(client.api("POST", f"{annotation}/edits/", edit)["segments"]) == 24
    assert site.query("PRAGMA integrity_check") == [("ok",)]
