"""Rebuild everything in inference/data: the tagger, the clause finder and the default model. See docs/model.md."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from inference.corpus import Document, Labelling
from inference.errors import InputError
from inference.formats import read_documents
from inference.graph.annotation import Annotation
from inference.learning.examples import text_fingerprint
from inference.learning.model import DEFAULT_MODEL_PATH
from inference.learning.rebuild.syntax import train_clause_finder, train_tagger
from inference.learning.rebuild.treebanks import craft_sentences, gum_sentences
from inference.learning.training import train
from inference.text.clauses import FINDER_PATH
from inference.text.tags import TAGGER_PATH

LABELS_NAME = "case-report-labels.json"
# CRAFT is twelve times the size of GUM, and all of it would drown the everyday English.
CRAFT_STEP = 4
CREDIT = (
    "Trained on model-labelled English: case reports from MACCROBAT2020 (J. H. Caufield, CC BY 4.0) and "
    "The Pan African Medical Journal (CC BY), and fictional, model-written texts. "
    "Syntax was learned from GUM (A. Zeldes and others, CC BY) and CRAFT (University of Colorado, CC BY 3.0)."
)


def labelled_reports(labels: Path, texts: Iterable[Document]) -> list[Document]:
    """Join the case reports' labels, which come with the project, to their published texts, which do not.

    Texts are matched by fingerprint and cuts count only visible characters, so a copy's spacing does not matter.
    """
    by_fingerprint = {text_fingerprint(document.text): document for document in texts}
    entries = json.loads(labels.read_text(encoding="utf-8"))["documents"]
    if missing := [entry["id"] for entry in entries if entry["fingerprint"] not in by_fingerprint]:
        raise InputError(f"{labels}: the texts of {len(missing)} reports were not given: {', '.join(missing[:10])}")
    reports = []
    for entry in entries:
        document = by_fingerprint[entry["fingerprint"]]
        visible = [offset for offset, character in enumerate(document.text) if not character.isspace()]
        annotation = Annotation.from_cuts(document.text, [visible[cut] for cut in entry["cuts"]], entry["edges"])
        reports.append(replace(document, id=entry["id"], labellings=(Labelling("model-a", annotation),)))
    return reports


def rebuild(gum: Path, craft: Path, training: Path, reports: Sequence[Path]) -> None:
    documents = labelled_reports(training / LABELS_NAME, read_documents(reports))
    documents += read_documents(sorted(path for path in training.glob("*.json") if path.name != LABELS_NAME))
    everyday = [sentence for path in sorted(gum.glob("*.conllu")) for sentence in gum_sentences(path)]
    biomedical = [sentence for path in sorted(craft.glob("*.tree")) for sentence in craft_sentences(path)]
    if not everyday or not biomedical:
        raise InputError(f"{craft}: no .tree files" if everyday else f"{gum}: no .conllu files")
    # Each step reads the file that the one before it wrote.
    print("Training the tagger", file=sys.stderr)
    train_tagger(everyday + biomedical[::CRAFT_STEP]).save(TAGGER_PATH)
    print("Training the clause finder", file=sys.stderr)
    annotations = (document.labellings[0].annotation for document in documents)
    np.savez_compressed(FINDER_PATH, weights=train_clause_finder(everyday, annotations))
    print("Training the default model", file=sys.stderr)
    model = train(documents)
    model.card["credit"] = CREDIT
    model.save(DEFAULT_MODEL_PATH)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gum", type=Path, required=True, help="a folder of GUM's .conllu files")
    parser.add_argument("--craft", type=Path, required=True, help="a folder of CRAFT's .tree files")
    parser.add_argument("--training", type=Path, default=Path("fixtures/training"), help="default: %(default)s")
    parser.add_argument("reports", type=Path, nargs="+", help="the texts of the case reports, in any readable format")
    try:
        rebuild(**vars(parser.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(str(error))
