from pathlib import Path

import pytest

from inference import InputError, read_documents
from inference.learning.evaluation.time_measures import time_counts
from inference.learning.rebuild.times import timed_annotations, train_normalisation, train_senses
from inference.text.analysis import analyse
from inference.text.times.expressions import find_expressions
from inference.text.times.normalisation.choosing import normalise
from inference.text.times.normalisation.frame import Frame
from inference.text.times.weights import TimeModel

TRAINING = Path(__file__).parents[3] / "fixtures" / "training"


def recall(model, annotations):
    proposals = (normalise(Frame(annotation), model, None, {}) for annotation in annotations)
    timed = (
        one.with_times(proposal.times, proposal.central) for one, proposal in zip(annotations, proposals, strict=True)
    )
    wanted, _, right, *_ = sum(map(time_counts, annotations, timed))
    return right / wanted


def test_a_time_model_learns_what_holds_for_other_documents():
    annotations = timed_annotations(read_documents([TRAINING / "ehr.json"]))
    learnt_from, others = annotations[:20], annotations[20:30]
    model, untrained = TimeModel(train_senses(learnt_from), *train_normalisation(learnt_from)), TimeModel({}, {}, {})
    assert recall(model, others) > max(0.65, recall(untrained, others) + 0.15)
    text = analyse("She had a stroke in 2012. Platelets were 2013.")
    assert [[one.phrase for one in find_expressions(text, own)] for own in (model, untrained)] == [["2012"], []]


def test_documents_without_a_central_event_teach_no_times():
    with pytest.raises(InputError, match="no times to learn from"):
        timed_annotations(read_documents([TRAINING / "narratives.json"]))
