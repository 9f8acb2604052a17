"""Workers that die, and machines that share only PostgreSQL."""

import sqlite3
from contextlib import closing

from benchmarks.site.annotators import at_work, count_lost
from benchmarks.site.client import Client
from benchmarks.site.documents import document, write_corpus
from benchmarks.site.server import wait_for
from tests.server.conftest import administer

# A trigger makes the write that follows the first ones last until the worker is killed.
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


def corpus(folder, size, short=0):
    documents = [document(1000 + number, ["earlier"]) for number in range(size)]
    documents += [{"id": f"short-{day}", "text": f"She fell on day {day}, and went home."} for day in range(short)]
    return write_corpus(folder / "corpus.json", documents)


def alter(site, sql):
    with closing(sqlite3.connect(site.home / "tdag.sqlite3", timeout=20)) as database:
        database.execute(sql)


def kill_worker_while_it_writes(site, manager, job_id):
    def is_stalled():
        with closing(sqlite3.connect(site.home / "tdag.sqlite3", timeout=1)) as database:
            try:
                database.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True
        assert manager.api("GET", f"jobs/{job_id}/")["status"] in ("queued", "running")
        return False

    wait_for(is_stalled)
    site.worker().kill()
    job = manager.wait_for_job(job_id)
    assert (job["status"], "worker stopped" in job["message"]) == ("failed", True)


def test_a_worker_killed_mid_import_leaves_nothing_and_the_job_runs_again(sqlite, site, people, tmp_path):
    alter(site, f"CREATE TRIGGER stall AFTER INSERT ON annotator_annotation BEGIN {ENDLESS}; END")
    site.serve()
    with Client(site.port, people["manager"]) as manager:
        reply = manager.upload(f"projects/{people['project']}/import/", "c.json", corpus(tmp_path, 700).read_bytes())
        assert reply.status == 202
        kill_worker_while_it_writes(site, manager, reply.json()["id"])
        assert site.query("SELECT count(*) FROM annotator_document") == [(8,)]

        alter(site, "DROP TRIGGER stall")
        job = manager.api("POST", f"jobs/{reply.json()['id']}/run-again/")
        assert manager.wait_for_job(job["id"])["status"] == "done"
    assert site.query("SELECT count(*) FROM annotator_document") == [(708,)]


def test_a_worker_killed_while_storing_a_model_leaves_none(sqlite, site, people, tmp_path):
    site.run("import_corpus", "Load", corpus(tmp_path, 3))
    alter(site, f"CREATE TRIGGER stall AFTER INSERT ON annotator_modelfile BEGIN {ENDLESS}; END")
    site.serve()
    with Client(site.port, people["manager"]) as manager:
        kill_worker_while_it_writes(site, manager, manager.api("POST", f"projects/{people['project']}/training/")["id"])
    assert site.query("SELECT count(*) FROM annotator_trainedmodel") == [(0,)]
    assert site.query("SELECT count(*) FROM annotator_modelfile") == [(0,)]


def test_machines_that_share_only_postgresql_are_one_site(postgresql, site, people, new_site, tmp_path):
    other, working = (new_site(DATABASE_URL=site.variables["DATABASE_URL"]) for _ in range(2))
    working.launch("worker")
    site.serve()
    other.serve()
    project = f"projects/{people['project']}"

    # The sessions were made on the first machine.
    ports = [site.port, other.port] * 2
    with at_work(list(zip(ports, people["annotators"], strict=True))) as tally:
        wait_for(lambda: len(tally.saved) > 100 or tally.errors)
    assert (tally.errors, count_lost(site, tally.saved)) == ([], 0)

    with Client(site.port, people["manager"]) as here, Client(other.port, people["manager"]) as there:
        # Three to learn from, and enough short ones for more than one job.
        upload = here.upload(f"{project}/uploads/", "c.json", corpus(tmp_path, 3, short=57).read_bytes()).json()
        assert there.api("POST", f"uploads/{upload['id']}/import/", {})["documents"] == 60

        there.api("POST", f"{project}/proposals/")
        wait_for(lambda: not site.query("SELECT 1 FROM annotator_job WHERE status IN ('queued', 'running')"))
        assert site.query("SELECT count(*) FROM annotator_proposal") == [(68,)]
        assert len(site.query("SELECT DISTINCT worker FROM annotator_job")) > 1

        model = here.wait_for_job(here.api("POST", f"{project}/training/")["id"])["result"]["model"]
        there.connection.close()  # It may have been idle for longer than the server waits.
        files = [client.request("GET", f"/api/v1/models/{model}/file/") for client in (here, there)]
        assert [file.status for file in files] == [200, 200]
        assert files[0].body == files[1].body


def test_a_worker_outlives_the_loss_of_its_database(postgresql, site, people):
    worker = site.launch("worker")
    wait_for(lambda: "Waiting for jobs" in site.log.read_text())
    name = site.variables["DATABASE_URL"].rpartition("/")[2]
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
    wait_for(lambda: site.log.read_text().count("waiting for the database") >= 3)  # Each of its threads.
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    # As a job is left by a worker that dies between taking the task and taking the job.
    job = f"Job.objects.create(project_id={people['project']}, function='propose', arguments={{'documents': []}})"
    site.run("shell", "-c", job)
    wait_for(lambda: site.query("SELECT status FROM annotator_job") == [("done",)])
    assert (worker.poll(), "Traceback" in site.log.read_text()) == (None, False)
