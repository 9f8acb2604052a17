"""Signed-in annotators work on a real server; every edit that it acknowledged is then looked up in the database.

Each takes the next document, opens its page, asks for the review, edits with pauses, asks for the review after each
edit, and submits. With --edits-only, they edit 25-segment drafts as fast as the server answers.
"""

import argparse
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from benchmarks.site import postgresql, study
from benchmarks.site.annotators import Tally, at_work, count_lost
from benchmarks.site.client import Client
from benchmarks.site.documents import document, texts_from, write_corpus
from benchmarks.site.server import ROOT, Site, wait_for
from benchmarks.site.whole_job import PAUSES_TO_ARRIVE, Pace, doing_the_job

TRAINING_DOCUMENTS = 100
# Work begins when the worker has proposed for everyone's first document, and for this many more.
HEAD_START_DOCUMENTS = 5


def prepare_side_work(kind: str, site: Site, people: dict[str, Any], documents: int) -> Callable[[], object]:
    """Make what the slow work needs, and return the work itself."""
    numbers = range(10**6, 10**6 + (TRAINING_DOCUMENTS if kind == "training" else documents))
    corpus = write_corpus(site.home.with_name("side.json"), [document(number, ["earlier"]) for number in numbers])
    if kind == "import":
        return lambda: site.run("import_corpus", study.PROJECT, corpus)
    site.run("import_corpus", study.PROJECT, corpus)
    if kind == "backup":
        return lambda: site.run("backup", site.home.with_name("backup.zip"))

    def run_job() -> None:
        with Client(site.port, people["manager"]) as manager:
            job = manager.wait_for_job(manager.api("POST", f"projects/{people['project']}/{kind}/", {})["id"])
        if job["status"] != "done":
            raise SystemExit(f"The {kind} failed: {job['message']}\n{site.log.read_text()}")

    return run_job


def measure(site: Site, options: argparse.Namespace) -> dict[str, Any]:
    if options.edits_only:
        people = study.create(site, options.clients, drafts_each=max(10, 100 // options.clients))
    else:
        people = study.create_queue(site, options.clients, texts_from(options.corpus, options.words, options.queue))
    side_work = prepare_side_work(options.beside, site, people, options.documents) if options.beside else lambda: None
    site.serve(program="-mbenchmarks.site.without_gate" if options.no_gate else "manage.py")
    wait_for(site.worker)
    with start_work(site, people, options) as tally:
        time.sleep(1 if options.edits_only else PAUSES_TO_ARRIVE * options.pause)
        tally.seconds.clear()  # Times count once everyone is at work. Errors count from the start.
        began, cpu_before, ahead_before = time.perf_counter(), site.cpu_seconds(), proposed_ahead(site)
        side_work()
        side_seconds = time.perf_counter() - began
        time.sleep(max(0, options.seconds - side_seconds))
    elapsed, cpu, ahead = time.perf_counter() - began, site.cpu_seconds(), proposed_ahead(site)
    site.kill()
    if not (edits := len(tally.seconds.get("edit", [])) + len(tally.seconds.get("answer", []))):
        raise SystemExit(f"No edits were saved: {tally.errors[:3]}\n{site.log.read_text()}")
    return {
        "database": "PostgreSQL" if site.variables["DATABASE_URL"] else "SQLite",
        "clients": options.clients,
        "seconds": round(elapsed, 1),
        "edits_per_second": round(edits / elapsed, 1),
        "errors": len(tally.errors),
        "lost": count_lost(site, tally.saved),
        "requests": {kind: summary(seconds) for kind, seconds in tally.seconds.items()},
        "cpu_ms_per_edit": {part: round((cpu[part] - cpu_before[part]) * 1000 / edits, 1) for part in cpu},
        **({} if options.edits_only else {"proposed_ahead": {"at_start": ahead_before, "at_end": ahead}}),
        **({"beside": options.beside, "beside_seconds": round(side_seconds, 1)} if options.beside else {}),
        **({"first_errors": tally.errors[:3]} if tally.errors else {}),
    }


def start_work(site: Site, people: dict[str, Any], options: argparse.Namespace) -> AbstractContextManager[Tally]:
    if options.edits_only:
        wait_for(lambda: is_resting(site))  # The worker starts, and proposes for the head of the queue.
        return at_work([(site.port, person) for person in people["annotators"]])
    while proposed_ahead(site) < min(options.clients + HEAD_START_DOCUMENTS, options.queue):
        if "No proposal could be made" in (log := site.log.read_text()):
            raise SystemExit(log)
        time.sleep(0.5)
    sessions = [person["session"] for person in people["annotators"]]
    return doing_the_job(site.port, people["project"], sessions, Pace(options.edits, options.pause))


def is_resting(site: Site) -> bool:
    before = site.cpu_seconds()["worker"]
    time.sleep(1)
    return site.cpu_seconds()["worker"] - before < 0.1


def proposed_ahead(site: Site) -> int:
    """Documents that have a proposal and no annotator. If this falls, people are outrunning the worker."""
    waiting = "SELECT id FROM annotator_document WHERE taken = 0"
    return int(site.query(f"SELECT count(*) FROM annotator_proposal WHERE document_id IN ({waiting})")[0][0])


def summary(seconds: list[float]) -> dict[str, float]:
    waits = sorted(wait * 1000 for wait in seconds)
    return {
        "count": len(waits),
        "median_ms": round(statistics.median(waits), 1),
        "p95_ms": round(waits[math.ceil(0.95 * len(waits)) - 1], 1),
        "max_ms": round(waits[-1], 1),
    }


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--clients", type=int, default=20, help="annotators")
    parser.add_argument("--seconds", type=float, default=30, help="how long to measure")
    parser.add_argument("--edits-only", action="store_true", help="edit without pauses, and ask for nothing else")
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between edits")
    parser.add_argument("--edits", type=int, default=10, help="edits for each document")
    parser.add_argument(
        "--corpus", type=Path, default=ROOT / "fixtures/training/records.json", help="corpus JSON to take texts from"
    )
    parser.add_argument("--words", type=int, default=600, help="in each document")
    parser.add_argument("--queue", type=int, default=1000, help="documents in the project")
    parser.add_argument(
        "--beside",
        choices=["import", "export", "training", "backup"],
        help="slow work to run meanwhile; annotating goes on until it is done",
    )
    parser.add_argument(
        "--documents", type=int, default=20_000, help="annotated documents to import, export or back up"
    )
    parser.add_argument("--no-gate", action="store_true", help="let requests run side by side, for comparison")
    database = parser.add_mutually_exclusive_group()
    database.add_argument("--postgresql", action="store_true", help="use a throwaway PostgreSQL instead of SQLite")
    database.add_argument("--database-url", default="", help="use this empty PostgreSQL database")
    options = parser.parse_args()
    for name in ("clients", "seconds", "edits", "words", "queue"):
        if getattr(options, name) <= 0:
            parser.error(f"--{name} must be above 0")
    return options


def main() -> None:
    options = read_options()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(postgresql.Cluster()).url if options.postgresql else options.database_url
        site = stack.enter_context(Site(Path(folder, "site"), DATABASE_URL=url))
        print(json.dumps(measure(site, options), indent=2))


if __name__ == "__main__":
    main()
