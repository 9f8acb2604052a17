"""Import and export through the real commands, at one size and at ten times that size; and an export over HTTP."""

import argparse
import csv
import json
import os
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.site import study
from benchmarks.site.client import Client
from benchmarks.site.documents import document, write_corpus
from benchmarks.site.server import Site
from inference.formats.writing import WRITE_FORMATS

DOWNLOADED = 1_000


def timed(site: Site, *arguments: object) -> dict[str, float]:
    """Wall time, processor time and peak memory of one command, from the start of its process to its end."""
    began, before, peak = time.perf_counter(), os.times(), 0
    process = site.launch(*arguments)
    watched = psutil.Process(process.pid)
    while process.poll() is None:
        peak = max(peak, watched.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed:\n{site.log.read_text()}")
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return {"seconds": time.perf_counter() - began, "processor_seconds": processor, "peak_mb": peak / 1024**2}


@contextmanager
def waits_for_the_lock(site: Site) -> Iterator[list[float]]:
    """How long another writer, such as an annotator's edit, has to wait meanwhile."""
    waits, over = [0.0], threading.Event()

    def knock() -> None:
        with closing(sqlite3.connect(site.home / "tdag.sqlite3", timeout=600, isolation_level=None)) as database:
            while not over.wait(0.02):
                began = time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                waits.append(time.perf_counter() - began)

    thread = threading.Thread(target=knock)
    thread.start()
    try:
        yield waits
    finally:
        over.set()
        thread.join()


def timed_import(site: Site, project: str, path: Path, expected: int) -> dict[str, float]:
    [[before]] = site.query("SELECT count(*) FROM annotator_document")
    with waits_for_the_lock(site) as waits:
        run = timed(site, "import_corpus", project, path)
    if site.query("SELECT count(*) FROM annotator_document") != [(before + expected,)]:
        raise RuntimeError(f"{path} did not add {expected} documents")
    return run | {"longest_write_lock_seconds": max(waits)}


def median(runs: list[dict[str, float]]) -> dict[str, float]:
    return {name: round(statistics.median(run[name] for run in runs), 2) for name in runs[0]}


def write_table(path: Path, rows: int) -> Path:
    """Documents of three sentences."""
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "text", "ward"])
        writer.writerows([n, " ".join(document(n, [])["text"][:300].split()), n % 7] for n in range(rows))
    return path


def timed_download(site: Site, client: Client, project: int, expected: int) -> dict[str, float]:
    began, before = time.perf_counter(), site.cpu_seconds()["web"]
    reply = client.request("GET", f"/api/v1/projects/{project}/export/")
    run = {"seconds": time.perf_counter() - began, "processor_seconds": site.cpu_seconds()["web"] - before}
    if reply.status != 200 or len(reply.json()["documents"]) != expected:
        raise RuntimeError(f"the export gave {reply.status}: {reply.body[:500]!r}")
    return run


def measure_download(home: Path, runs: int) -> dict[str, float]:
    """From a site that is running, so without the time that a command takes to start."""
    with Site(home) as site:
        made = study.create(site, annotators=1, drafts_each=DOWNLOADED)
        site.serve()
        with Client(site.port, made["manager"]) as client:
            return median([timed_download(site, client, made["project"], DOWNLOADED) for _ in range(runs)])


def measure(folder: Path, short: int, annotated: int, formats: list[str], runs: int) -> dict[str, Any]:
    folder.mkdir()
    table = write_table(folder / "short.csv", short)
    corpus = write_corpus(folder / "annotated.json", [document(number, ["first"]) for number in range(annotated)])
    with Site(folder / "site") as site:
        # Sets the database up, which happens once in a site's life.
        site.run("import_corpus", "one", write_corpus(folder / "one.json", [document(0, ["first"])]))
        return {
            "short_documents": short,
            "annotated_documents": annotated,
            "export_of_one_document": median([timed(site, "export_corpus", "one") for _ in range(runs)]),
            "import_short": median([timed_import(site, f"short {run}", table, short) for run in range(runs)]),
            "import_annotated": median([timed_import(site, f"full {run}", corpus, annotated) for run in range(runs)]),
            "export": {
                name: median(
                    [
                        timed(site, "export_corpus", "full 0", "--format", name, "-o", folder / "out")
                        for _ in range(runs)
                    ]
                )
                for name in formats
            },
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", type=int, default=10_000, help="documents of three sentences, in a CSV")
    parser.add_argument("--annotated", type=int, default=1_000, help="documents with an annotation of 25 segments")
    parser.add_argument("--scales", type=int, nargs="*", default=[1, 10])
    parser.add_argument("--formats", nargs="*", choices=list(WRITE_FORMATS), default=["json"])
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [
            measure(Path(folder, str(scale)), given.short * scale, given.annotated * scale, given.formats, given.runs)
            for scale in given.scales
        ]
        results.append({"downloaded_documents": DOWNLOADED, **measure_download(Path(folder, "served"), given.runs)})
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
