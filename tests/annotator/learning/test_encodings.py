import os

import pytest

from annotator.learning import encodings
from annotator.models import Document
from annotator.projects import documents, projects
from annotator.workflow.lookahead import Lookahead
from inference.formats.plumbing.text_variants import wording_hash

TEXTS = ["She fell.", "He rose.", "They left."]
store = encodings.Store()


@pytest.fixture
def encoded(cast, settings, tmp_path):
    """Three documents, each with ten bytes stored, the first longest ago."""
    settings.TDAG_HOME = tmp_path
    made = []
    for number, text in enumerate(TEXTS):
        made.append(cast.project.documents.create(external_id=text, text=text, wording_hash=wording_hash(text)))
        store.set(text, "key", b"0123456789")
        os.utime(encodings._path(text, "key"), (number, number))
    return made


def stored():
    return [store.get(text, "key") is not None for text in TEXTS]


def test_deleting_a_document_removes_its_encoding_alone_and_deleting_the_project_all(cast, encoded, tmp_path):
    documents.delete_documents(project=cast.project, ids=[encoded[1].pk])
    assert stored() == [True, False, True]
    projects.delete_project(project=cast.project)
    assert list((tmp_path / "encodings").iterdir()) == []


def test_the_sweep_finds_what_another_machine_deleted(encoded):
    Document.objects.filter(pk=encoded[0].pk).delete()
    encodings.sweep()
    assert stored() == [False, True, True]


def test_a_full_folder_loses_the_least_recently_used_and_not_the_head_of_the_queue(encoded, monkeypatch):
    Document.objects.exclude(pk=encoded[0].pk).update(has_gold=True)
    monkeypatch.setattr("annotator.learning.proposals.prepare", lambda **document: None)
    Lookahead().advance()
    monkeypatch.setattr(encodings, "MAX_BYTES", 20)
    encodings.sweep()
    assert stored() == [True, False, True]


def test_a_folder_that_cannot_be_written_costs_only_time(settings, tmp_path):
    settings.TDAG_HOME = tmp_path
    (tmp_path / "encodings").touch()
    store.set("She fell.", "key", b"1")
    assert store.get("She fell.", "key") is None
