import random
from itertools import combinations

import numpy as np
import pytest

import inference
from inference import Annotation, Document, InputError, Labelling, Status
from inference.learning.evaluation.moves import fewest_moves

TEXT = "Ann fell. She rose. She left. It snowed."
CUTS = [10, 20, 30]
CHAIN = [(0, 1), (1, 2), (2, 3)]


def corpus(*annotations, status=Status.SUBMITTED):
    return [
        Document(f"d{n}", one.text, labellings=(Labelling("kim", one, status),)) for n, one in enumerate(annotations)
    ]


def scored(reference, proposed):
    return inference.evaluate(corpus(reference), corpus(proposed, status=Status.PROPOSAL))


@pytest.mark.parametrize("seed", range(20))
def test_the_fewest_moves_are_those_that_trying_every_set_finds(seed):
    chance = random.Random(seed)
    size = chance.randint(1, 8)
    pairs = [pair for pair in combinations(range(size), 2) if chance.random() < 0.4]
    disagrees = np.zeros((size, size), bool)
    for pair in pairs:
        disagrees[pair] = True
    sets = (set(moved) for count in range(size) for moved in combinations(range(size), count))
    assert fewest_moves(disagrees) == len(next(moved for moved in sets if all(moved & set(pair) for pair in pairs)))


def test_one_segment_in_the_wrong_place_is_one_correction_however_many_pairs_it_spoils():
    flashback = Annotation.from_cuts(TEXT, CUTS, [(3, 0), (0, 1), (1, 2)])
    report = scored(flashback, Annotation.from_cuts(TEXT, CUTS, CHAIN))
    assert (report["corrections"], report["moves"], report["moves_baseline"], report["boundary_errors"]) == (1, 1, 1, 0)
    assert (report["pair_accuracy"], report["cut_alike"]) == (50, 1)


def test_other_cuts_are_counted_and_so_are_the_moves_that_remain():
    # The second and third segments are one, and the last is put first.
    proposed = Annotation.from_cuts(TEXT, [10, 30], [(2, 0), (0, 1)])
    report = scored(Annotation.from_cuts(TEXT, CUTS, CHAIN), proposed)
    assert (report["corrections"], report["boundary_errors"], report["boundary_recall"]) == (2, 1, 66.7)
    assert (report["cut_alike"], report["moves"], report["pair_accuracy"]) == (0, None, None)
    assert report["corrections"] == report["boundary_errors"] + report["segments_to_move"]


@pytest.mark.parametrize(
    ("wanted", "given", "origin", "central", "is_right"),
    [
        ("2014-03-17", "2014-03", None, 0, True),
        ("2014-03-17", "2014", None, 0, False),
        ("2014", "2014-03-17T23:14", None, 0, True),
        ("-P3W", "-P24D", None, 0, True),
        ("-P3W", "-P25D", None, 0, False),
        ("-P3W", "2014-03-01", "2014-03-22", 0, True),
        ("-P3W", "2014-03-01", None, 0, False),
        ("P2D", "P5D", "P3D", 2, True),
    ],
)
def test_a_time_is_right_within_the_references_precision(wanted, given, origin, central, is_right):
    plain = Annotation.from_cuts(TEXT, CUTS, CHAIN)
    report = scored(
        plain.with_times([None, wanted, None, None], 0), plain.with_times([origin, given, None, "P9D"], central)
    )
    assert (report["time_recall"], report["time_precision"], report["time_extra"]) == (
        100 * is_right,
        100 * is_right,
        50,
    )


def test_intervals_come_from_resampling_whole_documents():
    right, uncut = Annotation.from_cuts(TEXT, CUTS, CHAIN), Annotation.from_cuts(TEXT)
    report = inference.evaluate(corpus(right, right), corpus(right, uncut))
    assert (report["corrections"], report["intervals"]["corrections"]) == (1.5, (0, 3))
    assert [(row["id"], row["corrections"]) for row in report["by_document"]] == [("d0", 0), ("d1", 3)]
    assert scored(right, uncut)["intervals"]["corrections"] is None


def test_predictions_that_do_not_match_the_reference_are_named():
    one, other = Annotation.from_cuts(TEXT), Annotation.from_cuts("Another text.")
    for predictions, message in [
        (corpus(one), "no annotation for 1 of the documents, such as 'd1'"),
        (corpus(one, other), "document 'd1' has another text"),
        (corpus(one, one) + corpus(one), "2 documents in the predictions have the id 'd0'"),
    ]:
        with pytest.raises(InputError, match=message):
            inference.evaluate(corpus(one, one), predictions)
