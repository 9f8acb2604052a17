"""The fixed cast of the site's tests."""

from dataclasses import dataclass

from annotator.corpus import progress
from annotator.models import Annotation, Document, Project, Role, User
from annotator.projects import projects
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft

PASSWORD = "correct-horse-7"
TEXT = "She fell after she fainted. The next day she went home."
CUTS = (9, 28)


@dataclass
class Cast:
    project: Project
    document: Document
    manager: User
    adjudicator: User
    ann: User
    bob: User
    outsider: User


def make_cast():
    names = ["manager", "adjudicator", "ann", "bob", "outsider"]
    people = {name: User.objects.create_user(name, password=PASSWORD) for name in names}
    project = projects.create_project(name="Falls", manager=people["manager"])
    for name, role in [("adjudicator", Role.ADJUDICATOR), ("ann", Role.ANNOTATOR), ("bob", Role.ANNOTATOR)]:
        project.memberships.create(user=people[name], role=role)
    return Cast(project, project.documents.create(external_id="case-1", text=TEXT), **people)


def annotate(document, user, cuts=CUTS, edges=(), *, times=(), central=None, **fields):
    """Store an annotation: submitted, unless `status` says otherwise."""
    snapshot = Draft(Graph.from_cuts(document.text, cuts, edges, times=times, central=central)).to_snapshot()
    fields = {"status": Annotation.Status.SUBMITTED, "snapshot": snapshot} | fields
    annotation = document.annotations.create(project=document.project, annotator=user, **fields)
    progress.recount(Document.objects.filter(pk=document.pk))
    document.refresh_from_db()
    return annotation
