"""Rebuild everything in inference/data: the tagger, the clause finder, the time model, the encoder and the default
model. See docs/model.md.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inference.corpus import Document
from inference.errors import InputError
from inference.formats import read_documents
from inference.learning.encoder.runtime import ENCODERS
from inference.learning.model import DEFAULT_MODEL_PATH
from inference.learning.rebuild.labels import training_documents
from inference.learning.rebuild.syntax import train_clause_finder, train_tagger
from inference.learning.rebuild.times import rebuild_time_model
from inference.learning.rebuild.treebanks import craft_sentences, gum_sentences
from inference.learning.training import train
from inference.text.clauses import FINDER_PATH
from inference.text.tags import TAGGER_PATH

# CRAFT is twelve times the size of GUM, and all of it would drown the everyday English.
CRAFT_STEP = 4
CREDIT = (
    "Trained on model-labelled English: case reports from MACCROBAT2020 (J. H. Caufield, CC BY 4.0), case reports and "
    "abstracts collected in the E3C corpus (CC BY), sample notes from MTSamples.com, and fictional, model-written "
    "texts. Syntax was learned from GUM (A. Zeldes and others, CC BY) and CRAFT (University of Colorado, CC BY 3.0). "
    "The encoder began as all-MiniLM-L6-v2 (Sentence Transformers, Apache 2.0)."
)


def rebuild(
    gum: Path, craft: Path, training: Path, checkpoint: Path, encoder: str | None, texts: Sequence[Path]
) -> None:
    documents = training_documents(training, read_documents(texts))
    # Each step reads the files that the ones before it wrote.
    _rebuild_syntax(gum, craft, documents)
    print("Training the time model", file=sys.stderr)
    rebuild_time_model(documents)
    encoder = encoder or _fine_tune_encoder(documents, checkpoint)
    rebuild_default_model(documents, encoder)


def rebuild_default_model(documents: Sequence[Document], encoder: str) -> None:
    print("Training the default model", file=sys.stderr)
    model = train(documents).with_encoder(encoder)
    model.card["credit"] = CREDIT
    model.save(DEFAULT_MODEL_PATH)


def _rebuild_syntax(gum: Path, craft: Path, documents: Sequence[Document]) -> None:
    everyday = [sentence for path in sorted(gum.glob("*.conllu")) for sentence in gum_sentences(path)]
    biomedical = [sentence for path in sorted(craft.glob("*.tree")) for sentence in craft_sentences(path)]
    if not everyday or not biomedical:
        raise InputError(f"{craft}: no .tree files" if everyday else f"{gum}: no .conllu files")
    print("Training the tagger", file=sys.stderr)
    train_tagger(everyday + biomedical[::CRAFT_STEP]).save(TAGGER_PATH)
    print("Training the clause finder", file=sys.stderr)
    annotations = (document.labellings[0].annotation for document in documents)
    np.savez_compressed(FINDER_PATH, weights=train_clause_finder(everyday, annotations))


def _fine_tune_encoder(documents: Sequence[Document], checkpoint: Path) -> str:
    from inference.learning.rebuild.encoder_export import export
    from inference.learning.rebuild.encoder_training import EPOCHS, Training, lesson_of, pretrained_tokenizer

    print("Fine-tuning the encoder", file=sys.stderr)
    tokenizer, training = pretrained_tokenizer(), Training(checkpoint)
    compiled = tokenizer.compile()
    lessons = [lesson_of(compiled, document.labellings[0].annotation) for document in documents]
    while training.epoch < EPOCHS:
        training.run_epoch(lessons)
    return export(training.average.module, tokenizer, ENCODERS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gum", type=Path, required=True, help="a folder of GUM's .conllu files")
    parser.add_argument("--craft", type=Path, required=True, help="a folder of CRAFT's .tree files")
    parser.add_argument("--training", type=Path, default=Path("fixtures/training"), help="default: %(default)s")
    parser.add_argument(
        "--checkpoint",
        type=Path,
        default=Path("encoder-checkpoint.pt"),
        help="where fine-tuning is saved after each epoch, and taken up again; default: %(default)s",
    )
    parser.add_argument(
        "--encoder", metavar="NAME", help="keep this encoder of inference/data/encoders, and train none"
    )
    parser.add_argument("texts", type=Path, nargs="+", help="the published texts, in any readable format")
    try:
        rebuild(**vars(parser.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(str(error))
