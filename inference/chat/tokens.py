"""Bounds on how many tokens a text takes, for a model whose tokenizer we do not have."""

from collections.abc import Sequence

import regex

# A word, a number, or marks that do not open a word.
_NEVER_JOINED = regex.compile(r"[\p{L}\p{M}]+|\p{N}+|\p{P}++(?!\p{L})")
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


def was_truncated(read: int, contents: Sequence[str]) -> bool:
    """Whether a server that counted `read` tokens in these messages has cut them short, as Ollama does silently.

    It has if that is fewer than any tokenizer could make of them, or just what a context of the usual sizes holds.

    >>> [was_truncated(read, ["amoxicillin " * 3_000]) for read in (2_900, 4_096, 5_000)]
    [True, True, False]
    """
    fewest = sum(len(_NEVER_JOINED.findall(content)) for content in contents)
    fills_a_context = read > 2_000 and any((read + spare).bit_count() == 1 for spare in range(3))
    return read < fewest or (fills_a_context and read < message_tokens(*contents))
