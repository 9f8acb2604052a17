"""How long the `agreement` command takes, from its start, on 1,000 doubly annotated documents.

They are copies of the given corpus's doubly annotated ones, each with a text of its own. `seconds` counts them all,
with their candidates stored, as for documents annotated on the site. Documents imported without candidates get them
during the first report. A repeated report reads the counts that were kept.
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.site.server import Site
from inference import Annotation, Document, read_documents, write_corpus


def copy_of(document: Document, number: int) -> Document:
    """A tail of white space makes it a new text, whose clauses must be found anew."""
    text = document.text + f"{number:b}".replace("0", " ").replace("1", "\n")
    labellings = tuple(
        replace(one, annotation=Annotation(text, one.annotation.segments, one.annotation.edges))
        for one in document.labellings[:2]
    )
    return replace(document, id=f"copy-{number}", text=text, labellings=labellings, candidates=None)


def timed_report(site: Site, project: str) -> tuple[float, dict]:
    began = time.perf_counter()
    output = site.run("agreement", project, "--json").stdout
    return time.perf_counter() - began, json.loads(output)["pairs"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--documents", type=int, default=1_000)
    arguments = parser.parse_args()
    shared = [document for document in read_documents(arguments.corpus) if len(document.labellings) > 1]
    if not shared:
        parser.error("no document has two annotations")
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "site")) as site:
        bare, with_candidates = Path(folder, "bare.json"), Path(folder, "with-candidates.json")
        with bare.open("wb") as stream:
            write_corpus(map(copy_of, cycle(shared), range(arguments.documents)), stream)
        site.run("import_corpus", "Bare", bare)
        first, pair = timed_report(site, "Bare")
        repeated = [timed_report(site, "Bare") for _ in range(3)]
        site.run("export_corpus", "Bare", "-o", with_candidates)
        counted = []
        for project in ("One", "Two", "Three"):
            site.run("import_corpus", project, with_candidates)
            counted.append(timed_report(site, project))
    if any(other != pair for _, other in counted + repeated):
        raise RuntimeError("the reports differ")
    result = {
        "documents": len(pair["by_document"]),
        "clause_pairs": pair["clause"]["items"],
        "seconds": round(median(seconds for seconds, _ in counted), 2),
        "first_seconds_with_finding_candidates": round(first, 2),
        "repeated_seconds": round(median(seconds for seconds, _ in repeated), 2),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
