"""Tokens: the units between which a person or the model may cut."""

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
# The `regex` package and `str.isspace`, which segments are trimmed by, differ over these four separators.
_SPACE = r"\s\x1c-\x1f"
# A mark after a space, or a prefix sign before one, would make a cluster with it; but a space belongs to no segment.
_CLUSTER = rf"(?!\p{{Grapheme_Cluster_Break=Prepend}}{{0,8}}[{_SPACE}])\X"
_WORD = rf"(?:(?=[[\p{{L}}\p{{N}}_]--[{_UNSPACED}]]){_CLUSTER})+"
_JOINER = r"(?:[-‐‑'‘’\xad]|(?<=\d)[.,:/](?=\d))"
_TOKEN = regex.compile(rf"{_WORD}(?:{_JOINER}{_WORD})*|{_CLUSTER}|[^{_SPACE}]", regex.V1)
# Half a surrogate pair cannot be encoded, and so cannot be hashed.
_PLAIN = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--") | dict.fromkeys(range(0xD800, 0xE000), 0xFFFD)


def token_spans(text: str) -> list[tuple[int, int]]:
    """Spans that cover every character but white space. None splits a grapheme cluster.

    Hyphenated words and numbers stay whole; in scripts without spaces, each cluster is a token.

    >>> text = "A 40-year-old (38.5°C) 発熱."
    >>> [text[start:end] for start, end in token_spans(text)]
    ['A', '40-year-old', '(', '38.5', '°', 'C', ')', '発', '熱', '.']
    """
    return [match.span() for match in _TOKEN.finditer(text)]


def plain(text: str) -> str:
    """Straighten quotes and hyphens, so that typography changes no proposal. Offsets stay as they are."""
    return text.translate(_PLAIN)
