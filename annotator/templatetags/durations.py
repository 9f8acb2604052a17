"""Lengths of time, as people say them."""

from django import template

register = template.Library()


@register.filter
def duration(seconds: float | None) -> str:
    if not seconds:
        return "—"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
