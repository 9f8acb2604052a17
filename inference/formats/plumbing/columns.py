"""Which column of a table, or field of a JSON record, holds the text, and which the id."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from inference.errors import InputError
from inference.formats.plumbing.checks import printable
from inference.formats.plumbing.report import ImportReport

_TEXT_WORDS = {"report", "note", "notes", "narrative", "content", "body", "texte", "texto", "testo", "tekst"}
_SOME_TEXT = re.compile(r"(\w+ ){1,2}text")
_ID_NAMES = ("id", "document id", "doc id", "text id", "note id", "report id", "row id")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name without its case, spacing and punctuation.

    >>> plain("NoteID"), plain(" note_id")
    ('note id', 'note id')
    """
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold())) or name.strip()


def text_candidates(names: Sequence[str], chosen: str | None) -> list[str]:
    """The names that may mean the text. More than one is an ambiguity.

    >>> text_candidates(["ID", "Note", " TEXT"], None), text_candidates(["id", "note_text"], None)
    ([' TEXT'], ['note_text'])
    """
    if chosen in names:
        return [name for name in names if name == chosen]
    exact = [name for name in names if _is_named(name, chosen or "text")]
    if exact or chosen:
        return exact
    return [name for name in names if plain(name) in _TEXT_WORDS or _SOME_TEXT.fullmatch(plain(name))]


def id_candidates(names: Sequence[str], chosen: str | None) -> list[str]:
    """The names that may mean the id, the likeliest first."""
    return [name for wanted in ([chosen] if chosen else _ID_NAMES) for name in names if _is_named(name, wanted)]


def choose(names: Sequence[str], report: ImportReport) -> tuple[str, str | None]:
    """The names of the text and of the id, if there is one. They are noted for the preview."""
    summary, options = report.file, report.options
    summary.columns = summary.columns or [printable(name) for name in names]
    texts = text_candidates(names, options.text_column)
    if len(texts) > 1:
        raise InputError(f"the text could be in {listed(texts, ' or ')}; choose the text column (--text-column)")
    if not texts:
        raise InputError(
            f"no column or field is named “{options.text_column or 'text'}” among {listed(names, ', ')}; "
            "name one so, or choose the text column (--text-column)"
        )
    identifier = next((name for name in id_candidates(names, options.id_column) if name != texts[0]), None)
    if options.id_column and identifier is None:
        raise InputError(f"no column or field is named “{options.id_column}” among {listed(names, ', ')}")
    if not (summary.text_column or options.text_column or plain(texts[0]) == "text"):
        report.warn(summary.name, f"no column is named “text”, so the text is taken from “{texts[0]}”")
    summary.text_column, summary.id_column = texts[0], identifier or ""
    return texts[0], identifier


def pick_text(fields: dict[str, Any], report: ImportReport) -> tuple[str, str | None]:
    """Take the text and the id out of a JSON record."""
    text_name, id_name = choose(list(fields), report)
    text, identifier = fields.pop(text_name), fields.pop(id_name) if id_name else None
    if not isinstance(text, str):
        raise InputError("the text is empty" if text is None else f"“{text_name}” must be a string")
    if isinstance(identifier, float) and identifier.is_integer():
        identifier = int(identifier)
    if id_name and type(identifier) not in (str, int):
        raise InputError(f"“{id_name}” must be a string or a whole number")
    return text, None if identifier is None else str(identifier)


def _is_named(name: str, wanted: str) -> bool:
    return plain(name).replace(" ", "") == plain(wanted).replace(" ", "")


def listed(names: Sequence[str], separator: str) -> str:
    return separator.join(f"“{printable(name[:40])}”" for name in names[:30]) or "none"
