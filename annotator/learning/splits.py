"""The train/test split: which finished documents a model may learn from, and which are held out to score it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max

from annotator.corpus import finished_work
from annotator.models import Project, Split
from inference import corpus

TRAINED_PER_HELD_OUT = 3
# These bound a job's time and memory, however large the project grows.
MOST_HELD_OUT = 200
MOST_DOCUMENTS = 2_000


class TrainTestSplit(NamedTuple):
    training: list[corpus.Document]
    held_out: list[corpus.Document]
    # How many of the training texts a model from outside the project knows, so that they could never be held out.
    known: int = 0


def split(project: Project, *, seen: Collection[str], foreign: Collection[str] = ()) -> TrainTestSplit:
    """Divide the finished documents. A text stays in the same split, so no version is scored on what it trained on.

    `seen` has the fingerprints of texts that a model knows already; there is no use in holding those out. `foreign`
    has those of them that it did not learn in this project.
    """
    from inference.learning.examples import text_fingerprint

    documents = [(text_fingerprint(document.text), document) for document in _finished_documents(project)]
    is_held_out = _assign(project, {fingerprint for fingerprint, _ in documents}, seen)
    return TrainTestSplit(
        [document for fingerprint, document in documents if not is_held_out[fingerprint]],
        [document for fingerprint, document in documents if is_held_out[fingerprint]],
        sum(fingerprint in foreign and not is_held_out[fingerprint] for fingerprint, _ in documents),
    )


@transaction.atomic
def _assign(project: Project, fingerprints: Iterable[str], seen: Collection[str]) -> dict[str, bool]:
    project.lock()
    is_held_out = dict(Split.objects.filter(project=project).values_list("fingerprint", "held_out"))
    present = [is_held_out[fingerprint] for fingerprint in fingerprints if fingerprint in is_held_out]
    held, trained = present.count(True), present.count(False)
    # Hashes sort in an order that owes nothing to the texts' source or difficulty.
    new = sorted(set(fingerprints) - set(is_held_out))
    for fingerprint in new:
        is_due = held * TRAINED_PER_HELD_OUT < trained and held < MOST_HELD_OUT
        is_held_out[fingerprint] = hold = is_due and fingerprint not in seen
        held, trained = held + hold, trained + (not hold)
    Split.objects.bulk_create(Split(project=project, fingerprint=each, held_out=is_held_out[each]) for each in new)
    return is_held_out


def _finished_documents(project: Project) -> list[corpus.Document]:
    finished = project.annotations.finished().values("document").annotate(last=Max("updated"))
    ids = finished.order_by("-last", "-document").values_list("document", flat=True)[:MOST_DOCUMENTS]
    return list(finished_work.values(sorted(ids)))
