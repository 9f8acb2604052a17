"""What is noted about a segment and each of its candidate times, to choose among them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from inference.graph.times import Date
from inference.text.times import dates
from inference.text.times.expressions import Kind, TimeExpression
from inference.text.times.normalisation.arithmetic import step_of
from inference.text.times.normalisation.candidates import Candidate, gap_name, telling_expressions, words_apart
from inference.text.times.normalisation.story import Story
from inference.text.times.quantities import CARDINAL, ORDINAL, UNIT, unit_of
from inference.text.times.weights import Features
from inference.text.vocabulary import kind_of

_PLACEHOLDERS = [
    (re.compile(rf"\b(?:{pattern})\b"), placeholder)
    for pattern, placeholder in (
        (r"(?:the|about|approximately|around|nearly|almost) ", ""),
        (dates.MONTH_NAME, "M"),
        ("|".join(dates.WEEKDAYS), "W"),
        (ORDINAL, "O"),
        (rf"{CARDINAL}(?: (?:to|or|–) {CARDINAL})?|\d+|an?", "N"),
        (rf"(?!night|morning|evening|afternoon){UNIT}", "U"),
    )
]
_NEAR_WORDS = 6


def candidate_features(story: Story, index: int, candidates: Sequence[Candidate]) -> list[Features]:
    """Giving no time has no features, so each of the others is weighed against it."""
    scene = _Scene(story, index)
    return [[] if candidate.time is None else scene.features(candidate) for candidate in candidates]


class _Scene:
    """One segment, at its place in the story."""

    def __init__(self, story: Story, index: int) -> None:
        self.story, self.index, self.segment = story, index, story.frame.segments[index]
        self.expressions = telling_expressions(story, index)
        self.side = "central" if index == story.central else "early" if index < story.central else "late"
        last = story.last and story.gap(story.present, story.last.time)
        self.context = [
            f"side {self.side} {index - story.central == 1}",
            f"tense {self.segment.tense.name}",
            f"section {story.frame.sections[index].name}",
            f"kind {self.segment.lead_kind}",
            f"last {_sign(last)} {self.segment.opens_sentence}",
            f"stage {story.stage} {story.frame.has_sections}",
        ]
        self.calendar = f"{self.side == 'central'} {story.date.precision if story.date else 'undated'}"
        self._of_expressions = {expression: self._of_expression(expression) for expression in self.expressions}

    def features(self, candidate: Candidate) -> Features:
        expression, rule = candidate.expression, candidate.rule
        outcome = self._outcome(candidate)
        if expression is None:
            return self._taken_up(candidate, outcome)
        label, shape = _label(expression), _shape(expression)
        (before,), (after,) = self.story.frame.words_before(expression, 1), self.story.frame.words_after(expression, 1)
        wording = [f"shape {shape}", f"before {before}", f"after {after}", f"event {kind_of(expression.event)}"]
        wording += sorted({f"earlier kind {kind}" for kind in self._kinds_before(expression)})
        way = f"{label} {rule}"
        return [
            *self._of_expressions[expression],
            way,
            f"{way} {self.calendar} {type(candidate.time).__name__}",
            *[f"{way}: {feature}" for feature in (*wording, *self.context)],
            *[f"{rule} {ground}" for ground in candidate.grounds],
            *[f"{way} {ground}" for ground in candidate.grounds],
            *[
                f"{way} {ground}: {feature}"
                for ground in candidate.grounds
                for feature in (wording[0], wording[3], *self.context[1:3], self.context[4])
            ],
            *self._of_anchor(candidate, way),
            *outcome,
            *[f"{label} {result}" for result in outcome],
            *[f"{result}: {feature}" for result in outcome[:3] for feature in (*self.context, wording[1])],
            *self._of_clock(candidate, expression),
        ]

    def _outcome(self, candidate: Candidate) -> list[str]:
        """Where the time would put the segment."""
        story, time = self.story, candidate.time or self.story.present
        now = story.now(self.index, candidate.expression)
        from_present, from_main = story.gap(now, time), story.gap(story.main if now == story.present else now, time)
        from_last = story.last and story.gap(story.last.time, time)
        return [
            f"from present {_sign(from_present)}",
            f"from main {_sign(from_main)}",
            f"from last {_sign(from_last)}",
            f"far from present {gap_name(from_present)}",
        ]

    def _of_anchor(self, candidate: Candidate, way: str) -> list[str]:
        """Few stories count days from something that happened years ago."""
        story, anchor, expression = self.story, candidate.anchor, candidate.expression
        if anchor is None or expression is None or expression.kind in (Kind.DATE, Kind.WEEKDAY, Kind.CLOCK):
            return []
        away = story.gap(story.now(self.index, expression), anchor)
        scale = "?" if away is None else min(int(abs(away) / max(abs(expression.days), 1)).bit_length() // 2, 4)
        place = f"anchor {_sign(away)}"
        return [
            f"{place} {scale}",
            f"{place} {scale} {self.side}",
            f"{way} {place}",
            f"{way} {place} {self.side}",
            *[f"{place} {role}" for role in candidate.grounds],
            *[f"{place} {feature}" for feature in self.context],
        ]

    def _taken_up(self, candidate: Candidate, outcome: Sequence[str]) -> Features:
        terms = self.segment.terms
        own = [
            "",
            self.calendar,
            f"{self.calendar} {type(candidate.time).__name__}",
            f"expressions {bool(self.expressions)}",
            outcome[0],
            *self.context,
            *sorted({f"word {term}" for term in terms[:12]}),
            *sorted({f"words {one} {other}" for one, other in pairwise(terms[:13])}),
        ]
        cues = [own[0], own[1], *(feature for feature in own if feature.startswith("word"))]
        return [
            *[f"taken up: {feature}" for feature in own],
            *[f"taken up from {role}: {feature}" for role in candidate.grounds for feature in cues],
        ]

    def _of_expression(self, expression: TimeExpression) -> list[str]:
        """Whether this is the expression that tells when the segment starts."""
        frame, segment = self.story.frame, self.segment
        offset = expression.start - segment.start
        before, after = frame.words_before(expression, 2), frame.words_after(expression, 2)
        earlier = segment.terms[max(offset - _NEAR_WORDS, 0) : offset]
        sentences = frame.analysed.sentence_of[expression.start] - frame.analysed.sentence_of[segment.start]
        rank = self.expressions.index(expression)
        shared = [
            f"rank {min(rank, 2)}",
            f"offset {min(offset // 3, 8).bit_length()}",
            f"sentence {min(sentences, 3)}",
            f"family {'family' in segment.kinds[:offset]}",
            f"label {frame.label_of(expression)} {self.side == 'central'}",
            f"before {before[1]}",
            f"after {after[0]}",
            f"after kind {kind_of(after[0]) or kind_of(after[1])}",
            *sorted({f"earlier kind {kind}" for kind in self._kinds_before(expression)}),
            *self.context,
        ]
        own = [
            f"shape {_shape(expression)}",
            f"unit {unit_of(expression.phrase)}",
            f"two before {' '.join(before)}",
            f"two after {' '.join(after)}",
            *sorted({f"earlier {term}" for term in earlier}),
            *sorted({f"follows {other.kind.name}" for other in self.expressions[:rank]}),
            *sorted({f"precedes {other.kind.name}" for other in self.expressions[rank + 1 :]}),
        ]
        label = _label(expression)
        return ["timed", *shared, *[f"{label}: {feature}" for feature in (*shared, *own)]]

    def _of_clock(self, candidate: Candidate, expression: TimeExpression) -> list[str]:
        """Whether a day and a clock time belong together."""
        others = [one for one in self.expressions if (one.kind == Kind.CLOCK) != (expression.kind == Kind.CLOCK)]
        if not others or not isinstance(candidate.time, Date):
            return []
        apart = min(words_apart(expression, other) for other in others).bit_length()
        form = "day and clock" if candidate.clock else "clock alone" if expression.kind == Kind.CLOCK else "day alone"
        return [form, f"{form} {min(apart, 5)}", f"{form} {expression.kind.name} {self.side == 'central'}"]

    def _kinds_before(self, expression: TimeExpression) -> Sequence[str]:
        offset = expression.start - self.segment.start
        return self.segment.kinds[max(offset - _NEAR_WORDS, 0) : offset]


def _label(expression: TimeExpression) -> str:
    """Its kind and direction."""
    is_offset = expression.kind not in (Kind.WEEKDAY, Kind.CLOCK)
    return expression.kind.name + _sign(step_of(expression).amount) * is_offset


def _shape(expression: TimeExpression) -> str:
    """The phrase without its particulars: "for N U"."""
    shape = expression.phrase.removesuffix(expression.event) if expression.event else expression.phrase
    for pattern, placeholder in _PLACEHOLDERS:
        shape = pattern.sub(placeholder, shape)
    return " ".join(shape.split()[:4])


def _sign(days: float | None) -> str:
    return "?" if days is None else "-" if days < 0 else "+" if days > 0 else "0"
