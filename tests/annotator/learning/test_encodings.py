import os
from types import SimpleNamespace

import numpy as np
import pytest

from annotator.learning import encodings, proposals
from annotator.models import Document
from annotator.projects import documents, projects
from annotator.workflow.lookahead import Lookahead
from inference.formats.plumbing.text_variants import wording_hash
from inference.learning.encoder import runtime
from inference.learning.model import Model, load_model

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


class CountingEncoder(runtime.Encoder):
    """It has no opinions, and notes which of its parts ran."""

    _tokenizer = None

    def __init__(self, folder):
        super().__init__(folder)
        self.ran = []

    def _run(self, part, *, ids=(), ranges=(), **inputs):
        self.ran.append(part)
        count = len(ranges)
        shapes = {"body": (len(ids) + 2, runtime.TOKEN_WIDTH), "cuts": (count - 1, 2), "order": (count, count, 3)}
        return np.zeros(shapes[part], np.float32)


def test_no_request_encodes_a_text_that_the_worker_has_reached(cast, signed_in, settings, tmp_path, monkeypatch):
    def start_process():
        model = Model(*load_model().__reduce__()[1])
        model.encoder = CountingEncoder(tmp_path)
        monkeypatch.setattr(proposals, "model_for", lambda *given: model)
        return model.encoder.ran

    def word_pieces(tokenizer, analysed):
        tokens = np.arange(len(analysed.words))
        return SimpleNamespace(windows=lambda: [(tokens, tokens)], first=tokens)

    settings.TDAG_HOME, weights = tmp_path, '{"encoder": 1, "recipe": 1}'
    (tmp_path / "blend.json").write_text(f'{{"cuts": {weights}, "order": {weights}}}')
    monkeypatch.setattr(runtime, "word_pieces", word_pieces)
    monkeypatch.setattr(runtime.Encoder, "store", store)
    in_worker = start_process()
    Lookahead().advance()

    in_web, ann = start_process(), signed_in(cast.ann)
    work = ann.post(f"/api/v1/projects/{cast.project.pk}/next/").json()["annotation"]
    assert (in_worker.count("body"), in_web) == (1, [])
    assert ann.get(f"/api/v1/annotations/{work['id']}/review/").json()["fault"] == ""
    assert ("cuts" in in_web, "body" in in_web) == (True, False)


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
