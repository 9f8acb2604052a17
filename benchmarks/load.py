"""Signed-in annotators edit 25-segment documents as fast as a real server answers; each edit is then looked up."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.site import study
from benchmarks.site.annotators import at_work, count_lost
from benchmarks.site.client import Client
from benchmarks.site.documents import document, write_corpus
from benchmarks.site.server import Site, wait_for

TRAINING_DOCUMENTS = 100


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


def measure(site: Site, clients: int, seconds: float, beside: str | None, documents: int) -> dict[str, Any]:
    people = study.create(site, clients, drafts_each=max(10, 100 // clients))
    side_work = prepare_side_work(beside, site, people, documents) if beside else lambda: None
    site.serve()
    wait_for(site.worker)
    time.sleep(2)  # The worker is starting.
    with at_work([(site.port, person) for person in people["annotators"]]) as tally:
        began = time.perf_counter()
        side_work()
        side_seconds = time.perf_counter() - began
        time.sleep(max(0, seconds - side_seconds))
    elapsed = time.perf_counter() - began
    site.kill()
    if len(tally.saved) < 2:
        raise SystemExit(f"No edits were saved: {tally.errors[:3]}\n{site.log.read_text()}")
    waits = [edit.seconds * 1000 for edit in tally.saved]
    return {
        "clients": clients,
        "seconds": round(elapsed, 1),
        "edits": len(waits),
        "edits_per_second": round(len(waits) / elapsed, 1),
        "median_ms": round(statistics.median(waits), 1),
        "p95_ms": round(statistics.quantiles(waits, n=20)[-1], 1),
        "max_ms": round(max(waits), 1),
        "errors": len(tally.errors),
        "lost": count_lost(site, tally.saved),
        **({"beside": beside, "beside_seconds": round(side_seconds, 1)} if beside else {}),
        **({"first_errors": tally.errors[:3]} if tally.errors else {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument(
        "--beside",
        choices=["import", "export", "training", "backup"],
        help="slow work to run meanwhile; editing goes on until it is done",
    )
    parser.add_argument(
        "--documents", type=int, default=20_000, help="annotated documents to import, export or back up"
    )
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database to use instead of SQLite")
    options = parser.parse_args()
    if options.clients < 1 or options.seconds <= 0:
        parser.error("--clients and --seconds must be above 0")
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "site"), DATABASE_URL=options.database_url) as site:
        print(json.dumps(measure(site, options.clients, options.seconds, options.beside, options.documents), indent=2))


if __name__ == "__main__":
    main()
