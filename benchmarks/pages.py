"""How long each page takes, on the real server, in a project with very many documents."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.site.client import Client
from benchmarks.site.documents import document, write_corpus
from benchmarks.site.server import Site

FILE_SIZE = 10_000
SIGN_IN = """
from django.test import Client
from annotator.models import User
client = Client()
client.force_login(User.objects.create_superuser("manager"))
print(client.cookies["tdag_session"].value)
"""


def fill(site: Site, folder: Path, documents: int, annotated: int) -> None:
    for first in range(0, documents, FILE_SIZE):
        numbers = range(first, min(first + FILE_SIZE, documents))
        batch = [document(number, ["kim", "lee"] if number < annotated else []) for number in numbers]
        site.run("import_corpus", "Large", write_corpus(folder / "corpus.json", batch))


def paths(documents: int, annotation: int) -> list[str]:
    filters = ["", f"?page={documents // 50}", "?show=available", "?show=to-adjudicate", "?annotator=kim"]
    searches = ["?search=fever", f"?search=record-{documents - 1}"]
    tabs = ["guidelines", "agreement", "members", "models", "import", "export", "jobs", "settings", "settings/delete"]
    return [
        "/",
        "/projects/1/",
        *(f"/projects/1/documents/{query}" for query in filters + searches),
        *(f"/projects/1/{tab}/" for tab in tabs),
        "/documents/1/",
        "/documents/1/compare/",
        f"/annotations/{annotation}/",
        "/admin/annotator/document/",
        "/admin/annotator/annotation/",
        "/api/v1/projects/1/documents/",
    ]


def milliseconds(client: Client, method: str, path: str) -> dict[str, int]:
    times = []
    for _ in range(6):
        began = time.perf_counter()
        if (status := client.request(method, path).status) != 200:
            raise RuntimeError(f"{path} gave {status}")
        times.append((time.perf_counter() - began) * 1000)
    return {"first": round(times[0]), "median": round(statistics.median(times[1:]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000, help="each of 2,500 characters")
    parser.add_argument("--annotated", type=int, default=1_000, help="how many of them have two annotations")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch) / "home") as site:
        fill(site, Path(scratch), options.documents, options.annotated)
        session = site.run("shell", "--no-imports", "-c", SIGN_IN).stdout.strip()
        site.serve()
        with Client(site.port, session) as client:
            for job in client.api("GET", "projects/1/jobs/")["results"]:  # The import leaves kappas to be counted.
                client.wait_for_job(job["id"])
            annotation = client.api("POST", "projects/1/next/")["annotation"]["id"]
            pages = {path: milliseconds(client, "GET", path) for path in paths(options.documents, annotation)}
    print(json.dumps(vars(options) | {"milliseconds": pages}, indent=2))


if __name__ == "__main__":
    main()
