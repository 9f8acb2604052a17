from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest

from inference import Annotation, InputError, Labelling, load_model
from inference.graph.draft import Draft
from inference.learning.evaluation import experiments
from inference.learning.evaluation.measures import clause_codes, confusion, relation_figures
from inference.learning.evaluation.scoring import score_model
from inference.learning.training import train
from tests.stories import blorps, narratives, records, reference


def relations(annotation):
    closure = nx.transitive_closure_dag(annotation.to_networkx())
    pairs = combinations(range(len(annotation.segments)), 2)
    return ["forward" if closure.has_edge(i, j) else "backward" if closure.has_edge(j, i) else "null" for i, j in pairs]


def test_figures_agree_with_scikit_learn():
    from sklearn.metrics import accuracy_score, f1_score, recall_score

    model, documents = train(records()[:2], "thesis"), narratives()[:3]
    true, said, wanted, found = [], [], [], []
    for document in documents:
        true += relations(reference(document))
        said += relations(model.propose(document.text, draft=Draft(reference(document)), keep_segments=True).annotation)
        for flags, cuts in ((wanted, reference(document).cuts), (found, model.annotate(document.text).cuts)):
            flags += [offset in cuts for offset in range(len(document.text))]
    scores, report = score_model(model, documents), experiments.examine(model, documents)
    assert scores["boundary_f"] == report["boundaries"]["f"] == round(100 * f1_score(wanted, found), 1)
    assert scores["pair_accuracy"] == report["pairs"]["ilp"]["accuracy"] == round(100 * accuracy_score(true, said), 1)
    assert scores["pair_macro_f"] == round(100 * f1_score(true, said, average="macro"), 1)
    assert scores["pair_recall_null"] == round(100 * recall_score(true, said, labels=["null"], average="macro"), 1)
    assert report["pairs"]["baseline"]["accuracy"] == round(100 * true.count("forward") / len(true), 1)
    assert report["seen"] == 0


def test_clause_pairs_by_hand():
    text, starts = "a b c", [0, 2, 4]
    # Reference: ab equal, ac and bc backward. Proposed: ab and ac backward, bc equal.
    one, other = (clause_codes(Annotation.from_cuts(text, [cut], [(1, 0)]), starts) for cut in (4, 2))
    figures = relation_figures(confusion(one, other))
    assert (figures["accuracy"], figures["recall_backward"], figures["recall_forward"]) == (33.3, 50, None)


def test_no_fold_trains_on_a_text_that_it_scores(monkeypatch):
    trained_on = []

    def recording(documents, *others):
        trained_on.append({document.id for document in documents})
        return train(documents, *others)

    monkeypatch.setattr(experiments, "train", recording)
    one, two = blorps([1, 2])
    report = experiments.cross_validate([one, replace(one, id="copy"), two], recipe="thesis", folds=None)
    assert trained_on == [{"blorp-2"}, {"blorp-1", "copy"}]
    assert (report["folds"], report["documents"]) == (2, 3)
    assert set(report["clauses_automatic"]) == {"ilp", "best-first", "reading-order", "one-stage", "baseline"}


def test_documents_of_one_clause_or_none_count_for_nothing():
    short = [Annotation.from_cuts(text) for text in ("Fell.", " ")]
    extra = [replace(blorps([0])[0], text=one.text, labellings=(Labelling("kim", one),)) for one in short]
    report = experiments.cross_validate([*blorps([1, 2]), *extra], recipe="thesis", folds=2)
    assert report["pairs"]["baseline"] == experiments.examine(load_model(), blorps([1, 2]))["pairs"]["baseline"]


@pytest.mark.parametrize(("count", "folds", "message"), [(1, 5, "at least two"), (3, 1, "at least 2 folds")])
def test_too_little_to_cross_validate(count, folds, message):
    with pytest.raises(InputError, match=message):
        experiments.cross_validate(blorps(range(count)), folds=folds)
