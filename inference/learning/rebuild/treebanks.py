"""GUM and CRAFT sentences, cut into this library's tokens."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inference.text.tokens import plain, token_spans

_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class Word(NamedTuple):
    form: str
    tag: str
    opens_clause: bool = False


def gum_sentences(path: Path) -> Iterator[list[Word]]:
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = (line.split("\t") for line in block.splitlines())
        if words := [Word(row[1], row[4], "Discourse=" in row[9]) for row in rows if row[0].isdigit()]:
            yield _retokenise(words)


def craft_sentences(path: Path) -> Iterator[list[Word]]:
    for tree in path.read_text(encoding="utf-8").splitlines():
        if words := [Word(_BRACKETS.get(form, form), tag) for tag, form in _LEAF.findall(tree) if tag != "-NONE-"]:
            yield _retokenise(words)


def _retokenise(words: list[Word]) -> list[Word]:
    """Treebanks split at hyphens and clitics, where we do not, and keep "Dr." whole, where we do not."""
    joined: list[Word] = []
    for word in words:
        form = plain(word.form)
        last = joined[-1] if joined else Word("", "")
        if last.form[-1:].isalnum() and (re.fullmatch(r"n't|'[a-z]+", form) or (form, word.tag) == ("-", "HYPH")):
            joined[-1] = last._replace(form=last.form + form, tag="PRP$" if word.tag == "POS" else last.tag)
        elif re.search(r"\w-$", last.form) and form[0].isalnum():
            joined[-1] = last._replace(form=last.form + form, tag=word.tag if word.tag[0] in "NC" else "JJ")
        else:
            joined.append(word._replace(form=form))
    return [
        Word(form[start:end], tag if end - start == len(form) or form[start].isalnum() else "SYM", opens and not start)
        for form, tag, opens in joined
        for start, end in token_spans(form)
    ]
