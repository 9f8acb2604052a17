"""The labels of published texts. They come with the project, and the texts do not.

A text is matched by its fingerprint, and cuts count only visible characters, so a copy's spacing does not matter.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inference.corpus import Document, Labelling
from inference.errors import InputError
from inference.formats import read_documents
from inference.graph.annotation import Annotation
from inference.learning.examples import text_fingerprint

LABELS_NAME = "published-labels.json"


def training_documents(folder: Path, published_texts: Iterable[Document]) -> list[Document]:
    """The published texts with their labels, then the fictional documents."""
    fictional = sorted(path for path in folder.glob("*.json") if path.name != LABELS_NAME)
    return [*with_labels(folder / LABELS_NAME, published_texts), *read_documents(fictional)]


def with_labels(labels: Path, texts: Iterable[Document]) -> list[Document]:
    by_fingerprint = {text_fingerprint(document.text): document for document in texts}
    entries = json.loads(labels.read_text(encoding="utf-8"))["documents"]
    if missing := [entry["id"] for entry in entries if entry["fingerprint"] not in by_fingerprint]:
        raise InputError(f"{labels}: the texts of {len(missing)} documents were not given: {', '.join(missing[:10])}")
    documents = []
    for entry in entries:
        document = by_fingerprint[entry["fingerprint"]]
        visible = [offset for offset, character in enumerate(document.text) if not character.isspace()]
        annotation = Annotation.from_cuts(document.text, [visible[cut] for cut in entry["cuts"]], entry["edges"])
        annotation = annotation.with_times(entry.get("times", ()), entry.get("central"))
        labellings = (Labelling("model-a", annotation),)
        documents.append(replace(document, id=entry["id"], meta=entry["meta"], labellings=labellings))
    return documents
