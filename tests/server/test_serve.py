"""Starting and stopping."""

import os
import re
import signal
import stat

import pytest

from benchmarks.site.client import Client
from benchmarks.site.server import ROOT, is_alive, wait_for


def test_a_first_start_sets_up_a_private_site_with_the_demo_and_a_link_for_the_admin(new_site):
    site = new_site()
    site.serve()
    link = wait_for(lambda: re.search(rf"http://127.0.0.1:{site.port}(/\S{{20,}})", site.log.read_text()))

    with Client(site.port) as visitor:
        assert b'type="password"' in visitor.request("GET", link[1]).body
        assert visitor.request("GET", "/").status == 302
        assert visitor.request("GET", "/static/site.css").headers["Content-Encoding"] == "gzip"
    assert site.query("SELECT count(*) FROM annotator_document")[0][0] > 5
    site.run("backup", site.home / "site.zip")  # This is logged.
    with pytest.raises(Exception, match="The access log only grows"):
        site.query("DELETE FROM annotator_accessentry")
    private = [site.home, site.home / "secret-key", *site.home.glob("tdag.sqlite3*")]
    assert [path for path in private if stat.S_IMODE(path.stat().st_mode) & 0o077] == []

    second = new_site().run("serve", "--port", site.port, check=False)
    assert second.returncode == 1
    assert f"port {site.port} is already in use" in second.stderr
    assert "Traceback" not in second.stderr


def test_commands_that_start_together_on_a_new_site_take_turns(new_site):
    site = new_site()
    site.launch("worker")
    site.serve("--no-demo")
    wait_for(lambda: "Waiting for jobs" in site.log.read_text())
    assert site.query("SELECT count(*) FROM annotator_project") == [(0,)]
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 0),
        (os.kill, signal.SIGTERM, 0),
        (os.kill, signal.SIGHUP, 0),
        (os.kill, signal.SIGKILL, -signal.SIGKILL),
    ],
    ids=["ctrl-c", "sigterm", "terminal-closed", "sigkill-of-serve-alone"],
)
def test_stopping_serve_stops_all_that_it_started(sqlite, site, send, number, status):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests themselves may run under nohup.
    server = site.serve("--processes", "2")
    signal.signal(signal.SIGHUP, inherited)
    wait_for(site.worker)
    started = site.processes()
    assert len(started) >= 4

    with Client(site.port) as browser:  # An open connection must not keep the server alive.
        browser.request("GET", "/healthz")
        send(server.pid, number)
        assert server.wait(60) == status
        wait_for(lambda: not any(map(is_alive, started)))
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"TDAG_URL": "example.org"}, "TDAG_URL"),
        ({"DATABASE_URL": "mysql://kim:hunter2@127.0.0.1/tdag"}, "DATABASE_URL"),
        ({"TDAG_HOME": "/dev/null/tdag"}, "TDAG_HOME"),
    ],
)
def test_a_wrong_setting_is_named(sqlite, new_site, variables, named):
    refusal = new_site(**variables).run("serve", check=False)
    assert refusal.returncode == 1
    assert named in refusal.stderr
    assert "Traceback" not in refusal.stderr
    assert "hunter2" not in refusal.stderr


def test_the_site_runs_where_processes_are_spawned_as_on_macos(sqlite, site, tmp_path):
    (program := tmp_path / "spawning.py").write_text(
        "import multiprocessing, annotator.cli\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    annotator.cli.main()\n"
    )
    site.variables["PYTHONPATH"] = str(ROOT)
    server = site.launch("serve", "--port", site.port, "--processes", 1, program=str(program))
    wait_for(lambda: server.poll() is not None or site.is_healthy())
    assert site.is_healthy(), site.log.read_text()
