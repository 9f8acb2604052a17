"""A text analysed once: its tokens, sentences and tags, which every later step shares."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from inference.text.caching import for_recent_texts
from inference.text.sentences import line_breaks, sentence_starts
from inference.text.tags import default_tagger
from inference.text.tokens import plain, token_spans

# The tagger knows over half the words of even the tersest note, and under two fifths of a text in another language.
_ENGLISH_SHARE = 0.45
_NO_DIGITS = str.maketrans("", "", "0123456789")


@dataclass(frozen=True, eq=False)
class AnalysedText:
    """Parallel lists, one item per token. `sentences` are ranges of token indices, end exclusive."""

    text: str
    spans: list[tuple[int, int]]
    words: list[str]
    breaks: list[int]
    sentences: list[tuple[int, int]]

    @cached_property
    def tags(self) -> list[str]:
        tagger = default_tagger()
        return [tag for start, end in self.sentences for tag in tagger.tag(self.words[start:end])]

    @cached_property
    def terms(self) -> list[str]:
        return list(map(term_of, self.words))

    @cached_property
    def sentence_of(self) -> list[int]:
        return [index for index, (start, end) in enumerate(self.sentences) for _ in range(start, end)]

    @cached_property
    def paragraph_starts(self) -> set[int]:
        """Tokens after a blank line; or after any line break, unless lines are wrapped or each holds one sentence."""
        starts = {start for start, _ in self.sentences[1:]}
        lines = {index for index, kind in enumerate(self.breaks) if kind and index}
        if len(lines - starts) > len(lines) / 3 or len(lines) > 0.6 * len(starts):
            return {index for index in lines if self.breaks[index] == 2}
        return lines

    @cached_property
    def is_english(self) -> bool:
        words = [term for term in self.terms if term.isalpha()]
        return sum(map(default_tagger().knows, words)) >= _ENGLISH_SHARE * len(words)

    def token_at(self, offset: int) -> int:
        """The token that holds `offset`, or else the next one; the last, for an offset beyond them all."""
        return min(bisect_left(self.spans, offset + 1, key=lambda span: span[1]), len(self.spans) - 1)

    def pieces(self, cuts: Iterable[int]) -> list[tuple[int, int]]:
        """The token ranges into which sorted offsets cut the text: one more than the offsets, and none empty."""
        bounds = [0, *map(self.token_at, cuts), len(self.spans)]
        return [(start, max(end, start + 1)) for start, end in pairwise(bounds)]


@for_recent_texts
def analyse(text: str) -> AnalysedText:
    spans = token_spans(text)
    straight = plain(text)
    words = [straight[start:end] for start, end in spans]
    breaks = line_breaks(text, spans)
    return AnalysedText(
        text, spans, words, breaks, list(pairwise([*sentence_starts(words, spans, breaks), len(words)]))
    )


def term_of(word: str) -> str:
    """A word in lower case, or a number's kind.

    >>> [term_of(word) for word in ("Fever", "38.5", "40-year-old", "06:30", "2004")]
    ['fever', '0', '0-year-old', '0:', '<year>']
    """
    if not word[0].isdigit():
        return word.lower()
    if len(word) == 4 and word.isdigit() and word[:2] in ("18", "19", "20"):
        return "<year>"
    return "0" + word.lstrip("0123456789.,").lower().translate(_NO_DIGITS)
