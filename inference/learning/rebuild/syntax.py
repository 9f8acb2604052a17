"""Training the part-of-speech tagger and the clause finder, which all models share."""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from inference.graph.annotation import Annotation
from inference.learning.estimators.linear import fit_logistic
from inference.learning.rebuild.treebanks import Word
from inference.text.analysis import analyse, term_of
from inference.text.clauses import token_features
from inference.text.hashing import FeatureBags
from inference.text.tags import Tagger, default_tagger


def train_tagger(sentences: Iterable[Sequence[Word]]) -> Tagger:
    from nltk.tag import PerceptronTagger

    tagger = PerceptronTagger(load=False)
    random.seed(0)  # NLTK shuffles with the global generator.
    tagger.train([[(word.form, word.tag) for word in sentence] for sentence in sentences], nr_iter=5)
    return Tagger.from_nltk(tagger.model.weights, tagger.tagdict, tagger.classes)


def train_clause_finder(sentences: Iterable[Sequence[Word]], annotations: Iterable[Annotation]) -> np.ndarray:
    """The weights of `inference.text.clauses`: a column for clause units, and one for segment boundaries."""
    units = (([word.form for word in sentence], [word.opens_clause for word in sentence]) for sentence in sentences)
    boundaries = (sentence for annotation in annotations for sentence in _cut_sentences(annotation))
    return np.column_stack([_fit_starts(units), _fit_starts(boundaries)]).round(2).astype(np.float16)


def _cut_sentences(annotation: Annotation) -> Iterable[tuple[list[str], list[bool]]]:
    analysed, cuts = analyse(annotation.text), set(annotation.cuts)
    for start, end in analysed.sentences:
        yield analysed.words[start:end], [offset in cuts for offset, _ in analysed.spans[start:end]]


def _fit_starts(sentences: Iterable[tuple[list[str], list[bool]]]) -> np.ndarray:
    rows: list[tuple[str, ...]] = []
    labels: list[bool] = []
    for words, opens in sentences:
        # A sentence's first token is a candidate anyway.
        rows += list(token_features(list(map(term_of, words)), default_tagger().tag(words)))[1:]
        labels += opens[1:]
    return fit_logistic(FeatureBags.of(rows).matrix(), np.array(labels)[:, None], strength=0.3)
