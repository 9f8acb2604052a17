"""A project's guidelines: Markdown in which markup stays text."""

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotator.paths import FIXTURES

# Images are off because the site never calls out.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def default() -> str:
    return (FIXTURES / "guidelines.md").read_text(encoding="utf-8")


def render(markdown: str) -> SafeString:
    return mark_safe(_MARKDOWN.render(markdown))
