"""Which column of a table, or field of a JSON record, holds the text, and which the id."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from inference.errors import InputError
from inference.formats.findings import Findings

_TEXT_WORDS = {"report", "note", "narrative", "content", "body"}
_ID_NAMES = ("id", "document id", "doc id", "text id", "note id", "report id")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name without its case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold())) or name.strip()


def text_candidates(names: Sequence[str], chosen: str | None) -> list[str]:
    """The names that may mean the text. More than one is an ambiguity.

    >>> text_candidates(["ID", "Note", " TEXT"], None), text_candidates(["id", "note_text"], None)
    ([' TEXT'], ['note_text'])
    """
    if chosen in names:
        return [name for name in names if name == chosen]
    exact = [name for name in names if plain(name) == plain(chosen or "text")]
    if exact or chosen:
        return exact
    return [name for name in names if plain(name) in _TEXT_WORDS or re.fullmatch(r"\w+ text", plain(name))]


def choose(names: Sequence[str], findings: Findings) -> tuple[str, str | None]:
    """The names of the text and of the id, if there is one. They are noted for the preview."""
    summary, options = findings.file, findings.options
    summary.columns = summary.columns or list(names)
    texts = text_candidates(names, options.text_column)
    if len(texts) > 1:
        raise InputError(f"the text could be in {_listed(texts, ' or ')}; choose the text column (--text-column)")
    if not texts:
        raise InputError(
            f"no column or field is named “{options.text_column or 'text'}” among {_listed(names, ', ')}; "
            "choose the text column (--text-column)"
        )
    wanted = [plain(options.id_column)] if options.id_column else _ID_NAMES
    identifier = next((name for want in wanted for name in names if plain(name) == want and name != texts[0]), None)
    if options.id_column and identifier is None:
        raise InputError(f"no column or field is named “{options.id_column}” among {_listed(names, ', ')}")
    if not (summary.text_column or options.text_column or plain(texts[0]) == "text"):
        findings.warn(summary.name, f"no column is named “text”, so the text is taken from “{texts[0]}”")
    summary.text_column, summary.id_column = texts[0], identifier or ""
    return texts[0], identifier


def pick_text(fields: dict[str, Any], findings: Findings) -> tuple[str, str | None]:
    """Take the text and the id out of a JSON record."""
    text_name, id_name = choose(list(fields), findings)
    text, identifier = fields.pop(text_name), fields.pop(id_name) if id_name else None
    if not isinstance(text, str):
        raise InputError(f"“{text_name}” must be a string")
    if isinstance(identifier, float) and identifier.is_integer():
        identifier = int(identifier)
    if id_name and type(identifier) not in (str, int):
        raise InputError(f"“{id_name}” must be a string or a whole number")
    return text, None if identifier is None else str(identifier)


def _listed(names: Sequence[str], separator: str) -> str:
    return separator.join(f"“{name[:40]}”" for name in names[:30]) or "none"
