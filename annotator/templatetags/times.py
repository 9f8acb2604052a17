"""Times in words, for pages."""

from django import template

from inference.graph.time_wording import describe
from inference.graph.times import Time, parse_time

register = template.Library()


@register.filter
def in_words(time: Time | str | None) -> str:
    """A time or its stored form; nothing for none."""
    return describe(parse_time(time) if isinstance(time, str) else time) if time else ""
