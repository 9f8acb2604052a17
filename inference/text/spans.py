"""A clause, a sentence or a segment, described by what bears on its time."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from inference.text.analysis import AnalysedText
from inference.text.caching import for_recent_texts
from inference.text.tense import Tense, main_tense, verb_tenses
from inference.text.times.expressions import TimeExpression, find_expressions
from inference.text.vocabulary import kind_of


class TextSpan(NamedTuple):
    """`terms`, `tags`, `kinds` and `tenses` have one item per token."""

    start: int
    terms: Sequence[str]
    tags: Sequence[str]
    kinds: Sequence[str]
    tenses: Sequence[Tense | None]
    tense: Tense
    expressions: Sequence[TimeExpression]
    opens_sentence: bool

    @property
    def is_perfect(self) -> bool:
        return self.tense <= Tense.PERFECT_PARTICIPLE

    @property
    def verbs(self) -> list[str]:
        return [term for term, tag in zip(self.terms, self.tags, strict=True) if tag[0] == "V"]

    @property
    def stems(self) -> list[str]:
        """The first letters of each noun, verb and adjective."""
        return [term[:6] for term, tag in zip(self.terms, self.tags, strict=True) if tag[0] in "NVJ"]

    @property
    def lead_kind(self) -> str:
        """The first kind of word that names a stage of the story."""
        return next((kind for kind in self.kinds if kind and kind not in ("addition", "cause", "sequence")), "")

    @property
    def expression_labels(self) -> list[str]:
        return [f"{expression.kind.name}{'-' * (expression.days < 0)}" for expression in self.expressions]


def text_spans(analysed: AnalysedText, ranges: Iterable[tuple[int, int]]) -> list[TextSpan]:
    kinds, tenses, expressions, expression_starts = _marks(analysed)
    return [
        TextSpan(
            start,
            analysed.terms[start:end],
            analysed.tags[start:end],
            kinds[start:end],
            tenses[start:end],
            main_tense(tenses[start:end]),
            expressions[bisect_left(expression_starts, start) : bisect_left(expression_starts, end)],
            analysed.sentences[analysed.sentence_of[start]][0] == start,
        )
        for start, end in ranges
    ]


@for_recent_texts
def _marks(analysed: AnalysedText) -> tuple[list[str], list[Tense | None], Sequence[TimeExpression], list[int]]:
    expressions = find_expressions(analysed)
    return (
        list(map(kind_of, analysed.terms)),
        verb_tenses(analysed),
        expressions,
        [expression.start for expression in expressions],
    )
