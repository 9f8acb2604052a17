"""The differences over times that an adjudicator has still to settle. A pin on a time marks it as settled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from inference.agreement.differences import in_words
from inference.agreement.times import Match, central_start, match, times_over, with_agreed_times
from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.draft import Draft
from inference.graph.pins import Pins, TimePin
from inference.graph.questions import Choice, Question, Topic
from inference.graph.time_edits import recentre
from inference.graph.time_wording import describe
from inference.graph.times import Date, Time
from inference.review.adjudication import ANSWER_KEYS, KEEP_KEY
from inference.review.wording import quoted

# Lighter than any question on cuts or order. Distances count from the central event and its date, so those go first.
_CENTRAL_WEIGHT, _CENTRAL_DATE_WEIGHT, _TIME_WEIGHT = 0.9, 0.8, 0.5


def time_differences(draft: Draft, annotations: Mapping[str, Annotation]) -> Iterator[Question]:
    """`annotations` are by annotator."""
    timed = {name: annotation for name, annotation in annotations.items() if annotation.has_times}
    if draft.pins.central is None:
        yield from _central_question(draft.annotation, timed)
    current, origin = draft.annotation, central_date(draft.annotation)
    views = {name: times_over(current, annotation) for name, annotation in timed.items()}
    settled = {pin.start for pin in draft.pins.times}
    for index, drawn in times_over(current, current).items():
        given = {name: view[index] for name, view in views.items() if index in view}
        objected = any(match(drawn, time, origin) != Match.SAME for time in given.values())
        if objected and current.segments[index].start not in settled:
            yield _time_question(current, index, drawn, _alike(given, origin))


def with_time_answers(draft: Draft, annotations: Sequence[Annotation], earlier: Draft | None = None) -> Draft:
    """`draft` with the times that all agree on, and the answers of `earlier` on those that are still in dispute."""
    agreed = with_agreed_times(draft.annotation, annotations)
    if earlier is None or not (earlier.pins.times or earlier.pins.central is not None):
        return replace(draft, annotation=agreed)
    disputes = time_differences(Draft(agreed), {str(number): one for number, one in enumerate(annotations)})
    asked = {(question.topic, question.segments[0]) for question in disputes}
    if earlier.pins.central is not None and any(topic == Topic.CENTRAL for topic, _ in asked):
        agreed = recentre(agreed, agreed.index_at(earlier.pins.central))
    stated = {pin.start for pin in earlier.pins.times if (Topic.TIME, pin.start) in asked}
    answers = {
        index: time
        for index, time in times_over(agreed, earlier.annotation).items()
        if agreed.segments[index].start in stated
    }
    answered = agreed.with_times(dict(enumerate(agreed.times)) | answers, agreed.central)
    pins = Pins(times=frozenset(TimePin.of(answered, index) for index in answers), central=earlier.pins.central)
    return replace(draft, annotation=answered, pins=(draft.pins | pins).true_of(answered))


def _central_question(current: Annotation, annotations: Mapping[str, Annotation]) -> Iterator[Question]:
    chosen: dict[int, list[str]] = defaultdict(list)
    for name, annotation in annotations.items():
        if (start := central_start(annotation)) is not None:
            chosen[current.index_at(start)].append(name)
    if not chosen.keys() - {current.central}:
        return

    def choice(key: str, source: str, index: int) -> Choice:
        operation = {"type": "central", "segment": current.segments[index].start}
        return Choice(key, f"{source}: {quoted(current, index)}", operation, index == current.central)

    ranked = sorted(chosen, key=lambda index: -len(chosen[index]))
    choices = [
        choice(key, f"As {in_words(chosen[index])}", index) for key, index in zip(ANSWER_KEYS, ranked, strict=False)
    ]
    if current.central is not None and current.central not in chosen:
        choices.append(choice(KEEP_KEY, "Leave it", current.central))
    starts = tuple(current.segments[index].start for index in ranked)
    yield Question(
        "Which segment is the central event?", tuple(choices), _CENTRAL_WEIGHT, segments=starts, topic=Topic.CENTRAL
    )


def _alike(given: Mapping[str, Time | None], origin: Date | None) -> dict[Time | None, list[str]]:
    """The annotators behind each answer, the most common first."""
    answers: dict[Time | None, list[str]] = defaultdict(list)
    for name, time in given.items():
        answers[next((known for known in answers if match(known, time, origin) == Match.SAME), time)].append(name)
    return dict(sorted(answers.items(), key=lambda answer: -len(answer[1])))


def _time_question(
    current: Annotation, index: int, drawn: Time | None, answers: Mapping[Time | None, list[str]]
) -> Question:
    start, origin = current.segments[index].start, central_date(current)

    def choice(key: str, source: str, time: Time | None) -> Choice:
        operation = {"type": "time", "segment": start, "time": time and str(time)}
        label = f"{source}: {describe(time) if time else 'no time'}"
        return Choice(key, label, operation, match(drawn, time, origin) == Match.SAME)

    numbered = zip(ANSWER_KEYS, answers.items(), strict=False)
    choices = [choice(key, f"As {in_words(names)}", time) for key, (time, names) in numbered]
    if not any(one.current for one in choices):
        choices.append(choice(KEEP_KEY, "Leave it", drawn))
    weight = _CENTRAL_DATE_WEIGHT if index == current.central else _TIME_WEIGHT
    return Question(f"When does {index + 1} start?", tuple(choices), weight, segments=(start,), topic=Topic.TIME)
