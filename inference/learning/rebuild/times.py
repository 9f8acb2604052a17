"""Training the time model: the weights in inference/data/times.json."""

from collections.abc import Iterable, Sequence

from inference.corpus import Document
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.learning.estimators.log_linear import fit_choices
from inference.learning.rebuild.time_choices import central_choice, time_choices
from inference.learning.rebuild.time_senses import inferred_senses, written_senses
from inference.text.times.weights import TimeModel, Weights, default_time_model

_SENSE_PENALTY, _CENTRAL_PENALTY, _TIME_PENALTY = 0.5, 2, 3


def rebuild_time_model(documents: Iterable[Document]) -> None:
    """The senses are put in place first, since the rest is learned from the expressions that they find."""
    annotations = timed_annotations(documents)
    senses = train_senses(annotations)
    _install(default_time_model()._replace(senses=senses))
    _install(TimeModel(senses, *train_normalisation(annotations)))


def timed_annotations(documents: Iterable[Document]) -> list[Annotation]:
    """Each document's first annotation, if it has a central event. Without one, a missing time means nothing."""
    firsts = (document.labellings[0].annotation for document in documents if document.labellings)
    if annotations := [annotation for annotation in firsts if annotation.central is not None]:
        return annotations
    raise InputError("no document has an annotation with a central event, so there are no times to learn from")


def train_senses(annotations: Sequence[Annotation]) -> Weights:
    inferred = (choice for annotation in annotations for choice in inferred_senses(annotation))
    return fit_choices([*inferred, *written_senses()], _SENSE_PENALTY)


def train_normalisation(annotations: Sequence[Annotation]) -> tuple[Weights, Weights]:
    """The weights that choose the central event, and those that choose each segment's time."""
    return (
        fit_choices(list(map(central_choice, annotations)), _CENTRAL_PENALTY),
        fit_choices([choice for annotation in annotations for choice in time_choices(annotation)], _TIME_PENALTY),
    )


def _install(model: TimeModel) -> None:
    model.save()
    default_time_model.cache_clear()
