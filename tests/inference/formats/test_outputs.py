"""The formats that are only written."""

import csv
import io
import re
import struct
from xml.etree import ElementTree

import networkx as nx
import pygraphviz
import pytest
from hypothesis import given, settings

from inference import Annotation, Document, InputError, Labelling, draw
from tests.inference.formats.corpora import CASE, FALL, TEXT, corpora, unzipped, written

SVG = "{http://www.w3.org/2000/svg}"


def test_timeml_has_an_event_for_each_segment_and_a_link_for_each_edge():
    root = ElementTree.fromstring(unzipped(written([CASE], "timeml"))["kim/case-1.tml"])
    events = {event.get("eid"): event.text for event in root.iter("EVENT")}
    texts = {instance.get("eiid"): events[instance.get("eventID")] for instance in root.iter("MAKEINSTANCE")}
    assert [
        (texts[link.get("eventInstanceID")], link.get("relType"), texts[link.get("relatedToEventInstance")])
        for link in root.iter("TLINK")
    ] == [("She fell", "BEFORE", "She got up."), ("after she fainted.", "BEFORE", "She fell")]
    assert {element.tag: set(element.attrib) for element in root.iterfind(".//*")} == {
        **{tag: set() for tag in ("DOCID", "DCT", "EXTRAINFO", "TEXT")},
        "TIMEX3": {"tid", "type", "value", "temporalFunction", "functionInDocument"},
        "EVENT": {"eid", "class"},
        "MAKEINSTANCE": {"eiid", "eventID", "pos", "tense", "aspect", "polarity"},
        "TLINK": {"lid", "relType", "eventInstanceID", "relatedToEventInstance"},
    }
    assert "".join(root.find("TEXT").itertext()) == TEXT


@pytest.mark.parametrize(("closure", "edges"), [(False, [(0, 2), (1, 0)]), (True, [(0, 2), (1, 0), (1, 2)])])
def test_graphml_opens_in_networkx(closure, edges):
    graph = nx.parse_graphml(unzipped(written([CASE], "graphml", closure=closure))["kim/case-1.graphml"], node_type=int)
    assert sorted(graph.edges) == edges
    assert graph.nodes[1] == {"start": 9, "end": 27, "text": "after she fainted."}
    assert (graph.graph["document"], graph.graph["annotator"]) == ("case-1", "kim")


@settings(max_examples=15)
@given(corpora())
def test_any_text_gives_well_formed_files_with_safe_distinct_names(corpus):
    labellings = [labelling for document in corpus for labelling in document.labellings]
    for name in ("timeml", "graphml", "svg", "dot"):
        files = unzipped(written(corpus, name))
        assert len({path.lower() for path in files}) == len(labellings)
        for (path, data), labelling in zip(files.items(), labellings, strict=True):
            assert re.fullmatch(r"[\w-]+/[\w-]+\.\w+", path)
            if name == "dot":
                edges = pygraphviz.AGraph(string=data.decode()).edges()
                assert sorted((int(a), int(b)) for a, b in edges) == list(labelling.annotation.edges)
            elif name == "timeml":
                text = re.sub("[\x01\v\f\x1c\uffff]", " ", labelling.annotation.text)
                assert "".join(ElementTree.fromstring(data).find("TEXT").itertext()) == text
            else:
                assert ElementTree.fromstring(data).tag.endswith(name)


def pairs_of(document):
    return list(csv.DictReader(io.StringIO(written([document], "csv").decode("utf-8-sig"), newline="")))


def test_the_pairs_csv_has_every_pair_of_the_closure():
    document = Document("a", TEXT, {}, (Labelling("kim", FALL), Labelling("lee", FALL.with_edges([(0, 1)]))))
    assert [(row["annotator"], row["first"], row["second"], row["relation"]) for row in pairs_of(document)] == [
        ("kim", "0", "1", "backward"),
        ("kim", "0", "2", "forward"),
        ("kim", "1", "2", "forward"),
        ("lee", "0", "1", "forward"),
        ("lee", "0", "2", "null"),
        ("lee", "1", "2", "null"),
    ]


def test_no_cell_of_the_pairs_csv_is_a_formula():
    annotation = Annotation.from_cuts("=SUM(A1) -2+3", [9])
    [row] = pairs_of(Document("@id", annotation.text, {}, (Labelling(" +kim", annotation),)))
    cells = [row[name] for name in ("document", "annotator", "first_text", "second_text")]
    assert cells == ["'@id", "' +kim", "'=SUM(A1)", "'-2+3"]


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", '\\N \\G \\l &lt; "a" \\" b\\', "<<b>x</b>>", "{a|b}"])
def test_text_in_a_picture_stays_text(text):
    root = ElementTree.fromstring(draw(Annotation.from_cuts(text), title=text))
    assert [element.text for element in root.iter(f"{SVG}text")] == [text, f"1. {text}"]


def test_earlier_segments_are_drawn_higher_and_a_notebook_shows_them():
    texts = sorted(ElementTree.fromstring(FALL._repr_svg_()).iter(f"{SVG}text"), key=lambda text: float(text.get("y")))
    assert [text.text for text in texts] == ["2. after she fainted.", "1. She fell", "3. She got up."]


def test_a_long_segment_is_shortened():
    lines = ElementTree.fromstring(draw(Annotation.from_cuts("word " * 5_000))).findall(f".//{SVG}text")
    assert len(lines) == 4
    assert lines[-1].text.endswith("…")


def test_a_graph_too_tangled_to_route_is_still_drawn_whole_within_a_bounded_size():
    edges = [(n, n + 1) for n in range(99)] + [(n, 100 + n) for n in range(99)] + [(100 + n, 199) for n in range(99)]
    annotation = Annotation.from_cuts("word " * 201, range(0, 1005, 5), edges)
    groups = [group.get("class") for group in ElementTree.fromstring(draw(annotation)).iter(f"{SVG}g")]
    assert (groups.count("node"), groups.count("edge")) == (201, len(annotation.edges))
    assert max(struct.unpack(">II", draw(annotation, "png")[16:24])) <= 5_000
    assert draw(FALL, "pdf").startswith(b"%PDF")


def test_an_unknown_picture_format_is_refused():
    with pytest.raises(InputError, match="they are dot, svg, pdf, png"):
        draw(FALL, "jpeg")


def test_an_annotation_of_another_text_is_not_written():
    with pytest.raises(InputError, match="a: the annotation by “kim” is of another text"):
        written([Document("a", "Fever.", {}, CASE.labellings)])


def test_too_many_edges_are_refused_as_a_picture():
    chain = Annotation.from_cuts("a " * 300, range(0, 600, 2), [(n, n + 1) for n in range(299)])
    with pytest.raises(InputError, match="44,850 edges"):
        draw(chain, closure=True)
