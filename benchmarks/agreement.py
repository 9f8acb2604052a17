"""How long the `agreement` command takes, from its start, on 1,000 doubly annotated documents.

They are copies of the given corpus's doubly annotated ones. Documents annotated on the site have their candidates;
ones imported without any get them during the first report, so that is timed apart.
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
from inference import Annotation, read_documents, write_corpus


def timed_report(site: Site) -> tuple[float, dict]:
    began = time.perf_counter()
    output = site.run("agreement", "Study", "--json").stdout
    return time.perf_counter() - began, json.loads(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--documents", type=int, default=1_000)
    arguments = parser.parse_args()
    shared = [document for document in read_documents(arguments.corpus) if len(document.labellings) > 1]
    if not shared:
        parser.error("no document has two annotations")
    # A tail of its own makes each copy a new text, which no cache has seen.
    copies = [
        replace(
            document,
            id=f"copy-{number}",
            text=(text := document.text + f"{number:b}".replace("0", " ").replace("1", "\n")),
            labellings=tuple(
                replace(one, annotation=Annotation(text, one.annotation.segments, one.annotation.edges))
                for one in document.labellings[:2]
            ),
            candidates=None,
        )
        for number, document in zip(range(arguments.documents), cycle(shared))
    ]
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "site")) as site:
        with Path(folder, "corpus.json").open("wb") as stream:
            write_corpus(copies, stream)
        site.run("import_corpus", "Study", Path(folder, "corpus.json"))
        first, report = timed_report(site)
        seconds = median(timed_report(site)[0] for _ in range(3))
    pair = report["pairs"][0]
    result = {
        "documents": len(pair["by_document"]),
        "clause_pairs": pair["clause"]["items"],
        "seconds": round(seconds, 2),
        "first_seconds_with_finding_candidates": round(first, 2),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
