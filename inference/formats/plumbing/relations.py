"""What the label of another tool's relation says about the order of its two segments."""

import re
from collections.abc import Mapping
from functools import lru_cache

from inference.errors import InputError

BEFORE, AFTER, IGNORE = MEANINGS = ("before", "after", "ignore")

# Whole labels: FOLLOWED_BY is not FOLLOWS, and Not_before is no order at all.
_USUAL = {
    **dict.fromkeys(("", "before", "ibefore", "precede", "precedes", "followedby", "earlierthan"), BEFORE),
    **dict.fromkeys(("after", "iafter", "follow", "follows", "precededby", "laterthan"), AFTER),
}
_VERB = re.compile("^(?:is|starts|begins|happens|occurs|comes)(?=.)")


@lru_cache(maxsize=256)
def _key(label: str) -> str:
    return re.sub(r"[\s_-]+", "", label.casefold()) or label.strip()


def meaning_of(label: str, chosen: Mapping[str, str]) -> str | None:
    """Whether the source is before or after the target. None for a label that is neither usual nor chosen.

    >>> [meaning_of(label, {"Then": "before"}) for label in ("FOLLOWED_BY", "is-after", "then", "Not_before")]
    ['before', 'after', 'before', None]
    """
    alike = (meaning for other, meaning in chosen.items() if _key(other) == _key(label))
    return chosen.get(label) or next(alike, None) or _USUAL.get(_VERB.sub("", _key(label)))


def check_meanings(chosen: Mapping[str, str]) -> None:
    for label, meaning in chosen.items():
        if meaning not in MEANINGS:
            raise InputError(f"the relation “{label}” cannot mean “{meaning}”; it can mean {', '.join(MEANINGS)}")
