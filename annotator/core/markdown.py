"""Markdown in which markup stays text."""

from collections.abc import Callable
from functools import cache

from django.utils.safestring import SafeString, mark_safe


def render(markdown: str) -> SafeString:
    return mark_safe(_renderer()(markdown))


@cache
def _renderer() -> Callable[[str], str]:
    from markdown_it import MarkdownIt

    # Images are off because the site never calls out.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render
