from collections import defaultdict
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from inference.agreement import compare, items
from inference.agreement.counting import count, item_labels
from inference.agreement.report import report as pool
from inference.corpus import Document, Labelling, Layers, Origin, Status
from inference.errors import InputError
from inference.graph.annotation import Annotation
from tests.inference.graph.strategies import TEXT, WORD_STARTS, annotations, chain_of, close, relation_in, words

MEASURES = ["boundary", "order", "clause"]
FLASHBACK = words(3, [(1, 0), (0, 2)])


def report(documents):
    return pool(map(count, documents))


def document(name, *labellings, candidates=()):
    return Document(name, labellings[0].annotation.text, labellings=labellings, candidates=tuple(candidates))


def by_ann_and_bob(name, first, second, **origin):
    return document(
        name, Labelling("ann", first, origin=Origin(**origin)), Labelling("bob", second, origin=Origin(**origin))
    )


def plain_labels(measure, annotation, boundaries):
    """The definitions, written out with networkx: each item of one annotation, and its label."""
    closure = close(annotation.edges)
    if measure == "boundary":
        return {offset: "cut" if offset in annotation.cuts else "no cut" for offset in boundaries}
    if measure == "order":
        pairs = combinations(enumerate(annotation.segments), 2)
        return {(one, other): relation_in(closure, i, j) for (i, one), (j, other) in pairs}
    holder = {start: sum(cut <= start for cut in annotation.cuts) for start in sorted({0, *boundaries})}
    return {
        (one, other): "equal" if i == j else relation_in(closure, i, j)
        for (one, i), (other, j) in combinations(holder.items(), 2)
    }


def plain_units(measure, documents, names):
    """For each item that two or more of the named annotators have, their labels."""
    units = defaultdict(list)
    for one in documents:
        chosen = [labelling.annotation for labelling in one.labellings if labelling.annotator in names]
        boundaries = set(one.candidates).union(*(annotation.cuts for annotation in chosen)) - {0}
        for annotation in chosen:
            for item, label in plain_labels(measure, annotation, boundaries).items():
                units[one.id, item].append(label)
    return [labels for labels in units.values() if len(labels) > 1]


def plain_alpha(units):
    values = [label for labels in units for label in labels]
    within = sum(sum(a != b for a, b in permutations(labels, 2)) / (len(labels) - 1) for labels in units)
    between = sum(len(values) - values.count(label) for label in values) / (len(values) - 1)
    return 1 - within / between


@st.composite
def corpora(draw):
    documents = []
    for number in range(draw(st.integers(1, 3))):
        names = sorted(draw(st.sets(st.sampled_from(["ann", "bob", "cy"]), min_size=2)))
        labellings = [Labelling(name, draw(annotations(5))) for name in names]
        documents.append(document(f"d{number}", *labellings, candidates=draw(st.sets(st.sampled_from(WORD_STARTS)))))
    return documents


@settings(max_examples=40)
@given(corpora())
def test_kappa_matches_scikit_learn_and_the_item_labels_give_it_too(documents):
    rows = list(item_labels(documents))
    for pair in report(documents).pairs:
        for measure in MEASURES:
            found, units = getattr(pair, measure), plain_units(measure, documents, pair.annotators)
            own = [
                row for row in rows if (row.measure, row.annotator_a, row.annotator_b) == (measure, *pair.annotators)
            ]
            assert sorted([row.label_a, row.label_b] for row in own) == sorted(units)
            assert found.confusion == [[units.count([a, b]) for b in found.labels] for a in found.labels]
            if len(set(np.ravel(units))) < 2:
                assert found.kappa is None
                assert found.reason
            else:
                assert found.kappa == pytest.approx(cohen_kappa_score(*zip(*units, strict=True)))
                assert found.observed == pytest.approx(np.mean([a == b for a, b in units]))


@settings(max_examples=40)
@given(corpora())
def test_alpha_matches_its_definition_with_items_that_only_some_have(documents):
    for measure, found in report(documents).alpha.items():
        units = plain_units(measure, documents, ["ann", "bob", "cy"])
        defined = len({label for labels in units for label in labels}) > 1
        assert (found.alpha, found.items) == (pytest.approx(plain_alpha(units)) if defined else None, len(units))


def test_the_pilot_study_in_the_thesis_gives_its_kappa():
    text = "x" * 878
    first, second = Annotation.from_cuts(text, range(1, 169)), Annotation.from_cuts(text, range(17, 241))
    boundary = compare(first, second, candidates=range(1, 878)).boundary
    assert boundary.confusion == [[152, 16], [72, 637]]
    assert (round(boundary.kappa, 2), boundary.items) == (0.71, 877)


def test_graphs_that_differ_only_in_implied_edges_agree_fully():
    comparison = compare(FLASHBACK, words(3, [(1, 0), (0, 2), (1, 2)]), candidates=())
    assert (comparison.order.kappa, comparison.clause.kappa, comparison.order.coverage) == (1, 1, 1)


def test_order_counts_shared_segments_and_says_how_many_pairs_that_covers():
    order = compare(chain_of(4), Annotation.from_cuts("a b c d", [2, 4], [(1, 0)]), candidates=()).order
    assert (order.items, order.observed, order.coverage) == (1, 0, 1 / 4.5)


def test_long_documents_counted_in_blocks_give_the_same_figures(monkeypatch):
    pair = Annotation.from_cuts(TEXT, [4, 8, 10], [(2, 0), (0, 1)]), Annotation.from_cuts(TEXT, [4, 8], [(0, 1)])
    expected = compare(*pair, WORD_STARTS)
    monkeypatch.setattr(items, "BLOCK", 25)
    assert compare(*pair, WORD_STARTS) == expected


def test_without_candidates_the_clause_finder_supplies_them():
    annotation = Annotation.from_cuts("She fell. She rose. She left.", [10])
    assert compare(annotation, annotation).boundary.confusion == [[1, 0], [0, 1]]


def test_a_candidate_in_white_space_is_the_same_item_as_the_word_after_it():
    text = "a  b  c "
    comparison = compare(Annotation.from_cuts(text, [3]), Annotation.from_cuts(text, [3]), candidates=[1, 2, 5, 7])
    assert (comparison.boundary.confusion, comparison.clause.items) == ([[1, 0], [0, 1]], 3)


def test_annotations_of_different_texts_are_refused():
    with pytest.raises(InputError, match="same text"):
        compare(words(2), words(3))


@pytest.mark.parametrize(
    ("annotation", "reason"),
    [(chain_of(3), "chance agreement is 1"), (words(1), "no two segments"), (Annotation(" ", []), "no two segments")],
)
def test_an_undefined_kappa_has_a_reason_and_blanks_nothing_else(annotation, reason):
    documents = [by_ann_and_bob("dull", annotation, annotation), by_ann_and_bob("rich", FLASHBACK, FLASHBACK)]
    (pair,) = report(documents).pairs
    assert pair.order.kappa == 1
    assert pair.by_document[-1].order.kappa is None
    assert reason in pair.by_document[-1].order.reason


def test_documents_are_listed_worst_first():
    others = {"same": FLASHBACK, "opposed": words(3, [(2, 0), (0, 1)]), "near": words(3, [(1, 0)])}
    (pair,) = report(by_ann_and_bob(name, FLASHBACK, other) for name, other in others.items()).pairs
    assert [one.document for one in pair.by_document] == ["opposed", "near", "same"]


def test_the_interval_comes_from_resampling_whole_documents():
    opposed = words(3, [(2, 0), (0, 1)])
    documents = [by_ann_and_bob("same", FLASHBACK, FLASHBACK), by_ann_and_bob("opposed", FLASHBACK, opposed)]
    (pair,) = report(documents).pairs
    # A quarter of resamples hold only the first document, and a quarter only the second: -(4/9) / (5/9).
    assert pair.order.interval == pytest.approx((-0.8, 1))
    assert pair.by_document[0].order.interval is None


def test_the_interval_is_as_wide_as_sampling_theory_says():
    forward, backward = words(2, [(0, 1)]), words(2, [(1, 0)])
    pairs = [(forward, forward), (backward, backward)] * 160 + [(forward, backward), (backward, forward)] * 40
    (pair,) = report(by_ann_and_bob(str(number), *both) for number, both in enumerate(pairs)).pairs
    # Kappa is 0.6, with a standard error of sqrt(0.8 * 0.2 / 400) / 0.5 = 0.04.
    assert pair.order.interval == pytest.approx((0.6 - 1.96 * 0.04, 0.6 + 1.96 * 0.04), abs=0.012)


def test_only_submitted_work_counts_and_strangers_get_a_reason():
    unfinished = [Labelling(status.value, FLASHBACK, status) for status in (Status.PROPOSAL, Status.DRAFT, Status.GOLD)]
    documents = [
        document("one", Labelling("ann", FLASHBACK), *unfinished),
        document("two", Labelling("bob", FLASHBACK)),
    ]
    (pair,) = report(documents).pairs
    assert (pair.annotators, pair.order.kappa, pair.order.documents) == (("ann", "bob"), None, 0)
    assert "no document" in pair.order.reason


def test_assisted_and_unassisted_work_are_reported_apart_and_shared_proposals_flagged():
    helped = Labelling("bob", FLASHBACK, origin=Origin(assisted=True, proposal="p"))
    documents = [
        by_ann_and_bob("helped", FLASHBACK, FLASHBACK, assisted=True, proposal="p"),
        by_ann_and_bob("alone", FLASHBACK, chain_of(3), assisted=False),
        by_ann_and_bob("imported", FLASHBACK, FLASHBACK),
        document("one helped", Labelling("ann", FLASHBACK, origin=Origin(assisted=False)), helped),
    ]
    (pair,) = report(documents).pairs
    kappas = {kind: comparison.order.kappa for kind, comparison in pair.by_assistance.items()}
    assert kappas == {"assisted": 1, "unassisted": pytest.approx(0), "mixed": 1, "unknown": 1}
    assert [one.document for one in pair.by_document if one.shared_proposal] == ["helped"]
    assert pair.shared_proposals == 1


def test_in_two_stages_cuts_come_from_the_first_and_order_from_the_second():
    cutting = by_ann_and_bob("d", words(3), Annotation.from_cuts("a b c", [2]), layers=Layers.SEGMENTS)
    ordering = by_ann_and_bob("d", FLASHBACK, FLASHBACK, layers=Layers.ORDER)
    (pair,) = report([document("d", *cutting.labellings, *ordering.labellings)]).pairs
    assert pair.boundary.confusion == [[1, 1], [0, 0]]
    assert (pair.order.kappa, pair.order.items, pair.clause.kappa) == (1, 3, None)
