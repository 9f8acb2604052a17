"""Finding and storing the candidate boundaries of many documents at once."""

import multiprocessing
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from django.db import transaction

from annotator.corpus import progress
from annotator.models import Document

# About as much text as is read in the time that a worker takes to start.
CHARACTERS_PER_WORKER = 200_000


def store_missing(documents: Sequence[Document], *, all_cores: bool = False) -> None:
    """Find them first, once for each text, and then keep them in one short write."""
    by_text = defaultdict(list)
    for document in documents:
        if document.candidates is None:
            by_text[document.text].append(document)
    if not by_text:
        return
    found = _find(list(by_text), all_cores)
    with transaction.atomic():
        progress.lock(Document.objects.filter(pk__in=[document.pk for document in documents]))
        for copies, offsets in zip(by_text.values(), found, strict=True):
            for document in copies:
                document.candidates = list(offsets)
            ids = [document.pk for document in copies]
            Document.objects.filter(pk__in=ids, candidates__isnull=True).update(candidates=list(offsets))


def _find(texts: list[str], all_cores: bool) -> list[tuple[int, ...]]:
    from inference.text.clauses import find_candidates

    workers = min(sum(map(len, texts)) // CHARACTERS_PER_WORKER, len(texts)) if all_cores else 1
    if workers > 1:
        from inference.learning.batch import usable_cores

        workers = min(workers, usable_cores())
    if workers < 2:
        return list(map(find_candidates, texts))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(find_candidates, texts, chunksize=4))
