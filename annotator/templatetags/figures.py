"""Agreement figures as people read them."""

from math import floor

from django import template

register = template.Library()

_EDITORS_WORDS = {"forward": "before", "backward": "after", "null": "unordered", "equal": "same segment"}


@register.filter
def in_editors_words(label: str) -> str:
    """Pages name relations as the editor does. Downloads and the API keep the labels of the corpus format."""
    return _EDITORS_WORDS.get(label, label)


@register.filter
def coefficient(value: float | None) -> str:
    """Two decimals, with a real minus sign. Only perfect agreement shows as 1.00.

    >>> coefficient(0.998), coefficient(-0.001), coefficient(-0.25), coefficient(None)
    ('0.99', '0.00', '−0.25', '–')
    """  # noqa: RUF002
    if value is None:
        return "–"
    return f"{0.99 if 0.99 < value < 1 - 1e-9 else value:z.2f}".replace("-", "−")


@register.filter
def share(value: float | None) -> str:
    """
    >>> share(0.9999), share(0.12345)
    ('99.9%', '12.3%')
    """
    if value is None:
        return "–"
    return f"{floor(value * 1000) / 1000 if value > 0.999 else value:.1%}"


@register.filter
def beside(firsts: list[object], seconds: list[object]) -> list[tuple[object, object]]:
    """Templates have no `zip`."""
    return list(zip(firsts, seconds, strict=True))
