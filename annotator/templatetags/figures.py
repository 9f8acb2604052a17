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
def tenths(value: float | str | None, unit: str = "") -> str:
    """A missing figure, which a template may pass as an empty string, is a dash.

    >>> tenths(2), tenths(-0.04), tenths(-1.26), tenths(87.5, "%"), tenths(None, "%")
    ('2.0', '0.0', '−1.3', '87.5%', '–')
    """  # noqa: RUF002
    return "–" if value is None or value == "" else f"{value:z.1f}{unit}".replace("-", "−")


@register.filter
def amount(value: float | str | None) -> str:
    """A count, or a mean of counts.

    >>> amount(3.0), amount(2.34), amount(0)
    ('3', '2.3', '0')
    """
    return tenths(value).removesuffix(".0")


@register.filter
def minutes(seconds: float) -> str:
    return tenths(seconds / 60)


@register.filter
def beside(firsts: list[object], seconds: list[object]) -> list[tuple[object, object]]:
    """Templates have no `zip`."""
    return list(zip(firsts, seconds, strict=True))
