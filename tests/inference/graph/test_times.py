import io
import json

import pytest

from inference import Annotation, Document, InputError, Labelling, read_documents, write_corpus
from inference.graph import edits
from inference.graph.draft import Draft
from inference.graph.pins import Pins, TimePin
from inference.graph.times import parse_time

TEXT = "She came in with a cough. It began earlier. She left."
CUTS = [12, 26, 44]


def timed(times, central=None):
    return Annotation.from_cuts(TEXT, CUTS, [(1, 0), (0, 3)], times=times, central=central)


def shown(annotation):
    return [time and str(time) for time in annotation.times], annotation.central


@pytest.mark.parametrize(
    "value", ["2014", "0987-03", "2114-03-17", "2014-03-17T23", "2014-03-17T23:14", "-P3W", "P1.5Y", "-PT30M", "P0D"]
)
def test_a_time_is_written_as_it_was_read(value):
    assert str(parse_time(value)) == value


@pytest.mark.parametrize(("value", "written"), [("-P0D", "P0D"), ("+P100D", "P100D"), ("P02.50M", "P2.5M")])
def test_equal_distances_are_written_alike(value, written):
    assert str(parse_time(value)) == written


@pytest.mark.parametrize(
    "value", ["", "March", "2014-02-30", "0000", "2014-03-17T23:14Z", "P1Y2M", "P3H", "PT3D", "P99999Y", "２０１４"]
)
def test_what_is_no_time_is_refused(value):
    with pytest.raises(InputError):
        parse_time(value)


@pytest.mark.parametrize(
    ("times", "central", "message"),
    [
        ({1: "soon"}, None, "segment 1: the time 'soon'"),
        (["P1D"], None, "1 times for 4 segments"),
        ({4: "P1D"}, None, "a time names segment 4"),
        ((), -1, "central names segment -1"),
    ],
)
def test_times_must_fit_the_segments(times, central, message):
    with pytest.raises(InputError, match=message):
        timed(times, central)


def test_times_count_in_equality_and_outlast_a_new_order():
    annotation = timed({1: "-P3W"}, 0)
    assert annotation != annotation.with_times() == timed(())
    assert shown(annotation.with_edges(())) == ([None, "-P3W", None, None], 0)


def test_the_first_half_of_a_split_keeps_the_time():
    assert shown(edits.split(timed({1: "-P3W", 3: "2014"}, 3), 17)) == ([None, "-P3W", None, None, "2014"], 4)
    assert shown(edits.split(timed({}, 1), 17)) == ([None] * 5, 1)


@pytest.mark.parametrize(
    ("times", "central", "expected"),
    [
        ({1: "-P3W", 2: "-P4W"}, 3, ([None, "-P3W", None], 2)),
        ({2: "-P4W"}, 0, ([None, "-P4W", None], 0)),
        ({2: "-P4W"}, 1, ([None, None, None], 1)),
        ({1: "-P3W", 2: "2014"}, 2, ([None, "2014", None], 1)),
    ],
)
def test_a_merge_keeps_the_central_events_time_or_else_the_first_there_is(times, central, expected):
    assert shown(edits.merge(timed(times, central), 2)) == expected


def test_times_and_their_pins_survive_corpus_json_and_a_snapshot(tmp_path):
    annotation = timed({0: "2014-03-17", 1: "-P3W"}, 0)
    pins = Pins(times=frozenset({TimePin.of(annotation, 1), TimePin.of(annotation, 2)}), central=0)
    document = Document("a", TEXT, {}, (Labelling("kim", annotation, pins=pins),))
    write_corpus([document], tmp_path / "c.json")
    [record] = json.loads((tmp_path / "c.json").read_text())["documents"][0]["annotations"]
    assert (record["central"], record["segments"][1]) == (0, {"start": 12, "end": 25, "time": "-P3W"})
    assert list(read_documents(tmp_path / "c.json")) == [document]
    draft = Draft(annotation, pins)
    assert Draft.from_snapshot(TEXT, json.loads(json.dumps(draft.to_snapshot()))) == draft


def test_an_annotation_without_times_is_written_without_their_keys():
    stream = io.BytesIO()
    write_corpus([Document("a", TEXT, {}, (Labelling("kim", timed(())),))], stream)
    assert b"central" not in stream.getvalue()
    assert b'"time' not in stream.getvalue()
    assert set(Draft(timed(())).to_snapshot()) == {"segments", "edges", "pins", "notes"}
