"""Giving each segment its likeliest time, in reading order, so that later segments can count from it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from inference.graph.times import Date, Distance, Time
from inference.text.times.normalisation.candidates import Candidate, candidates
from inference.text.times.normalisation.central import central_options
from inference.text.times.normalisation.features import candidate_features
from inference.text.times.normalisation.frame import Frame
from inference.text.times.normalisation.story import Story, Told
from inference.text.times.weights import TimeModel, probabilities

# A time is given if it is at least this likely, and at least this share as likely as none.
LEAST_CHANCE, LEAST_SHARE = 0.2, 0.35

# Picks the time of one segment, given the story so far.
Chooser = Callable[[Story, int], Candidate]


class Normalised(NamedTuple):
    """For each segment a time or None, and the central event, each with its probability."""

    times: list[Time | None]
    central: int
    chances: list[float]
    central_chance: float


def normalise(frame: Frame, model: TimeModel, central: int | None, stated: Mapping[int, Time | None]) -> Normalised:
    """`central`, if given, and the `stated` times are taken as they are, and the others are counted from them."""
    central_chance = 1.0
    if central is None:
        of_segments = probabilities(model.central, central_options(frame))
        # What is some way from the central event cannot be it.
        apart = {index for index, time in stated.items() if isinstance(time, Distance) and time.amount}
        central = max(range(len(of_segments)), key=lambda index: (index not in apart, of_segments[index]))
        central_chance = of_segments[central]
    chances = [1.0] * len(frame.segments)
    surest: dict[Time | None, float] = {None: 1}

    def choose(story: Story, index: int) -> Candidate:
        found = candidates(story, index)
        if index in stated:
            return next((one for one in found if one.time == stated[index]), Candidate(stated[index]))
        best, chances[index] = _likeliest(found, probabilities(model.times, candidate_features(story, index, found)))
        # A time is no surer than the one that it is counted from.
        if best.time and best.anchor != story.present:
            chances[index] = min(chances[index], surest.get(best.anchor, 1))
        surest[best.time] = max(chances[index], surest.get(best.time, 0))
        if index == central and best.time is None and not frame.tells_of_a_stay:
            return Candidate(frame.written)
        return best

    return Normalised(tell(frame, central, choose), central, chances, central_chance)


def tell(frame: Frame, central: int, choose: Chooser) -> list[Time | None]:
    """The central event comes first, since all else may count from it. Only the dates before it can help there."""
    opening = Story(frame, central, None)
    for index in range(central):
        date = frame.first_date(index)
        opening.advance(Told(index, date) if date else None)
    own = choose(opening, central)
    story = Story(frame, central, own.time if isinstance(own.time, Date) else None)
    times = []
    for index in range(len(frame.segments)):
        chosen = own if index == central else choose(story, index)
        expression = chosen.clock or chosen.expression
        story.advance(Told(index, chosen.time, expression, chosen.anchor) if chosen.time else None)
        times.append(chosen.time)
    return times


def _likeliest(found: list[Candidate], chances: list[float]) -> tuple[Candidate, float]:
    """Candidates that come to the same time pool their chances."""
    pooled: dict[Time | None, float] = defaultdict(float)
    for candidate, chance in zip(found, chances, strict=True):
        pooled[candidate.time] += chance
    of_none = pooled.pop(None)
    best = max(range(1, len(found)), key=lambda one: (pooled[found[one].time], chances[one]), default=0)
    chance = pooled[found[best].time]
    return (found[best], chance) if chance >= max(LEAST_CHANCE, LEAST_SHARE * of_none) else (found[0], of_none)
