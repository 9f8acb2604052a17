"""Bounds on how many tokens a text takes, for a model whose tokenizer we do not have."""

import regex

_WORD = regex.compile(r"\p{L}+|\p{N}+")
_PIECE = regex.compile(r"[A-Za-z]{1,6}|\S|\n")
# What a chat template adds to each message.
_PER_MESSAGE = 8


def most_tokens(text: str) -> int:
    """A generous estimate: a token for every six letters of a word, and for each digit, mark or other character.

    >>> most_tokens("Amoxicillin 500 mg.")
    7
    """
    return len(_PIECE.findall(text))


def message_tokens(*contents: str) -> int:
    return sum(most_tokens(content) + _PER_MESSAGE for content in contents)


def fewest_tokens(text: str) -> int:
    """Tokenizers do not join words, so a server that counts fewer than this has not read them all."""
    return len(_WORD.findall(text))
