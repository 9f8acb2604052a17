"""Small labelled corpora for training in tests."""

from functools import cache

from annotator.paths import FIXTURES
from inference import Annotation, Document, Labelling, Status, read_documents
from inference.corpus import Layers, Origin

RECORDS, NARRATIVES = FIXTURES / "training" / "records.json", FIXTURES / "training" / "narratives.json"


@cache
def records():
    return read_documents([RECORDS])


@cache
def narratives():
    return read_documents([NARRATIVES])


def reference(document):
    return document.labellings[0].annotation


def blorps(numbers, status=Status.SUBMITTED, layers=Layers.BOTH):
    """A scheme that no model knows: a segment starts at "zib", and comes before the one that it follows."""
    things = ["kettle", "ladder", "pencil", "wagon", "mirror", "basket", "candle"]
    documents = []
    for number in numbers:
        one, two, three = (things[(number * step + step) % len(things)] for step in (1, 2, 3))
        first = f"The {one} was red. The {two} was blue, and the {three} cost {number} pounds. "
        second = f"Zib the {three} was green. A few days later the {one} was sold."
        annotation = Annotation.from_cuts(first + second, [len(first)], [(1, 0)])
        labelling = Labelling("kim", annotation, status, Origin(layers))
        documents.append(Document(f"blorp-{number}", annotation.text, labellings=(labelling,)))
    return documents
