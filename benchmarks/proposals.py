"""Proposal speed: the first in a process, a warm one for 600 words, a batch on one core and on all, a long text.

python -m benchmarks.proposals CORPUS...
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from inference import Document, load_model, read_documents
from inference.learning.batch import usable_cores, with_proposals

FIRST_PROPOSAL = "import sys, inference; inference.load_model().annotate(sys.stdin.read())"


def texts_of(words: Sequence[str], length: int, count: int) -> list[str]:
    """All different, so that no cache answers for the model."""
    return [" ".join(islice(cycle(words), 101 * index, 101 * index + length)) for index in range(count)]


def seconds_to_annotate(text: str) -> float:
    started = time.perf_counter()
    load_model().annotate(text)
    return time.perf_counter() - started


def documents_per_second(texts: Sequence[str], workers: int) -> float:
    documents = [Document(str(index), text) for index, text in enumerate(texts)]
    started = time.perf_counter()
    finished = list(with_proposals(load_model(), documents, workers=workers))
    return round(len(finished) / (time.perf_counter() - started), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    words = [word for document in read_documents(parser.parse_args().corpus) for word in document.text.split()]
    texts = texts_of(words, 600, 200)
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_PROPOSAL], input=texts[0].encode(), check=True)
    first = time.perf_counter() - started
    warm = [1000 * seconds_to_annotate(text) for text in texts[-51:]][1:]
    results = {
        "fresh_process_to_first_proposal_s": round(first, 2),
        "warm_600_words_ms": {"median": round(median(warm), 1), "p95": round(quantiles(warm, n=20)[-1], 1)},
        "cores": usable_cores(),
        "documents_per_s": {
            "100_on_one_core": documents_per_second(texts[:100], 1),
            "200_on_all_cores": documents_per_second(texts, usable_cores()),
        },
        "20000_words_s": round(seconds_to_annotate(texts_of(words, 20_000, 1)[0]), 1),
        "peak_memory_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
