import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.decoding import decode
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft, Note
from inference.graph.edits import Placement
from inference.graph.operations import OPERATIONS, apply
from inference.graph.order import Relation
from inference.graph.pins import Pins
from tests.inference.graph.strategies import TEXT, WORD_STARTS, annotations, chain_of, close, relation_in, words

FIELDS = [
    "offset",
    "segment",
    "segments",
    "other",
    "earlier",
    "later",
    "anchor",
    "until",
    "others",
    "edges",
    "operations",
]


def after(annotation, *operations):
    draft = Draft(annotation)
    for operation in operations:
        draft = apply(draft, operation)
    return draft


def connect(earlier, later):
    return {"type": "connect", "earlier": earlier, "later": later}


def random_operation(rng, draft):
    starts = [start for start, _ in draft.annotation.segments]
    operation = {name: rng.choice(starts) for name in FIELDS}
    return operation | {
        "type": rng.choice(list(OPERATIONS)),
        "offset": rng.choice(WORD_STARTS),
        "segments": rng.choices(starts, k=rng.randint(1, 3)),
        "others": rng.choices(starts, k=2),
        "edges": [rng.choices(starts, k=2) for _ in range(2)],
        "placement": rng.choice(list(Placement)).value,
        "relation": rng.choice(list(Relation)).value,
        "target": "segment",
        "text": "unsure",
    }


@given(annotations(3), st.randoms(use_true_random=True))
def test_after_any_edits_the_pins_are_true_and_can_be_stored_and_decoded_around(annotation, rng):
    draft = Draft(annotation)
    for _ in range(30):
        with suppress(InputError):
            draft = apply(draft, random_operation(rng, draft))
        index = {start: number for number, (start, _) in enumerate(draft.annotation.segments)}
        closure = close(draft.annotation.edges)
        assert draft.pins.cuts <= set(draft.annotation.cuts)
        assert draft.pins.joins.isdisjoint(index)
        assert all(relation_in(closure, index[a], index[b]) == relation for a, b, relation in draft.pins.pairs)
    assert Draft.from_snapshot(TEXT, json.loads(json.dumps(draft.to_snapshot()))) == draft
    scores = np.random.default_rng(rng.getrandbits(32)).normal(size=(len(index), len(index), 3))
    proposed = draft.annotation.with_edges(decode(scores, fixed=draft.pins.fixed_relations(draft.annotation)).edges)
    assert draft.pins.true_of(proposed) == draft.pins


junk = st.sampled_from([None, True, -1, 0, 2, 4, 99, 2.0, "2", "after", "null", "segment", [], [0, 2], [[0]], {}])


@settings(max_examples=300)
@given(
    st.fixed_dictionaries(
        {"type": st.sampled_from(list(OPERATIONS)) | junk},
        optional=dict.fromkeys([*FIELDS, "placement", "relation", "target", "text"], junk),
    )
    | junk
)
def test_a_malformed_operation_raises_nothing_but_input_errors(operation):
    with suppress(InputError):
        assert apply(Draft(chain_of(3)), operation).annotation.text == "a b c"


def test_a_cut_is_pinned_and_then_its_removal():
    whole, split, merge = Annotation.from_cuts("a b"), {"type": "split", "offset": 2}, {"type": "merge", "offset": 2}
    assert after(whole, split).pins == Pins(cuts=frozenset({2}))
    assert after(whole, split, merge).pins == Pins(joins=frozenset({2}))
    assert after(whole, split, merge, split).pins == Pins(cuts=frozenset({2}))


def test_confirming_pins_a_boundary_as_it_stands():
    draft = after(Annotation.from_cuts("a b c", [2]), *({"type": "confirm", "offset": offset} for offset in (2, 4)))
    assert draft.pins == Pins(frozenset({2}), frozenset({4}))


def test_a_move_pins_only_the_pairs_that_it_names():
    move = {"type": "move", "segments": [6], "placement": "between", "anchor": 0, "until": 4}
    assert after(chain_of(4), move).pins.pairs == {(0, 6, "forward"), (4, 6, "backward")}


def test_a_pin_that_a_later_edit_makes_untrue_is_dropped():
    unorder = {"type": "unorder", "earlier": 0, "later": 2}
    assert after(words(3, [(0, 1)]), unorder).pins.pairs == {(0, 2, "null")}
    draft = after(words(3, [(0, 1)]), unorder, connect(0, 4), connect(4, 2))
    assert draft.pins.pairs == {(0, 4, "forward"), (2, 4, "backward")}


def test_pins_stay_on_the_first_half_of_a_split_and_leave_with_a_merged_segment():
    annotation = Annotation.from_cuts("a b c d", [4, 6])
    stated = [connect(0, 4), connect(0, 6), {"type": "split", "offset": 2}]
    assert after(annotation, *stated).pins.pairs == {(0, 4, "forward"), (0, 6, "forward")}
    assert after(annotation, *stated, {"type": "merge", "offset": 6}).pins.pairs == {(0, 4, "forward")}


def test_answering_for_a_pair_spares_earlier_statements():
    draft = after(chain_of(3), connect(0, 2), {"type": "relate", "segment": 0, "other": 4, "relation": "null"})
    assert draft.annotation.edges == ((0, 1),)
    assert draft.pins.pairs == {(0, 2, "forward"), (0, 4, "null")}


def test_a_new_proposal_must_keep_segments_named_by_a_pin_whole():
    draft = after(Annotation.from_cuts(TEXT, [4, 8, 12, 16]), connect(0, 4), {"type": "merge", "offset": 16})
    fixed = draft.pins.fixed_cuts(draft.annotation, WORD_STARTS[1:])
    assert fixed == {2: False, 4: True, 6: False, 8: True, 16: False}


@pytest.mark.parametrize(
    ("fields", "cuts", "pairs"),
    [
        ({"offset": 2}, set(), {(0, 2), (0, 4), (2, 4)}),
        ({"segments": [0]}, {2}, {(2, 4)}),
        ({"segments": [0, 2]}, {2}, {(0, 4), (2, 4)}),
        ({}, set(), set()),
    ],
)
def test_releasing_pins_leaves_the_annotation_alone(fields, cuts, pairs):
    stated = [{"type": "confirm", "offset": 2}, connect(0, 2), connect(0, 4), connect(2, 4)]
    draft = after(chain_of(3), *stated, {"type": "release"} | fields)
    assert (draft.annotation, draft.pins.cuts, {pin[:2] for pin in draft.pins.pairs}) == (chain_of(3), cuts, pairs)


def test_a_note_is_rewritten_outlives_a_merge_and_is_removed_by_blank_text():
    note = {"type": "note", "offset": 2, "target": "boundary"}
    written = [note | {"text": "first"}, note | {"text": " second "}, {"type": "merge", "offset": 2}]
    assert after(chain_of(2), *written).notes == (Note(2, "boundary", "second"),)
    assert after(chain_of(2), *written, note | {"text": " "}).notes == ()


@pytest.mark.parametrize("text", ["x" * 5_001, "half a pair \ud83d", "nul \x00"], ids=["long", "surrogate", "nul"])
def test_a_note_that_cannot_be_stored_is_refused(text):
    with pytest.raises(InputError, match="note"):
        after(chain_of(2), {"type": "note", "offset": 0, "target": "segment", "text": text})


def test_a_group_is_its_steps_in_turn():
    steps = [{"type": "merge", "offset": 2}, connect(4, 0)]
    assert after(words(3), {"type": "group", "operations": steps}) == after(words(3), *steps)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([connect(0, 2), connect(2, 0)], "cycle"),
        ([{"type": "group", "operations": [connect(0, 2)]}], "another group"),
        ([], "from 1 to 500"),
        ([connect(0, 2)] * 501, "from 1 to 500"),
    ],
)
def test_a_group_with_any_fault_is_refused(steps, message):
    with pytest.raises(InputError, match=message):
        after(words(3), {"type": "group", "operations": steps})
