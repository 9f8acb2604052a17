import json
from dataclasses import replace

import numpy as np
import pytest

from annotator.paths import FIXTURES
from inference import Annotation, Document, InputError, Labelling, Status, load_model
from inference.corpus import Layers, Origin
from inference.learning.estimators.boosted_trees import DEPTH, BoostedTrees
from inference.learning.estimators.network import train_network
from inference.learning.evaluation.scoring import score_model
from inference.learning.examples import references, text_fingerprint
from inference.learning.model import Model
from inference.learning.rebuild.labels import LABELS_NAME, with_labels
from inference.learning.training import adapt, train
from tests.stories import blorps, records, reference


@pytest.mark.parametrize("recipe", ["default", "thesis"])
def test_each_recipe_beats_the_baseline_on_unseen_documents(recipe):
    shares = []
    model = train(records()[:10], recipe, lambda share, message: shares.append(share))
    scores = score_model(Model.from_bytes(model.to_bytes()), records()[30:])
    assert scores["boundary_f"] > 70
    assert scores["pair_accuracy"] > scores["pair_baseline"] + 5
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize("recipe", ["default", "thesis"])
def test_one_tiny_document_trains_a_model_and_always_the_same_one(recipe):
    annotation = Annotation.from_cuts("She fell. She rose.", [10], [(0, 1)])
    documents = [Document("a", annotation.text, labellings=(Labelling("kim", annotation),))]
    first, second = (train(documents, recipe) for _ in range(2))
    assert first.name == second.name
    assert np.isfinite(first.pair_probabilities(annotation)).all()
    assert first.annotate(records()[0].text).segments


def test_adapting_learns_a_new_scheme_and_keeps_the_old():
    base, unseen = load_model(), blorps(range(20, 25))
    adapted = adapt(base, blorps(range(20)))
    assert score_model(base, unseen)["corrections"] >= 2
    assert score_model(adapted, unseen)["corrections"] == 0
    assert score_model(adapted, records()[:4])["overall"] > score_model(base, records()[:4])["overall"] - 3
    assert adapted.card["base"] == base.name != adapted.name
    assert set(adapted.card["texts"]) == {*base.card["texts"], *(text_fingerprint(d.text) for d in blorps(range(20)))}


def test_a_layer_that_nobody_decided_is_left_alone():
    base = load_model()
    cutter, orderer = (adapt(base, blorps([1], layers=layer)) for layer in (Layers.SEGMENTS, Layers.ORDER))
    assert (cutter.segmenter is base.segmenter, cutter.orderer is base.orderer) == (False, True)
    assert (orderer.segmenter is base.segmenter, orderer.orderer is base.orderer) == (True, False)


def test_gold_outranks_submitted_work_layer_by_layer():
    text = "She fell. She rose."
    gold, work = Annotation.from_cuts(text, [10]), Annotation.from_cuts(text, [10], [(0, 1)])
    labellings = (Labelling("kim", work), Labelling("ana", gold, Status.GOLD, Origin(Layers.SEGMENTS)))
    document = Document("a", text, labellings=labellings)
    assert (references(document, Layers.SEGMENTS), references(document, Layers.ORDER)) == ([gold], [work])


@pytest.mark.parametrize("status", [Status.PROPOSAL, Status.DRAFT])
def test_nothing_is_learned_from_proposals_or_drafts(status):
    with pytest.raises(InputError, match="no document has a gold or submitted"):
        adapt(load_model(), blorps([1], status))
    assert score_model(load_model(), blorps([1], status))["overall"] is None


def test_training_needs_both_layers():
    with pytest.raises(InputError, match="orders two or more segments"):
        train(blorps([1], layers=Layers.SEGMENTS))


def test_copied_trees_predict_as_scikit_learn_does():
    from sklearn.ensemble import HistGradientBoostingClassifier

    table = np.random.default_rng(0).normal(size=(400, 4)).astype(np.float32)
    labels = (table[:, 0] > 0).astype(int) + (table[:, 1] * table[:, 2] > 0)
    booster = HistGradientBoostingClassifier(max_depth=DEPTH, max_iter=8).fit(table[:300], labels[:300])
    scores = BoostedTrees.from_boosting(booster, table[:1]).scores(table)
    assert scores == pytest.approx(booster.decision_function(table), abs=1e-4)


def test_stored_labels_find_their_text_whatever_its_spacing(tmp_path):
    entry = {"id": "7", "fingerprint": text_fingerprint("She fell. She rose."), "cuts": [8], "edges": [[0, 1]]}
    entry |= {"meta": {}, "central": 1, "times": ["-P2D", None]}
    (tmp_path / "labels").write_text(json.dumps({"documents": [entry]}))
    (report,) = with_labels(tmp_path / "labels", [Document("x", "She  fell.\r\nShe rose.")])
    assert reference(report) == Annotation(report.text, [(0, 10), (12, 21)], [(0, 1)]).with_times(["-P2D", None], 1)
    with pytest.raises(InputError, match="texts of 1 documents were not given: 7"):
        with_labels(tmp_path / "labels", [replace(report, text="She fell.")])


def test_the_default_model_was_trained_on_the_training_fixtures_and_nothing_else():
    folder, expected = FIXTURES / "training", set()
    for path in folder.glob("*.json"):
        for entry in json.loads(path.read_text(encoding="utf-8"))["documents"]:
            expected.add(entry["fingerprint"] if path.name == LABELS_NAME else text_fingerprint(entry["text"]))
    assert set(load_model().card["texts"]) == expected


def test_the_joined_network_predicts_as_its_members_do(monkeypatch):
    from sklearn.neural_network import MLPClassifier

    members, fit = [], MLPClassifier.fit
    monkeypatch.setattr(MLPClassifier, "fit", lambda self, *data: members.append(self) or fit(self, *data))
    table = np.random.default_rng(0).uniform(0, 10, size=(100, 3)).astype(np.float32)
    scores = train_network(table, (table[:, 0] > table[:, 1]).astype(int), penalty=0.1).scores(table)
    chances = np.array([member.predict_proba((table - table.mean(0)) / table.std(0)) for member in members])
    assert scores[:, 0] == pytest.approx(np.log(chances[..., 1] / chances[..., 0]).mean(axis=0), abs=0.01)
