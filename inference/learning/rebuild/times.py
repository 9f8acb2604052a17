"""Training the time model: the weights in inference/data/times.json."""

from collections.abc import Iterable

from inference.corpus import Document
from inference.errors import InputError
from inference.learning.estimators.log_linear import fit_choices
from inference.learning.rebuild.time_choices import central_choice, time_choices
from inference.learning.rebuild.time_senses import inferred_senses, written_senses
from inference.text.times.weights import TimeModel

_SENSE_PENALTY, _CENTRAL_PENALTY, _TIME_PENALTY = 0.5, 2, 2


def train_time_model(documents: Iterable[Document]) -> TimeModel:
    """Learn from each document's first annotation, if it has a central event. Without one, no time means nothing."""
    firsts = (document.labellings[0].annotation for document in documents if document.labellings)
    annotations = [annotation for annotation in firsts if annotation.central is not None]
    if not annotations:
        raise InputError("no document has an annotation with a central event, so there are no times to learn from")
    inferred = (choice for annotation in annotations for choice in inferred_senses(annotation))
    return TimeModel(
        fit_choices([*inferred, *written_senses()], _SENSE_PENALTY),
        fit_choices(list(map(central_choice, annotations)), _CENTRAL_PENALTY),
        fit_choices([choice for annotation in annotations for choice in time_choices(annotation)], _TIME_PENALTY),
    )
