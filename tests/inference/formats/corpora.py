"""Corpora for the tests of formats: one by hand, and awkward ones at random."""

import io
import zipfile
from pathlib import Path

from hypothesis import strategies as st

from inference import Annotation, Document, Labelling, Status, write_corpus
from inference.corpus import Layers, Origin
from inference.graph.draft import Note
from inference.graph.pins import PairPin, Pins

# Invented inputs, in the form that Word, Excel, brat and doccano give them.
FILES = Path(__file__).parent / "files"
TEXT = "She fell after she fainted. She got up."
FALL = Annotation(TEXT, [(0, 8), (9, 27), (28, 39)], [(1, 0), (0, 2)])
CASE = Document("case-1", TEXT, {"ward": 3}, (Labelling("kim", FALL),))

_PIECES = [
    *["fever", "é", "e\u0301", "😀", "👩‍⚕️", "שלום", "مرض", "\u202e", "発熱", "\ufeff", "\uffff", "\x01"],
    *[" ", "  ", "\n", "\r\n", "\r", "\f", "\v", "\t", "\xa0", "\x1c", "\x85", "\u2028"],
    *["<b>", "&amp;", '"', "'", "\\", "\\n", "=1+1", ",", ";", "#####", '{"', "]]>"],
]
texts = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=25).map("".join).filter(str.strip)
names = st.sampled_from(
    ["kim", "Kim", "a/b", "../up", ".hidden", "李", "a b", "a_b", "<i>", "=x", "CON", "007", "null", " x"]
)
_times = st.sampled_from(
    ["2014", "2014-03", "2151-03-17", "2014-03-17T23:14", "-P3W", "P1.5Y", "PT6H", "-PT30M", "P0D"]
)
_json = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.floats(-1e9, 1e9) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def annotations(draw, text):
    segmented = Annotation.from_cuts(text, draw(st.sets(st.integers(0, len(text)), max_size=6)))
    order = draw(st.permutations(range(len(segmented.segments))))
    pairs = [(first, second) for place, first in enumerate(order) for second in order[place + 1 :]]
    ordered = segmented.with_edges(draw(st.lists(st.sampled_from(pairs), max_size=8)) if pairs else ())
    indices = st.sampled_from(order)
    return ordered.with_times(draw(st.dictionaries(indices, _times, max_size=3)), draw(st.none() | indices))


@st.composite
def labellings(draw, text, annotator, status):
    annotation = draw(annotations(text))
    origin = draw(st.sampled_from([Origin(), Origin(Layers.ORDER, True, "model-1", "ab12"), Origin(assisted=False)]))
    pairs = frozenset([PairPin.of(annotation, 0, 1)] if annotation.cuts else [])
    pins = draw(st.sampled_from([Pins(), Pins(frozenset(annotation.cuts), pairs=pairs)]))
    notes = tuple(Note(0, "segment", note) for note in draw(st.lists(texts, max_size=1)))
    return Labelling(annotator, annotation, status, origin, pins, notes)


@st.composite
def corpora(draw):
    documents = []
    for identifier in draw(st.lists(names, min_size=1, max_size=3, unique=True)):
        text = draw(texts)
        # Proposals come last, as they do from Label Studio.
        statuses = [Status.SUBMITTED, Status.GOLD, Status.DRAFT, Status.PROPOSAL][draw(st.integers(0, 3)) :]
        authors = zip(draw(st.lists(names, max_size=4, unique=True)), statuses, strict=False)
        meta = draw(st.dictionaries(names | st.sampled_from(["id", "text", "tdag"]), _json, max_size=2))
        made = tuple(draw(labellings(text, annotator, status)) for annotator, status in authors)
        documents.append(Document(identifier, text, meta, made, draw(st.sampled_from([None, (), (len(text) - 1,)]))))
    return documents


def written(documents, format="json", **options):
    stream = io.BytesIO()
    write_corpus(documents, stream, format=format, **options)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
