"""The project that a new site starts with."""

from annotator.models import Project
from annotator.paths import FIXTURES
from annotator.projects import projects
from annotator.transfer import importing

DESCRIPTION = (
    "Twelve fictional documents to try things on. Six are untouched: press “Next document”. "
    "Six have two annotations each, to compare and adjudicate. "
    "A language model wrote the texts, and the annotations are model-labelled."
)


def load() -> Project:
    project = projects.create_project(name="Demo", description=DESCRIPTION)
    importing.import_corpus(project=project, inputs=[FIXTURES / "demo.json"])
    return project
