"""Load the models before the first request, so that no annotator waits for that."""

from contextlib import suppress

from django.db import DatabaseError, connections
from django.db.models import F

from annotator.learning import model_files
from annotator.models import TrainedModel
from inference.errors import InputError

SAMPLE = "She fell on 3 March 2014, after she had fainted. Two days later she went home. As a child she had asthma."
MOST_VERSIONS = 4


def load_models() -> None:
    """The default model and the newest versions in use. This starts no thread, so the process may fork afterwards."""
    import inference.decoding
    import inference.review.answers
    import inference.review.doubts
    import inference.text.clauses  # noqa: F401

    with suppress(DatabaseError):
        in_use = TrainedModel.objects.filter(project__active_model=F("pk")).order_by("-pk")[:MOST_VERSIONS]
        for version in (None, *in_use):
            with suppress(InputError):  # The project's pages say what is wrong with its model.
                model_files.load(version)
    connections.close_all()


def import_for_threads() -> None:
    """What a worker's threads share. Two that enter one package at different modules can leave it half imported."""
    import networkx  # noqa: F401
    import scipy.optimize
    import scipy.sparse.csgraph  # noqa: F401

    import inference.chat.proposer
    import inference.formats
    import inference.learning.evaluation.scoring
    import inference.learning.model  # noqa: F401


def propose_once() -> None:
    """Whatever a model loads only when it is first used. That may start threads, so do it after the fork."""
    with suppress(InputError):
        model_files.load(None).propose(SAMPLE)
