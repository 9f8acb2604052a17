"""Word embeddings: a short vector for each word, close to those of the words that share segments with it."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from inference.text.analysis import AnalysedText
from inference.text.vocabulary import kind_of

SHAPE = (2**16, 40)
_STEM = 6


def embedding_rows(analysed: AnalysedText) -> np.ndarray:
    """Two rows of the embedding table for each token: its stem's and its kind's. Row 0 stands for nothing."""
    stems = [term[:_STEM] if tag[0] in "NVJ" else "" for term, tag in zip(analysed.terms, analysed.tags, strict=True)]
    kinds = [kind_of(term).upper() for term in analysed.terms]
    return np.array([[crc32(word.encode()) % SHAPE[0] for word in words] for words in (stems, kinds)]).T


def fit_embeddings(segments: Iterable[np.ndarray]) -> np.ndarray:
    """Latent semantic analysis of segments, each given as its rows of the table."""
    from scipy.sparse import csr_array
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    rows = [np.unique(words) for words in segments]
    embeddings = np.zeros(SHAPE, np.float16)
    every = np.concatenate([np.zeros(0, int), *rows])
    counts = np.bincount(every, minlength=SHAPE[0])
    if len(columns := np.flatnonzero(counts[1:] >= 3) + 1):
        matrix = csr_array((np.ones(len(every)), every, np.cumsum([0, *map(len, rows)])), shape=(len(rows), SHAPE[0]))
        rarity = np.log(len(rows) / counts[columns])
        axes = randomized_svd(normalize(matrix[:, columns] * rarity), SHAPE[1], n_iter=4, random_state=0)[2]
        embeddings[columns, : len(axes)] = axes.T * rarity[:, None]
    return embeddings


def span_vectors(embeddings: np.ndarray, words: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """The sum of the words' vectors over each range of tokens, a range being the last axis of `ranges`."""
    totals = np.zeros((len(words) + 1, SHAPE[1]), np.float32)
    np.cumsum(embeddings[words].sum(axis=1, dtype=np.float32), axis=0, out=totals[1:])
    return totals[ranges[..., 1]] - totals[ranges[..., 0]]


def directions(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-3)


def similarities(vectors: np.ndarray, pairs: Sequence[tuple[int, int]]) -> np.ndarray:
    """Cosines between pairs of places on the second axis: by the first few dimensions, by more, and by all."""
    first, second = np.transpose(pairs)
    units = (directions(vectors[..., :count]) for count in (6, 16, SHAPE[1]))
    return np.hstack([(unit[:, first] * unit[:, second]).sum(axis=-1) for unit in units])
