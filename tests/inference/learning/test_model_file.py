import io
import json
import zipfile
from functools import cache

import numpy as np
import pytest

from inference import InputError, load_model
from inference.learning import model_file
from inference.learning.model import DEFAULT_MODEL_PATH, Model
from inference.text.analysis import analyse
from tests.stories import records, reference


@cache
def members():
    with zipfile.ZipFile(DEFAULT_MODEL_PATH) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def altered(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, data in (members() | {name: content}).items():
            if data is not None:
                archive.writestr(member, data)
    return packed.getvalue()


def with_header(card=(), **changes):
    header = json.loads(members()["model.json"])
    return altered("model.json", json.dumps(header | {"card": header["card"] | dict(card)} | changes))


def with_array(name, change):
    content = io.BytesIO()
    np.save(content, change(np.load(io.BytesIO(members()[f"{name}.npy"]))))
    return altered(f"{name}.npy", content.getvalue())


def test_a_saved_model_is_the_same_model(tmp_path):
    load_model().save(tmp_path / "copy")
    copy = load_model(tmp_path / "copy")
    assert copy.card == load_model().card
    assert copy.propose(records()[0].text) == load_model().propose(records()[0].text)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: b"", "not a TDAG model"),
        (lambda: DEFAULT_MODEL_PATH.read_bytes()[:-40], "not a TDAG model"),
        (lambda: altered("orderer.leaves.npy", None), "damaged"),
        (lambda: altered("orderer.leaves.npy", b"\x93NUMPY\x01\x00\x04\x00{'a\n"), "damaged"),
        (lambda: altered("model.json", "[" * 100_000), "damaged"),
        (lambda: with_header(format="other"), "not a TDAG model"),
        (lambda: with_header(version=2), "version 2; upgrade"),
        (lambda: with_header({"recipe": "future"}), "'future', is unknown; upgrade"),
        (lambda: with_header({"name": 7}), "its card"),
        (lambda: with_header({"texts": [[]]}), "its card"),
        (lambda: with_header({"note": float("nan")}), "damaged"),
        (lambda: with_array("orderer.roles", lambda array: array[:10]), "orderer.roles has the wrong shape"),
        (lambda: with_array("orderer.leaves", lambda array: array.astype(object)), "wrong shape or type"),
        (lambda: with_array("orderer.leaves", lambda array: array * np.nan), "out of range"),
        (lambda: with_array("segmenter.columns", lambda array: array + 1000), "trees do not fit"),
        (lambda: with_array("segmenter.output", lambda array: array[1:]), "segmenter.output has the wrong shape"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(damage, message):
    with pytest.raises(InputError, match=message):
        Model.from_bytes(damage())


def test_the_unpacked_size_is_bounded(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_UNPACKED_BYTES", 1024**2)
    with pytest.raises(InputError, match="more than 1 MB"):
        load_model(DEFAULT_MODEL_PATH)


def test_the_error_names_the_file(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.txt: this is not"):
        load_model(tmp_path / "notes.txt")


def test_each_layer_has_the_columns_against_which_uploaded_trees_are_checked():
    model, annotation = load_model(), reference(records()[0])
    for layer, scorer in ((model.recipe.segmenter, model.segmenter), (model.recipe.orderer, model.orderer)):
        assert (
            layer.evidence(scorer.base_weights, analyse(annotation.text), annotation.cuts).table.shape[1]
            == layer.columns
        )
