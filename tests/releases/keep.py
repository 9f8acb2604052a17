"""Keep this release's stored formats for later releases to be held to: `python -m tests.releases.keep`.

Run it once for each release, and never again for one that has shipped.
"""

import gzip
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from annotator import __version__, paths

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


def keep(folder, scratch):
    from annotator.ops import backups, database

    database.prepare()
    model, facts = fill_site(scratch)
    folder.mkdir(exist_ok=True)
    model.save(folder / "model.tdag-model")
    call_command("export_corpus", PROJECT, "-o", folder / "corpus.json")
    call_command("backup", folder / "backup.zip")
    tables = [name for name in connection.introspection.table_names() if name.startswith("annotator_")]
    connection.close()
    with closing(sqlite3.connect(scratch / "tdag.sqlite3")) as stored:
        count = "SELECT count(*) FROM {}".format
        facts["rows"] = {
            name: stored.execute(count(name)).fetchone()[0] for name in tables if name not in backups.LEFT_OUT
        }
    (folder / "tdag.sqlite3.gz").write_bytes(gzip.compress((scratch / "tdag.sqlite3").read_bytes(), mtime=0))
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TDAG_HOME=home, TDAG_URL="", DATABASE_URL="", DJANGO_SETTINGS_MODULE="annotator.settings")
        django.setup()
        keep(Path(__file__).parent / __version__, Path(home))
