"""Crashes and a disk that takes no more, with the real server."""

import json
import random
import resource
import socket
import uuid
from contextlib import ExitStack

import psutil
import pytest

from benchmarks.site.annotators import at_work, count_lost
from benchmarks.site.client import CSRF_TOKEN, Client
from benchmarks.site.server import wait_for


def test_no_acknowledged_edit_is_lost_when_the_server_is_killed_again_and_again(sqlite, site, people):
    chance, saved = random.Random(0), []
    for attempt in range(6):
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


def test_a_web_process_is_replaced_however_often_it_dies(sqlite, site):
    server = psutil.Process(site.serve("--processes", "1").pid)
    wait_for(site.worker)
    killed = []
    for _ in range(2):
        (web,) = wait_for(lambda: [new for new in server.children() if new not in killed and "serve" in new.cmdline()])
        web.kill()
        killed.append(web)
    wait_for(lambda: "starting them all again" in site.log.read_text())
    wait_for(site.is_healthy)
    server.terminate()
    assert site.started[0].wait(60) == 0


def test_half_sent_forms_hold_nobody_up_and_a_chunked_body_is_read(sqlite, site, people):
    site.serve("--processes", "1")
    form = b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nCookie: tdag_csrf=%b\r\n" % CSRF_TOKEN.encode()
    form += b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 100\r\n\r\nusername=k"
    person = people["annotators"][0]
    with ExitStack() as stack, Client(site.port, person["session"]) as client, Client(site.port) as visitor:
        for _ in range(16):
            stack.enter_context(socket.create_connection(("127.0.0.1", site.port))).sendall(form)
        visitor.connection.timeout = 25  # Less than the server would wait for the forms.
        assert [visitor.request("GET", path).status for path in ("/healthz", "/sign-in/")] == [200, 200]

        edit = json.dumps({"id": "1", "version": 0, "operation": {"type": "merge", "offset": 100}}).encode()
        path = f"/api/v1/annotations/{person['annotations'][0]}/edits/"
        client.connection.request("POST", path, iter([edit[:9], edit[9:]]), client.headers | {"Accept-Encoding": ""})
        assert len(json.load(client.connection.getresponse())["segments"]) == 24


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
