"""Searching texts without regard to case, in any script."""

import re
import unicodedata

from django.db.models import Q


def containing(word: str, *fields: str) -> Q:
    """A condition that one of `fields` holds `word`.

    SQLite's LIKE folds only A to Z, and PostgreSQL's folding depends on its locale. So any other word becomes a pattern
    that spells out each letter's cases, with its accents both composed and decomposed.
    """
    if word.isascii():
        return Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR)
    forms = {unicodedata.normalize(form, each) for form in ("NFC", "NFD") for each in (word, word.casefold())}
    pattern = "|".join("".join(map(_any_case, form)) for form in sorted(forms))
    return Q(*((f"{field}__iregex", pattern) for field in fields), _connector=Q.OR)


def _any_case(character: str) -> str:
    cases = {character, character.upper(), character.lower(), character.upper().lower()}
    letters = sorted(case for case in cases if len(case) == 1)
    return f"[{''.join(letters)}]" if len(letters) > 1 else re.escape(character)
