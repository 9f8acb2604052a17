"""Each annotator's and each proposer's score against the project's gold."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.urls import reverse

from annotator.models import Job, Project
from annotator.scoring import counting
from annotator.scoring.entries import HAS_GOLD, Scored, entries_of
from annotator.scoring.gold_sources import Source
from inference.learning.evaluation import scoring
from inference.learning.evaluation.scoring import Counts


class DocumentScore(NamedTuple):
    document: int
    external_id: str
    # None where a model or a chat server answered only to be scored.
    annotation: int | None
    gold_source: Source
    counts: Counts

    @property
    def figures(self) -> dict[str, Any]:
        return scoring.figures([self.counts])


@dataclass
class Score:
    kind: Scored
    name: str
    by_document: list[DocumentScore] = field(default_factory=list)
    # How many documents are left out, for each reason.
    left_out: dict[str, int] = field(default_factory=dict)
    waiting: int = 0

    @cached_property
    def gold_sources(self) -> dict[str, int]:
        return {source.value: len(self._counts(source)) for source in Source}

    @cached_property
    def overall(self) -> dict[str, Any]:
        return _summary(self._counts(*Source))

    @cached_property
    def independent(self) -> dict[str, Any]:
        """On the gold that is known to owe nothing to them."""
        return _summary(self._counts(Source.OTHERS))

    @property
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        return scoring.intervals(self._counts(*Source))

    def _counts(self, *sources: Source) -> list[Counts]:
        return [one.counts for one in self.by_document if one.gold_source in sources]


class GoldScores(NamedTuple):
    gold_documents: int
    scores: list[Score]
    # It counts what is still `waiting`.
    job: Job | None


def scores_of(project: Project) -> GoldScores:
    entries = list(entries_of(project))
    items = [item for entry in entries for item in entry.items]
    results, job = counting.so_far(project, items, count_ahead, "Score against gold")
    scores: dict[tuple[Scored, str], Score] = {}
    for entry in entries:
        score = scores.setdefault((entry.kind, entry.name), Score(entry.kind, entry.name))
        parts = [results.get(item) for item in entry.items]
        counted = [part for part in parts if isinstance(part, Counts)]
        if reasons := [part for part in parts if isinstance(part, str)]:
            score.left_out[reasons[0]] = score.left_out.get(reasons[0], 0) + 1
        elif len(counted) < len(parts):
            score.waiting += 1
        else:
            document = entry.document
            found = DocumentScore(document.pk, document.name, entry.annotation, entry.source, counting.total(counted))
            score.by_document.append(found)
    ordered = sorted(
        scores.values(), key=lambda one: (list(Scored).index(one.kind), "" if one.kind == Scored.MODEL else one.name)
    )
    return GoldScores(project.documents.filter(HAS_GOLD).count(), ordered, job)


def count_ahead(job: Job) -> dict[str, Any]:
    counting.in_job(job, [item for entry in entries_of(job.project) for item in entry.items])
    link = {"label": "See the scores", "url": reverse("gold-scores", args=[job.project_id])}
    return {"message": "The scores against gold are ready.", "link": link}


def worst_first(score: Score) -> list[DocumentScore]:
    return sorted(score.by_document, key=lambda one: -(one.figures["corrections"] or 0))


def _summary(documents: list[Counts]) -> dict[str, Any]:
    return {
        **scoring.figures(documents),
        "documents": len(documents),
        "cut_alike": sum(bool(counts.pairs.any() or counts.exact_moves.any()) for counts in documents),
        "corrections_interval": scoring.corrections_interval(documents),
    }
