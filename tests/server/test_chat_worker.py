"""A real worker, and a chat server that keeps it waiting."""

import sqlite3
import zipfile
from contextlib import closing

from benchmarks.site.client import Client
from benchmarks.site.server import wait_for
from tests.chat_server import KEY, newest_first

SET_UP = """
from annotator.chat import servers
from annotator.models import ChatServer
servers.save(server=(server := ChatServer(name="GPU", address={!r}, model="big", parallel=2)), key={!r})
servers.request_test(server=server)
"""


def test_nothing_waits_for_a_slow_server_and_a_new_worker_carries_on(site, people, stand_in, tmp_path):
    site.run("shell", "-c", SET_UP.format(stand_in.address, KEY))
    site.serve()
    wait_for(lambda: site.query("SELECT test FROM annotator_chatserver") == [("passed",)])
    stand_in.usually, project = stand_in.hang, f"projects/{people['project']}"
    with Client(site.port, people["manager"]) as manager:
        (server,) = manager.api("GET", f"{project}/chat/")["servers"]
        choice = {"server": server["id"], "destination": server["destination"], "scope": "all"}
        assert manager.api("PUT", f"{project}/chat/", choice)["due"] == 8
        wait_for(lambda: len(stand_in.requests) == 1 + 2)
        assert manager.wait_for_job(manager.api("POST", f"{project}/export/", {})["id"])["status"] == "done"
        assert manager.api("GET", f"{project}/chat/documents/?status=sending")["count"] == 2

    stand_in.usually = newest_first
    site.worker().kill()
    wait_for(lambda: site.query("SELECT count(*) FROM annotator_chatrequest WHERE status = 'done'") == [(8,)])
    assert site.query("SELECT attempts FROM annotator_chatrequest ORDER BY attempts") == [(1,)] * 6 + [(2,)] * 2

    site.run("backup", tmp_path / "site.zip")
    with zipfile.ZipFile(tmp_path / "site.zip") as backup:
        assert KEY.encode() not in backup.read("tdag.sqlite3") + site.log.read_bytes()
        with closing(sqlite3.connect(backup.extract("tdag.sqlite3", tmp_path))) as kept:
            assert kept.execute("SELECT name FROM annotator_chatserver").fetchall() == [("GPU",)]
