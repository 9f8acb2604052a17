"""The project that a new site starts with."""

from typing import Any

from annotator.models import Project
from annotator.paths import FIXTURES
from annotator.projects import projects
from annotator.transfer import importing

DESCRIPTION = (
    "Fifteen fictional, model-written documents to try things on. Nine are untouched: press “Next document”. "
    "Three of those are one patient's notes, whose times make one timeline under “Patients”. "
    "Six have two model-labelled annotations each, to compare and adjudicate."
)
_COLUMNS: dict[str, Any] = {"date_column": "date", "patient_column": "patient"}


def load() -> Project:
    project = projects.create_project(name="Demo", description=DESCRIPTION, times=True, **_COLUMNS)
    importing.import_corpus(project=project, inputs=[FIXTURES / "demo.json"])
    return project
