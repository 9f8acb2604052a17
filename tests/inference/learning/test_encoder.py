import io
import zipfile
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inference import Annotation, InputError, load_model
from inference.graph.draft import Draft
from inference.learning.encoder import runtime
from inference.learning.encoder.inputs import WINDOW, word_pieces
from inference.learning.encoder.runtime import ENCODERS, Encoder, name_of
from inference.learning.model import Model
from inference.learning.training import adapt
from inference.text.analysis import analyse
from tests.stories import records, reference


class Store(dict):
    def get(self, text, key):
        return super().get(key)

    def set(self, text, key, value):
        self[key] = value


@pytest.fixture
def runs(monkeypatch):
    """The names of the encoder's graphs, each time that one is run."""
    names, run = [], Encoder._run
    monkeypatch.setattr(Encoder, "_run", lambda self, part, **inputs: names.append(part) or run(self, part, **inputs))
    monkeypatch.setattr(Encoder, "store", None)
    return names


def test_a_text_is_encoded_once_however_it_is_cut_afterwards(runs):
    text = records()[0].text + " She has been well since."
    annotation = load_model().annotate(text)
    assert {"body", "cuts", "order"} == set(runs)
    runs.clear()
    load_model().propose(text, draft=Draft(Annotation.from_cuts(text, annotation.cuts[1:])), keep_segments=True)
    assert runs == ["order"]


def test_processes_share_encodings_through_a_store(runs, monkeypatch):
    monkeypatch.setattr(Encoder, "store", Store())
    first, second = (Encoder(load_model().encoder.folder) for _ in range(2))
    encoded = first.encode("She fell. She rose.")
    assert np.array_equal(second.encode("She fell. She rose."), encoded)
    assert runs == ["body"]
    assert not np.array_equal(second.encode("She rose. She fell."), encoded)


def test_the_encoder_alone_reads_a_flashback():
    text = "She was admitted with chest pain. Ten years earlier, she had had a stroke. She was discharged on day 3."
    cuts = [text.index("Ten"), text.index("She was discharged")]
    encoder = load_model().encoder
    assert (encoder.on_cuts(text, [text.index("with"), *cuts]).log_odds[:, 0] > 0).tolist() == [False, True, True]
    assert encoder.on_pairs(text, analyse(text), 0, cuts).log_odds.argmax(axis=1).tolist() == [1, 0, 0]


def test_a_very_long_text_or_one_in_another_language_does_without_it(runs, monkeypatch):
    monkeypatch.setattr(runtime, "MAX_CHARACTERS", 1_000)
    german = "Die Patientin wurde gestern aufgenommen. Vorher hatte sie starke Schmerzen. Heute geht es ihr besser. "
    for text in (german * 3, "She fell, and was admitted. Two days later she went home. " * 20):
        assert len(load_model().annotate(text).segments) > 1
    assert runs == []


@given(st.text(), st.integers(1, 40))
@example("* ** ***", 1)
@example("Pneumonoultramicroscopicsilicovolcanoconiosis 3.14159 [**2151-7-16**]. ", 40)
def test_windows_hold_every_piece_once_and_fit_the_network(part, repeats):
    analysed = analyse(f"A {part} " * repeats)
    pieces = word_pieces(load_model().encoder._tokenizer, analysed)
    windows = [ids[1:-1] for ids, _ in pieces.windows()]
    assert np.array_equal(np.concatenate(windows), pieces.ids)
    assert all(0 < len(ids) <= 1.5 * WINDOW + 1 for ids in windows)
    assert len(pieces.first) == len(analysed.words)
    assert all(one <= other < len(pieces.ids) for one, other in pairwise(pieces.first))


def test_an_adapted_model_names_the_encoder_and_does_not_store_it():
    adapted = adapt(load_model(), records()[:2])
    data = adapted.to_bytes()
    assert Model.from_bytes(data).encoder is load_model().encoder
    assert all(name.endswith((".npy", ".json")) for name in zipfile.ZipFile(io.BytesIO(data)).namelist())
    assert len(data) < (adapted.encoder.folder / "body.onnx").stat().st_size / 3
    annotation = reference(records()[2])
    assert np.array_equal(Model.from_bytes(data).pair_probabilities(annotation), adapted.pair_probabilities(annotation))


@pytest.mark.parametrize("name", ["minilm-00000000", "..", "../encoders/{}"])
def test_a_model_whose_encoder_is_unknown_says_so(name):
    default = load_model()
    with pytest.raises(InputError, match="is unknown; upgrade"):
        default.with_encoder(name.format(default.encoder.name))


@pytest.mark.parametrize("name", ["minilm-a621f3f2"])
def test_each_released_encoder_is_still_here_for_the_model_files_that_name_it(name):
    assert load_model().with_encoder(name).annotate("She fell after she fainted.").edges == ((1, 0),)


def test_each_encoder_is_under_30_megabytes_and_is_what_its_name_says():
    folders = [settings.parent for settings in ENCODERS.glob("*/blend.json")]
    assert load_model().encoder.folder in folders
    for folder in folders:
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        assert sum(map(len, files.values())) < 30e6
        assert name_of(files) == folder.name
