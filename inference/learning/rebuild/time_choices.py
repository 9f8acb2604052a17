"""Examples for choosing the central event and each segment's time, from labelled times."""

from collections.abc import Callable

from inference.graph.annotation import Annotation
from inference.graph.times import Date, Distance, Time
from inference.learning.estimators.log_linear import Choice
from inference.learning.evaluation.time_measures import is_right
from inference.text.times.normalisation.candidates import Candidate, candidates
from inference.text.times.normalisation.central import central_options
from inference.text.times.normalisation.choosing import tell
from inference.text.times.normalisation.features import candidate_features
from inference.text.times.normalisation.frame import Frame
from inference.text.times.normalisation.story import Story

# Where no candidate has the labelled time, it is best to give none. That says less than a label does.
_UNREACHED_WEIGHT = 0.3


def central_choice(annotation: Annotation) -> Choice:
    options = central_options(Frame(annotation))
    return Choice(options, [index == annotation.central for index in range(len(options))])


def time_choices(annotation: Annotation) -> list[Choice]:
    """Teacher forcing: each segment is seen with the labelled times of those before it."""
    choices = []

    def choose(story: Story, index: int) -> Candidate:
        found, wanted = candidates(story, index), annotation.times[index]
        right = _right_ones(found, wanted)
        features = candidate_features(story, index, found)
        if not any(right):
            choices.append(Choice(features, [one.time is None for one in found], _UNREACHED_WEIGHT))
            return Candidate(wanted)
        choices.append(Choice(features, right))
        return found[right.index(True)]._replace(time=wanted)

    tell(Frame(annotation), annotation.central or 0, choose)
    return choices


def _right_ones(found: list[Candidate], wanted: Time | None) -> list[bool]:
    """Those with the very time, or else those that would be scored as right. A time's own words go first."""
    tests: list[Callable[[Time | None], bool]] = [lambda time: time == wanted]
    if isinstance(wanted, Date | Distance):
        tests.append(lambda time: time is not None and is_right(wanted, time, None, is_same_origin=True))
    for needs_words in (True, False):
        for test in tests:
            if any(right := [test(one.time) and bool(one.expression or not needs_words) for one in found]):
                return right
    return [False] * len(found)
