"""A project with one of everything that a route can name, for the tests that visit every route.

All that people can write has markup in it.
"""

from collections import namedtuple
from contextlib import contextmanager
from dataclasses import dataclass

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver, reverse

from annotator import jobs
from annotator.accounts import people, tokens
from annotator.chat import choices
from annotator.corpus import metadata
from annotator.editor import editing
from annotator.learning import registry, training
from annotator.models import Annotation, ChatServer, Document, Edit, Job, Project, Role, User
from annotator.projects import projects
from annotator.scoring import practice_scores
from annotator.transfer import exporting, uploads
from annotator.workflow import adjudication, lifecycle
from tests.cast import PASSWORD, TEXT, annotate
from tests.diaries import add_diaries, finish_diaries

# It would leave a text area, a title, a script or an attribute, and mark the element that it lands in.
MARKUP = """</textarea></title></script>' data-markup='" data-markup="><b data-markup>"""
ROLES = {"manager": Role.MANAGER, "adjudicator": Role.ADJUDICATOR, "ann": Role.ANNOTATOR, "bob": Role.ANNOTATOR}
ON_COMPARED = {"compare", "adjudicate", "api:compare", "api:adjudicate"}

Route = namedtuple("Route", "name parameters view")


def routes(patterns=None, namespace=""):
    """Every route but the admin's, which are Django's own."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(pattern, URLResolver):
            yield Route(f"{namespace}{pattern.name}", list(pattern.pattern.regex.groupindex), pattern.callback)
        elif pattern.namespace != "admin":
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace)


@dataclass
class Scene:
    """`values` fills a route's parameters. Its annotation is Ann's draft; on `compared`, Ann and Bob differ."""

    project: Project
    people: dict
    values: dict
    compared: object
    gold: object
    token: str

    def address(self, route, **values):
        values = self.values | ({"document_id": self.compared.pk} if route.name in ON_COMPARED else {}) | values
        return reverse(route.name, kwargs={name: values[name] for name in route.parameters})

    def addresses(self):
        """Every route's address, once for each of the scene's documents or annotations if it names one."""
        shown = self.project.documents.exclude(external_id__startswith="diary")
        choices = {
            "document_id": shown.values_list("pk", flat=True),
            "annotation_id": self.project.annotations.filter(document__in=shown).values_list("pk", flat=True),
        }
        return [
            (route, self.address(route, **values))
            for route in routes()
            for values in [{name: pk} for name in route.parameters for pk in choices.get(name, ())] or [{}]
        ]

    def work(self):
        """All that people have done. Candidates are left out: they are found when a document is first shown."""
        documents = [row | {"candidates": None} for row in Document.objects.order_by("pk").values()]
        return documents, list(Annotation.objects.order_by("pk").values()), list(Edit.objects.order_by("pk").values())


def make_scene():
    cast = {name: User.objects.create_user(f"{name} {MARKUP}", password=PASSWORD) for name in [*ROLES, "outsider"]}
    manager, ann = cast["manager"], cast["ann"]
    projects.create_project(name="The outsider's own", manager=cast["outsider"])
    project = projects.create_project(name=f"Falls {MARKUP}", description=MARKUP, guidelines=f"Read {MARKUP}")
    members = {name: project.memberships.create(user=cast[name], role=role) for name, role in ROLES.items()}

    finish_diaries(project, ann, range(4))
    trained = training.start(project=project, user=manager)
    export = exporting.start(project=project, user=manager, choice=exporting.Choice())
    jobs.run_queued()
    project.refresh_from_db()
    registry.use(project=project, version=None)

    drafted, compared, adjudicated, skipped = (
        project.documents.create(external_id=f"{name} {MARKUP}", text=f"{TEXT} {MARKUP}", meta={MARKUP: MARKUP})
        for name in ("drafted", "compared", "adjudicated", "skipped")
    )
    settings = {"times": True, "patient_column": MARKUP, "shown_metadata": [MARKUP]}
    project = projects.update_project(project_id=project.pk, **settings)
    metadata.add_columns(project, [drafted.meta])
    note = {"type": "note", "offset": 0, "target": "segment", "text": MARKUP}
    for document in (compared, adjudicated):
        origin = {"model_name": MARKUP, "proposal": MARKUP, "assisted": True}
        noted = annotate(document, ann, [9, 28], [(1, 0), (0, 2)], status="draft", **origin)
        editing.apply_edit(annotation=noted, user=ann, key="note", version=0, operation=note)
        lifecycle.submit(annotation=noted, version=1)
        annotate(document, cast["bob"], [9, 28, 56], [(0, 1), (1, 2), (2, 3)], **origin)
    lifecycle.assign(document=skipped, name=cast["bob"].username)
    lifecycle.skip(annotation=lifecycle.start(document=skipped, user=ann), user=ann, reason=MARKUP)
    draft = annotate(drafted, ann, times={0: "2014-03-17", 2: "P1D"}, central=0, status="draft", assisted=True)
    editing.apply_edit(annotation=draft, user=ann, key="note", version=0, operation=note)
    add_diaries(project, [4])
    # This gold has work under a control share, a proposal and practice to score.
    golden = project.documents.create(external_id=f"golden {MARKUP}", text=f"{TEXT} {MARKUP}")
    annotate(golden, ann, randomised=True, active_seconds=60, **origin)
    annotate(golden, manager, [9], [(1, 0)], kind="gold")
    annotate(golden, manager, kind="proposal", model_name=MARKUP)
    practice_scores.mark(document=golden, wanted=True)
    annotate(golden, cast["adjudicator"], kind="practice", **origin)

    table = '"{0}",text,id\n"{0}","{0}","{0}"\n'.format(MARKUP.replace('"', '""'))
    files = [
        SimpleUploadedFile("<b data-markup>.csv", table.encode()),
        SimpleUploadedFile("<b data-markup>.json", b"{"),
    ]
    upload = uploads.receive(project=project, files=files)
    uploads.preview(upload=upload, user=manager)
    invitation, path = people.invite(project=project, role=Role.ANNOTATOR, issuer=manager)
    token, secret = tokens.create(user=manager, name=MARKUP)
    Job.objects.filter(pk=trained.pk).update(title=MARKUP, message=MARKUP, status=Job.Status.FAILED)
    project.versions.update(name=MARKUP)
    # With no row for its key, nothing is ever sent to it.
    server = ChatServer.objects.create(name="<b data-markup>", address=MARKUP, model=MARKUP, notice=MARKUP)
    choices.choose(project=project, user=manager, server_id=server.pk, destination=server.destination, scope="ahead")
    drafted.chat_requests.create(project=project, source=server.source, task="whole", status="failed", message=MARKUP)
    values = {
        "server_id": server.pk,
        "project_id": project.pk,
        "document_id": drafted.pk,
        "annotation_id": draft.pk,
        "member_id": members["bob"].pk,
        "link_id": invitation.pk,
        "secret": path.split("/")[-2],
        "token_id": token.pk,
        "job_id": trained.pk,
        "model_id": project.versions.get().pk,
        "upload_id": upload.pk,
        "download_id": Job.objects.get(pk=export.pk).result["download"],
        "extension": "svg",
        "name": "items.csv",
    }
    return Scene(project, cast, values, compared, adjudication.start(document=adjudicated, user=manager), secret)


@contextmanager
def undone():
    """Undo all that happens inside. Gives a list of the tables whose rows were changed."""
    changed = []

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        verb = sql.split()[0]
        if verb == "INSERT" or (verb in ("UPDATE", "DELETE") and context["cursor"].rowcount):
            changed.append(sql.split('"')[1])
        return result

    with transaction.atomic(), connection.execute_wrapper(watch):
        yield changed
        transaction.set_rollback(True)


def body_of(response):
    return response.getvalue().decode(errors="replace")
