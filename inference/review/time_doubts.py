"""What a proposer is least sure of among a draft's times, as questions. They come after those on cuts and order."""

from collections.abc import Iterator
from dataclasses import replace

from inference.agreement.times import Match, central_start, match
from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.draft import Draft
from inference.graph.pins import Pins
from inference.graph.questions import Choice, Question, Topic
from inference.graph.time_wording import describe
from inference.graph.times import Date, Time
from inference.proposing.proposer import Proposer
from inference.proposing.times import SURE, ProposedTimes
from inference.review.wording import quoted

# Below this confidence, a proposer's own time is asked about.
DOUBTFUL = 0.7


def time_doubts(
    proposer: Proposer,
    draft: Draft,
    *,
    only_objections: bool = False,
    written: Date | None = None,
    day_first: bool = False,
) -> Iterator[Question]:
    """The times that it doubts, and those that it would now give otherwise, as after a cut or a corrected date.

    A second opinion is asked `only_objections`: where it is sure of something else.
    """
    current, pins = draft.annotation, draft.stated_times()
    proposed = proposer.propose_times(replace(draft, pins=pins), written=written, day_first=day_first)
    if proposed.central is not None and pins.central is None and _doubts_central(current, proposed, only_objections):
        yield _central_question(current, proposed.central)
    if proposed.central != current.central:
        if current.central is None:
            return
        centred = replace(draft, pins=pins | Pins(central=central_start(current)))
        proposed = proposer.propose_times(centred, written=written, day_first=day_first)
    stated, origin = {current.index_at(pin.start) for pin in pins.times}, central_date(current)
    for index, (time, own, confidence) in enumerate(
        zip(current.times, proposed.times, proposed.confidences, strict=True)
    ):
        objects = own is not None and match(time, own, origin) in (Match.DIFFERENT, Match.ONE_ONLY)
        doubts = time is not None and (own is None or confidence < DOUBTFUL)
        if index not in stated and ((objects and confidence >= SURE) if only_objections else (objects or doubts)):
            yield _time_question(current, index, own if objects else None, -1 if objects else -1 - confidence)


def _doubts_central(current: Annotation, proposed: ProposedTimes, only_objections: bool) -> bool:
    if current.central is None:
        return True
    if proposed.central != current.central:
        return not only_objections or proposed.central_confidence >= SURE
    return not only_objections and proposed.central_confidence < DOUBTFUL


def _central_question(current: Annotation, proposed: int) -> Question:
    offered = [index for index in dict.fromkeys([current.central, proposed]) if index is not None]
    starts = tuple(current.segments[index].start for index in offered)
    choices = tuple(
        Choice(str(key), quoted(current, index), {"type": "central", "segment": start}, index == current.central)
        for key, (index, start) in enumerate(zip(offered, starts, strict=True), 1)
    )
    return Question("Which segment is the central event?", choices, 0, segments=starts, topic=Topic.CENTRAL)


def _time_question(current: Annotation, index: int, other: Time | None, weight: float) -> Question:
    start, own = current.segments[index].start, current.times[index]
    keyed = [*zip("12", filter(None, [own, other]), strict=False), ("n", None)]
    choices = tuple(
        Choice(
            key,
            describe(time) if time else "No time",
            {"type": "time", "segment": start, "time": time and str(time)},
            time == own,
        )
        for key, time in keyed
    )
    return Question(f"When does {index + 1} start?", choices, weight, segments=(start,), topic=Topic.TIME)
