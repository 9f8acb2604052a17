"""How many reference boundaries the clause finder offers, and at what cost, as written and hard-wrapped.

python -m benchmarks.candidates CORPUS...
"""

import argparse
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from inference import Document, read_documents
from inference.learning.evaluation.measures import boundary_counts, percent
from inference.text.analysis import analyse
from inference.text.clauses import find_candidates


def hard_wrapped(text: str) -> str:
    """Lines of at most 72 characters. A line break takes the place of a space, so offsets stay."""
    return re.sub(r"(?m)^.{73,}$", lambda line: re.sub(r"(.{1,72})(?: |$)", r"\1\n", line[0])[: len(line[0])], text)


def measure(documents: Sequence[Document], layout: Callable[[str], str]) -> dict[str, float | None]:
    counts = [
        boundary_counts(document.labellings[0].annotation.cuts, find_candidates(layout(document.text)))
        for document in documents
    ]
    found, offered, wanted = np.sum(counts, axis=0).tolist()
    sentences = sum(len(analyse(document.text).sentences) for document in documents)
    return {"recall": percent(found, wanted), "per_sentence": round(offered / sentences, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    corpora = {path.stem: read_documents([path]) for path in parser.parse_args().corpus}
    results = {
        name: {"as_written": measure(documents, str), "hard_wrapped": measure(documents, hard_wrapped)}
        for name, documents in corpora.items()
    }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
