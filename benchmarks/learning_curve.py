"""Does a model learn a new genre from a few documents, and keep what it knew?

python -m benchmarks.learning_curve --base CORPUS... --genre CORPUS... [--sizes N...]

A base model is trained without the genre, and without a fifth of its own documents. It is adapted to more and more of
one half of the genre and scored on the other half, then the halves change places; each figure is the mean of the two.
"""

import argparse
import json
import random
from pathlib import Path
from statistics import fmean

from inference import Document, read_documents
from inference.learning.evaluation.scoring import score_model
from inference.learning.model import Model
from inference.learning.training import adapt, train

FIGURES = ("corrections", "boundary_f", "pair_accuracy", "pair_macro_f")


def mean_scores(models: list[Model], corpora: list[list[Document]]) -> dict[str, float]:
    scores = list(map(score_model, models, corpora))
    return {name: round(fmean(score[name] for score in scores), 1) for name in FIGURES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, nargs="+", required=True)
    parser.add_argument("--genre", type=Path, nargs="+", required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5, 10, 20, 40])
    options = parser.parse_args()
    known, genre = read_documents(options.base), read_documents(options.genre)
    random.Random(0).shuffle(genre)
    halves = [genre[::2], genre[1::2]]
    base = train(document for index, document in enumerate(known) if index % 5)
    curve = []
    for size in (0, *(size for size in options.sizes if size <= len(halves[1]))):
        models = [adapt(base, half[:size]) if size else base for half in halves]
        new, old = mean_scores(models, halves[::-1]), mean_scores(models, [known[::5]] * 2)
        curve.append({"documents": size, "new_genre": new, "base_genres": old})
    print(json.dumps(curve, indent=1))


if __name__ == "__main__":
    main()
