"""The thesis's experiments (chapter 7), on any corpus: by cross-validation, or on a model that is already trained."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from inference.corpus import Document, Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.matrices import relation_codes
from inference.learning.evaluation import measures, scoring
from inference.learning.examples import labelled, references, text_fingerprint
from inference.learning.model import Model
from inference.learning.recipes.one_stage import fit_one_stage, one_stage_codes
from inference.learning.scorer import Progress, no_progress, part_of
from inference.learning.training import train
from inference.proposing.proposer import Proposer, cut_chances, pair_chances
from inference.text.analysis import analyse
from inference.text.clauses import find_candidates

DECODERS = ("ilp", "best-first", "reading-order")
Report = dict[str, Any]


def cross_validate(
    documents: Iterable[Document],
    *,
    recipe: str = "default",
    folds: int | None = 5,
    decoders: Sequence[str] = DECODERS,
    progress: Progress = no_progress,
) -> Report:
    """Score each document by a model that never saw its text. With `folds` None, leave out one text at a time."""
    usable = labelled(documents)
    prints = [text_fingerprint(document.text) for document in usable]
    texts = {fingerprint: index for index, fingerprint in enumerate(dict.fromkeys(prints))}
    if len(texts) < 2:
        raise InputError("cross-validation needs at least two different annotated documents")
    if folds is not None and folds < 2:
        raise InputError(f"there must be at least 2 folds, not {folds}")
    folds = min(folds or len(texts), len(texts))
    fold_of = [texts[fingerprint] % folds for fingerprint in prints]
    tally = _Tally(decoders)
    for fold in range(folds):
        step = part_of(progress, fold / folds, (fold + 1) / folds)
        rest = [document for document, own in zip(usable, fold_of, strict=True) if own != fold]
        model = train(rest, recipe, part_of(step, 0, 0.7))
        ordered = [reference for document in rest for reference in references(document, Layers.ORDER)[:1]]
        held_out = [document for document, own in zip(usable, fold_of, strict=True) if own == fold]
        tally.add_all(model, fit_one_stage(ordered), held_out, part_of(step, 0.8, 1))
    return {"recipe": recipe, "folds": folds, "documents": len(usable), **tally.report()}


def examine(
    model: Proposer,
    documents: Iterable[Document],
    *,
    decoders: Sequence[str] = DECODERS,
    progress: Progress = no_progress,
) -> Report:
    """Score a trained model, or any proposer. `seen` counts the documents that it was trained on, which flatter it."""
    usable, known = labelled(documents), set(model.card["texts"] if isinstance(model, Model) else ())
    tally = _Tally(decoders)
    tally.add_all(model, None, usable, progress)
    seen = sum(text_fingerprint(document.text) in known for document in usable)
    return {"model": model.name, "documents": len(usable), "seen": seen, **tally.report()}


class _Tally:
    """Counts pooled over documents, each judged by its first gold or submitted annotation.

    The leading figures are those of the first decoder.
    """

    def __init__(self, decoders: Sequence[str]) -> None:
        self.decoders = decoders
        self.counts: list[scoring.Counts] = []
        self.ids: list[str] = []
        self.candidates, self.sentences = np.zeros(3, int), 0
        self.calibration = {"boundaries": np.zeros((2, 10)), "pairs": np.zeros((2, 10))}
        self.tables: dict[str, dict[str, Any]] = {
            table: defaultdict(int) for table in ("pairs", "clauses_manual", "clauses_automatic")
        }

    def add_all(
        self, model: Proposer, one_stage: np.ndarray | None, documents: Sequence[Document], progress: Progress
    ) -> None:
        for done, document in enumerate(documents, 1):
            attempts = {decoder: scoring.attempt_of(model, document, decoder) for decoder in self.decoders}
            self.counts.append(scoring.count(document, attempts[self.decoders[0]]))
            self.ids.append(document.id)
            for reference in references(document, Layers.SEGMENTS)[:1]:
                self._add_candidates(model, reference)
            for reference in references(document, Layers.ORDER)[:1]:
                self._add_order(model, one_stage, reference, attempts)
            progress(done / len(documents), "Scoring")

    def _add_candidates(self, model: Proposer, reference: Annotation) -> None:
        text, candidates = reference.text, find_candidates(reference.text)
        self.candidates += measures.boundary_counts(reference.cuts, candidates)
        self.sentences += len(analyse(text).sentences)
        chances = cut_chances(model, text, candidates)
        came_true = np.isin(list(chances), reference.cuts)
        self.calibration["boundaries"] += measures.calibration_counts(np.array([*chances.values()]), came_true)

    def _add_order(
        self, model: Proposer, one_stage: np.ndarray | None, reference: Annotation, attempts: dict[str, scoring.Attempt]
    ) -> None:
        if len(starts := measures.clause_starts(reference)) < 2:
            return
        text = reference.text
        pairs, clauses = relation_codes(reference.order), measures.clause_codes(reference, starts)

        def count(table: str, method: str, codes: np.ndarray) -> None:
            self.tables[table][method] += measures.confusion(pairs if table == "pairs" else clauses, codes)

        for decoder, (automatic, manual) in attempts.items():
            if automatic and manual:
                count("pairs", decoder, relation_codes(manual.order))
                count("clauses_manual", decoder, measures.clause_codes(manual, starts))
                count("clauses_automatic", decoder, measures.clause_codes(automatic, starts))
        chances, upper = pair_chances(model, reference), np.triu_indices(len(pairs), 1)
        local = chances.argmax(axis=2)
        count("pairs", "local", local)
        self.calibration["pairs"] += measures.calibration_counts(chances.max(axis=2)[upper], (local == pairs)[upper])
        if one_stage is not None:
            count("clauses_automatic", "one-stage", one_stage_codes(one_stage, text, starts))
        for table in self.tables:
            count(table, "baseline", np.zeros_like(pairs if table == "pairs" else clauses))

    def report(self) -> Report:
        found, offered, wanted = self.candidates.tolist()
        summary = scoring.summary(self.ids, self.counts)
        return {
            **summary,
            "candidates": {
                "recall": measures.percent(found, wanted),
                "per_sentence": round(offered / self.sentences, 2) if self.sentences else None,
            },
            "boundaries": {name: summary[f"boundary_{name}"] for name in ("precision", "recall", "f")},
            "calibration_error": {name: measures.calibration_error(bins) for name, bins in self.calibration.items()},
            **{
                table: {method: measures.relation_figures(counts) for method, counts in methods.items()}
                for table, methods in self.tables.items()
            },
        }
