"""The guidelines that a new project starts with, and those that its annotators see."""

import re

from annotator.models import Project
from annotator.paths import FIXTURES

_OWN_RULES_FOR_TIMES = re.compile(r"^#+ *Layer 3\b", re.IGNORECASE | re.MULTILINE)


def default() -> str:
    return (FIXTURES / "guidelines.md").read_text(encoding="utf-8")


def shown(project: Project) -> str:
    return "\n\n".join(filter(None, [project.guidelines, added_for_times(project)]))


def added_for_times(project: Project) -> str:
    """The standard rules for times, which follow a project's own text while times are on, unless that has its own."""
    if not project.times or _OWN_RULES_FOR_TIMES.search(project.guidelines):
        return ""
    return (FIXTURES / "guidelines-times.md").read_text(encoding="utf-8")
