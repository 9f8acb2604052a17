"""The guidelines that a new project starts with."""

from annotator.paths import FIXTURES


def default() -> str:
    return (FIXTURES / "guidelines.md").read_text(encoding="utf-8")
