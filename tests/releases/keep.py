"""Keep what later releases are held to: `python -m tests.releases.keep`.

It writes the stored formats into VERSION/, waiting jobs into queued/, and what programs call into interfaces/.
Run it once for each release. It refuses a version that is kept already.
"""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from annotator import __version__, paths
from tests.releases import interface
from tests.releases.probabilities import probabilities

HERE = Path(__file__).parent
PROJECT, PASSWORD = "Kept", "a made-up password"
TEXT = "Zoë fell 🚑 after she fainted. The next day she went home."
# The last edit is undone, so that the log has something to undo and something to redo.
EDITS = [
    {"type": "split", "offset": 11},
    {"type": "split", "offset": 30},
    {"type": "move", "segments": [11], "placement": "before", "anchor": 0},
    {"type": "note", "offset": 0, "target": "segment", "text": "Unsure <when>"},
    {"type": "merge", "offset": 30},
    {"type": "undo"},
]


def fill_site(scratch):
    """A study with every kind of row: work, a draft with its log, gold, a proposal, a model, a job and an upload."""
    from annotator import jobs
    from annotator.accounts import people, tokens
    from annotator.editor import editing
    from annotator.learning import proposals, registry
    from annotator.models import Role, TrainedModel, User
    from annotator.projects import members, projects
    from annotator.transfer import importing, uploads
    from annotator.workflow import adjudication, lifecycle
    from inference import load_model

    manager, kim = (User.objects.create_user(name, password=PASSWORD) for name in ("manager", "kim"))
    project = projects.create_project(name=PROJECT, manager=manager)
    members.add(project=project, name="kim", role=Role.ANNOTATOR)
    people.invite(project=project, role=Role.ADJUDICATOR, issuer=manager)

    corpus = json.loads((paths.FIXTURES / "demo.json").read_text())
    annotated = [document for document in corpus["documents"] if document.get("annotations")][:3]
    corpus["documents"] = [*annotated, {"id": "draft", "text": TEXT, "meta": {"ward": 7}}]
    (scratch / "in.json").write_text(json.dumps(corpus))
    importing.import_corpus(project=project, inputs=[scratch / "in.json"])

    gold = adjudication.start(document=project.documents.get(external_id=annotated[0]["id"]), user=manager)
    while questions := adjudication.questions(gold).questions:
        answer = questions[0].choices[0].operation
        editing.apply_edit(annotation=gold, user=manager, key=str(gold.version), version=gold.version, operation=answer)
    lifecycle.submit(annotation=gold, version=gold.version)

    project.proposals = "off"
    project.save()
    draft = lifecycle.start(document=project.documents.get(external_id="draft"), user=kim)
    for edit in EDITS:
        editing.apply_edit(annotation=draft, user=kim, key=str(draft.version), version=draft.version, operation=edit)

    call_command("train", scratch / "in.json", "-o", scratch / "model")
    model = load_model(scratch / "model")
    version = registry.add(project=project, user=manager, model=model, source=TrainedModel.Source.UPLOADED)
    registry.use(project=project, version=version)
    proposals.propose_all(project=project, user=manager)
    jobs.run_queued()
    uploads.receive(project=project, files=[], text="Not imported yet.")
    facts = {"token": tokens.create(user=kim, name="script")[1], "draft": draft.pk, "model": model.name}
    return model, facts


def queue_every_job():
    """One of each kind, but for the two that need a chat server."""
    from annotator import jobs
    from annotator.agreement import reports
    from annotator.corpus import metadata, statistics
    from annotator.learning import proposals, training
    from annotator.models import Job, Project, User
    from annotator.scoring import control, gold
    from annotator.transfer import exporting, uploads

    project, manager = Project.objects.get(), User.objects.get(username="manager")
    by = {"project": project, "user": manager}
    statistics.start(**by)
    exporting.start(**by, choice=exporting.Choice())
    previewed, imported = (uploads.receive(project=project, files=[], text=text) for text in ("Read.", "Imported."))
    previewed.large = imported.large = True
    uploads.preview(upload=previewed, user=manager)
    uploads.confirm(upload=imported, user=manager, skip_invalid=False)
    for function, arguments in {
        reports.count_ahead: {},
        gold.count_ahead: {},
        control.count_ahead: {},
        metadata.refresh_job: {},
        proposals.propose_batch: Job.objects.filter(function="propose").first().arguments,
        training.score_upload: {"model_id": project.active_model_id},
    }.items():
        jobs.start(**by, title=function.__name__, function=function, arguments=arguments)
    training.start(**by)


def rows_added_by(action, database):
    """As SQL, which brings the kept database to the state after `action`."""

    def rows():
        with closing(sqlite3.connect(database)) as stored:
            return [line for line in stored.iterdump() if line.startswith("INSERT") and "sqlite_sequence" not in line]

    before = set(rows())
    action()
    return "".join(f"{row.replace('INSERT', 'REPLACE', 1)}\n" for row in rows() if row not in before)


def keep(into, scratch):
    from annotator.ops import backups, database

    database.prepare()
    model, facts = fill_site(scratch)
    folder = into / __version__
    for each in (folder, into / "queued", into / "interfaces", into / "proposals"):
        each.mkdir(parents=True, exist_ok=True)
    model.save(folder / "model.tdag-model")
    call_command("export_corpus", PROJECT, "-o", folder / "corpus.json")
    (folder.parent / "proposals" / f"{folder.name}.json").write_text(json.dumps(probabilities(model, folder)) + "\n")
    call_command("backup", folder / "backup.zip")
    tables = [name for name in connection.introspection.table_names() if name.startswith("annotator_")]
    connection.close()
    with closing(sqlite3.connect(scratch / "tdag.sqlite3")) as stored:
        count = "SELECT count(*) FROM {}".format
        facts["rows"] = {
            name: stored.execute(count(name)).fetchone()[0] for name in tables if name not in backups.LEFT_OUT
        }
    (folder / "tdag.sqlite3.gz").write_bytes(gzip.compress((scratch / "tdag.sqlite3").read_bytes(), mtime=0))
    (into / "queued" / f"{__version__}.sql").write_text(rows_added_by(queue_every_job, scratch / "tdag.sqlite3"))
    (into / "interfaces" / f"{__version__}.txt").write_text("\n".join(sorted(interface.describe())) + "\n")
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else HERE
    if (target / __version__ / "facts.json").exists():
        sys.exit(f"{__version__} is kept already. Raise the version in annotator/__init__.py, or name another folder.")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TDAG_HOME=home, TDAG_URL="", DATABASE_URL="", DJANGO_SETTINGS_MODULE="annotator.settings")
        django.setup()
        keep(target, Path(home))
