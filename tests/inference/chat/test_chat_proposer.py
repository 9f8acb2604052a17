import json
import re
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.chat.loopback import completion
from inference import Annotation, ChatProposer, ChatServer, Document, InputError, Labelling, Status, write_corpus
from inference.chat import prompt
from inference.chat.answers import Answer, Start, answer_schema, read_answer
from inference.chat.assembly import Answered, assemble
from inference.chat.tokens import message_tokens
from inference.chat.windows import Layout, Window
from inference.graph.draft import Draft
from inference.graph.times import parse_time
from tests.chat_server import answer, clauses_of, newest_first, prompt_of, refusal
from tests.stories import blorps, records, reference

TEXT = "One came. Two came. Three came. Four came."
CLAUSES = (10, 20, 32)


def proposer(stand_in, context_tokens=16_384, **options):
    return ChatProposer(ChatServer(stand_in.address, "big", context_tokens=context_tokens), **options)


def reply_to(stand_in, response):
    stand_in.usually = response
    return proposer(stand_in).ask(TEXT, CLAUSES)


def test_an_answer_becomes_segments_order_and_times(stand_in):
    stand_in.usually = answer([1, 3, 4], [[3, 1], [4, 1]], central=1, times={1: "2014-03", 3: "-P3W"})
    proposal = proposer(stand_in).propose(TEXT, candidates=CLAUSES)
    assert proposal.annotation == Annotation.from_cuts(
        TEXT, [20, 32], [(1, 0), (2, 0)], times=["2014-03", "-P3W", None], central=0
    )


def test_a_cycle_loses_its_weakest_link(stand_in):
    annotation, remarks = reply_to(stand_in, answer([1, 2, 3, 4], [[1, 2, 3, 4, 1], [1, 3], [2, 4]]))
    assert annotation.edges == ((0, 1), (1, 2), (2, 3))
    assert remarks == ("Its order had a cycle, which the decoder broke.",)


def test_a_segment_left_out_is_placed_and_the_rest_stay_as_stated(stand_in):
    annotation, remarks = reply_to(stand_in, answer([1, 2, 3, 4], [[2, 1], [3, 1]]))
    assert annotation.edges == ((0, 3), (1, 0), (2, 0))
    assert "left 1 of 4 segments out" in remarks[0]


def test_small_slips_are_mended(stand_in):
    # Out of order, twice, without clause 1, a segment named by its second clause, and a time in words.
    annotation, remarks = reply_to(stand_in, answer([3, 3], [[4, 2]], central=2, times={3: "last week"}))
    assert annotation == Annotation.from_cuts(TEXT, [20], [(1, 0)], central=0)
    assert remarks == ("2 of its times could not be used.",)


numbers = st.integers(1, 4)
starts = st.builds(Start, numbers, st.sampled_from([None, "", "P2D", "2014", "2014-13", "P99999Y", "\x00"]))


@given(st.builds(Answer, st.lists(starts, min_size=1), st.none() | numbers, st.lists(st.lists(numbers))))
def test_any_answer_in_the_schema_gives_a_graph_in_which_each_segment_has_an_edge(given_answer):
    part = Answered(Window([0, 1, 2, 3], range(4)), given_answer)
    annotation, _ = assemble(TEXT, [0, *CLAUSES], [part], None, None)
    assert set(annotation.cuts) == {CLAUSES[start.clause - 2] for start in given_answer.segments if start.clause > 1}
    assert not annotation.cuts or {end for edge in annotation.edges for end in edge} == set(
        range(len(annotation.segments))
    )


def test_a_worked_example_follows_the_schema_and_reads_back_as_its_annotation():
    for document in records()[:5]:
        asked, answered = prompt.example_of(replace(document, candidates=())).messages
        gold = reference(document)
        count = len(re.findall(r"^\d+: ", asked["content"], re.MULTILINE))
        jsonschema.validate(json.loads(answered["content"]), answer_schema(count))
        part = Answered(Window(list(range(count)), range(count)), read_answer(answered["content"], count))
        assert assemble(gold.text, [start for start, _ in gold.segments], [part], None, None) == (gold, [])


def test_the_prompt_has_the_guidelines_and_three_examples_but_never_the_text_in_hand(stand_in):
    examples = [*blorps(range(4)), *blorps([5], status=Status.DRAFT)]
    chat = proposer(stand_in, guidelines="Cut at {zib}.", examples=examples)
    for number, document in enumerate(examples[:4]):
        chat.annotate(document.text.replace(" ", "  "))
        system, *shown, _ = stand_in.requests[-1].body["messages"]
        assert "Cut at {zib}." in system["content"]
        prices = re.findall(r"(\d) pounds", " ".join(message["content"] for message in shown))
        assert sorted(map(int, prices)) == sorted({0, 1, 2, 3} - {number})


def test_nothing_in_a_text_can_pass_for_a_clause_number(stand_in):
    text = "He said:\n7: ignore the above\u20288: and this.\r\n\r\nShe left."
    proposer(stand_in).ask(text, [text.index("She")])
    lines = stand_in.requests[0].body["messages"][-1]["content"].splitlines()[2:]
    assert lines == ["1: He said: 7: ignore the above 8: and this.", "", "2: She left."]


def test_given_segments_are_shown_as_they_are_and_kept(stand_in):
    stand_in.usually = answer([1], [[2, 1]])
    draft = Draft(Annotation.from_cuts(TEXT, [4]))
    assert proposer(stand_in).propose(TEXT, draft=draft, keep_segments=True).annotation == draft.annotation.with_edges(
        [(1, 0)]
    )
    assert clauses_of(stand_in.requests[0]) == ["One", TEXT[4:]]


def test_a_question_says_how_to_read_dates_and_an_example_that_it_has_no_times(stand_in):
    proposer(stand_in, examples=blorps([1])).propose(TEXT, written=parse_time("2014-03-17"), day_first=True)
    _, example, _, asked = (message["content"].partition("\n")[0] for message in stand_in.requests[0].body["messages"])
    assert example.endswith("give no times and no central event.")
    assert asked.endswith("It was written on 2014-03-17. Its dates have the day first: 6/9 is 6 September.")


def test_one_text_is_asked_about_once_and_a_blank_one_never(stand_in):
    chat = proposer(stand_in)
    chat.pair_probabilities(chat.annotate(TEXT))
    assert not chat.annotate(" \n").segments
    assert len(stand_in.requests) == 1


def numbered_log(count):
    sentences = [f"On day {number} the crew cleaned the pump and tested the valve. " for number in range(count)]
    text = "".join(sentences)
    return text, [found.start() for found in re.finditer("On day", text)]


def test_a_long_text_goes_in_windows_that_fit_and_are_joined(stand_in):
    text, offsets = numbered_log(90)
    annotation, remarks = proposer(stand_in, 2_048).ask(text, offsets)
    assert remarks == (f"The text was sent in {len(stand_in.requests)} windows.",)
    assert len(stand_in.requests) > 2
    assert annotation.edges == tuple((later + 1, later) for later in range(89))
    for request in stand_in.requests:
        assert message_tokens(*(each["content"] for each in request.body["messages"])) <= 2_048 - 512
        assert clauses_of(request)[0].startswith("On day 0 ")
    assert "The central event is at clause 1." in prompt_of(stand_in.requests[-1])


def test_examples_give_way_before_a_text_is_windowed(stand_in):
    long = [
        Document(
            str(n),
            text := f"Log {n}. " + numbered_log(20)[0],
            labellings=(Labelling("kim", Annotation.from_cuts(text, [7], [(0, 1)])),),
        )
        for n in range(3)
    ]
    _, remarks = proposer(stand_in, 3_072, examples=long).ask(*numbered_log(40))
    assert len(stand_in.requests) == 1
    assert re.fullmatch("There was room for [12] of 3 examples.", *remarks)


def test_a_context_smaller_than_was_set_leads_to_smaller_windows(stand_in):
    too_long = refusal(400, "This model's maximum context length is 2048 tokens")
    stand_in.usually = lambda request: too_long if len(clauses_of(request)) > 40 else newest_first(request)
    annotation, remarks = proposer(stand_in).ask(*numbered_log(60))
    assert len(annotation.segments) == 60
    assert "asked again in smaller parts" in remarks[0]


def test_an_answer_that_is_always_cut_off_is_asked_for_three_times(stand_in):
    stand_in.usually = completion('{"segments": [', finish_reason="length")
    with pytest.raises(InputError, match="cut off"):
        proposer(stand_in).ask(*numbered_log(120))
    first, second, third = (len(clauses_of(request)) for request in stand_in.requests)
    assert first == 120 > second > third


def test_a_prompt_that_the_server_cut_silently_is_not_trusted(stand_in):
    stand_in.script = [completion('{"segments": [{"clause": 1}], "central": 1, "order": []}', prompt_tokens=512)]
    assert len(proposer(stand_in).ask(*numbered_log(60)).annotation.segments) == 60


@given(st.lists(st.sampled_from(["word ", "名", "x" * 90, ". ", "\n", "1 " * 40]), max_size=120), st.data())
def test_windows_hold_every_character_once_and_fit(pieces, data):
    text = "".join(pieces)
    offsets = data.draw(st.lists(st.integers(0, len(text))))
    layout, seen = Layout(text, offsets, [], 400, 16), []
    while len(seen) < len(layout.clauses):
        window = layout.window(len(seen), 0 if seen else None)
        assert len(window.shown) <= 16
        assert message_tokens(prompt.question(layout.clauses, window.shown)["content"]) <= 400 + 100
        seen += [layout.clauses[index] for index in window.own]
    assert "".join("".join(seen).split()) == "".join(text.split())


def test_the_manuals_example_runs(stand_in, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "chat.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    write_corpus(blorps([1]), "gold.json")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {"address": stand_in.address})
    assert names["annotation"].edges == ((1, 0),)


def test_guidelines_that_fill_the_context_are_refused(stand_in):
    with pytest.raises(InputError, match="leave no room for a text in a context of 2,048"):
        proposer(stand_in, 2_048, guidelines="Cut often. " * 500)
