"""Promotion: a new version is scored beside the model in use, and takes over only if it leaves no more
corrections a document."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import transaction

from annotator.core.wording import counted
from annotator.learning import model_files, proposals
from annotator.models import Project, TrainedModel
from inference import corpus
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.learning.model import Model

FIGURES = ("corrections", "overall", "boundary_f", "pair_accuracy")
EARLIER_VERSIONS_ON_THE_CURVE = 6
# Ten finished documents hold out this many. A win on fewer is too likely to be luck to act on unasked.
FEWEST_HELD_OUT = 3

Scores = dict[str, float | None]


class Evaluation(NamedTuple):
    """`scores` is None if no held-out document could tell; `incumbent_scores` also if that model won't load."""

    incumbent: TrainedModel | None
    incumbent_works: bool
    documents: int
    scores: Scores | None
    incumbent_scores: Scores | None
    earlier: list[dict[str, Any]]
    # Finished texts that could not be held out, or scored, because a model has trained on them.
    known: int = 0

    @property
    def should_promote(self) -> bool:
        ours, theirs = (scores["corrections"] if scores else None for scores in (self.scores, self.incumbent_scores))
        is_no_worse = ours is not None and theirs is not None and ours <= theirs
        return not self.incumbent_works or (is_no_worse and self.documents >= FEWEST_HELD_OUT)


def usable(candidates: Iterable[TrainedModel | None]) -> dict[TrainedModel | None, "Model"]:
    """Those of the versions that load."""
    models = {}
    for version in candidates:
        with suppress(InputError):
            models[version] = model_files.load(version)
    return models


def evaluate(
    project: Project,
    model: "Model",
    held_out: list[corpus.Document],
    *,
    with_curve: bool,
    progress: Callable[[float, str], None],
    known: int = 0,
) -> Evaluation:
    """Score `model` and its incumbent on the documents that neither has seen; for a curve, the earlier versions too."""
    from inference.learning.evaluation.scoring import score_model
    from inference.learning.examples import text_fingerprint

    project.refresh_from_db(fields=["active_model"])
    incumbent = project.active_model
    lineage = _lineage(project) if with_curve else []
    others = usable({incumbent, *lineage})
    seen = {text for each in (model, *others.values()) for text in each.card["texts"]}
    documents = [document for document in held_out if text_fingerprint(document.text) not in seen]
    known += len(held_out) - len(documents)

    def score(each: "Model", done: int) -> Scores:
        progress(done / (len(others) + 1), "Scoring on the held-out documents")
        figures = score_model(each, documents)
        return {name: figures[name] for name in FIGURES}

    ours = score(model, 0)
    if ours["corrections"] is None:
        return Evaluation(incumbent, incumbent in others, 0, None, None, [], known)
    theirs = {version: score(each, done) for done, (version, each) in enumerate(others.items(), 1)}
    earlier = [_point(version, theirs[version]) for version in lineage if version in theirs]
    return Evaluation(incumbent, incumbent in others, len(documents), ours, theirs.get(incumbent), earlier, known)


@transaction.atomic
def conclude(version: TrainedModel, evaluation: Evaluation) -> str:
    """Record the evaluation, let the version take over if it is no worse, and say what happened."""
    project = version.project
    project.lock()
    version.refresh_from_db(fields=["removed"])
    undisturbed = project.active_model == evaluation.incumbent and not version.removed
    is_kept = project.model_pinned and evaluation.incumbent_works
    version.took_over = evaluation.should_promote and undisturbed and not is_kept
    if evaluation.scores:
        version.trial = {
            "documents": evaluation.documents,
            "scores": evaluation.scores,
            "rival": evaluation.incumbent.number if evaluation.incumbent else None,
            "rival_scores": evaluation.incumbent_scores,
        }
        earlier = [point for point in evaluation.earlier if point["version"] != version.number]
        version.curve = [*earlier, _point(version, evaluation.scores)] if earlier else []
    version.save(update_fields=["trial", "curve", "took_over"])
    if version.took_over:
        project.active_model, project.model_pinned = version, False
        project.save(update_fields=["active_model", "model_pinned"])
        transaction.on_commit(lambda: proposals.after_import(project=project))
    return _verdict(version, evaluation, undisturbed)


def _verdict(version: TrainedModel, evaluation: Evaluation, undisturbed: bool) -> str:
    name, incumbent = str(version).capitalize(), model_files.label(evaluation.incumbent)
    if not undisturbed:
        return f"{name} has not taken over, because a manager changed the project's models while it was being scored."
    if not evaluation.incumbent_works:
        return f"{name} is now in use, because {incumbent} cannot be loaded."
    if not evaluation.scores or not evaluation.incumbent_scores:
        return f"{name} has not taken over: there is no held-out document to score it on. {_advice(evaluation)}"
    outcome = "It is now in use." if version.took_over else f"That is worse, so {incumbent} stays in use."
    if evaluation.documents < FEWEST_HELD_OUT:
        outcome = f"It takes {FEWEST_HELD_OUT} to decide, so {incumbent} stays in use. {_advice(evaluation)}"
    elif evaluation.should_promote and not version.took_over:
        outcome = (
            f"That is no worse, but a manager went back to {incumbent}, so it stays in use. "
            "On the models page you can choose the new version, or let new versions take over again."
        )
    return (
        f"On {counted(evaluation.documents, 'held-out document')}, {version} left "
        f"{evaluation.scores['corrections']:.2f} corrections a document, and {incumbent} "
        f"{evaluation.incumbent_scores['corrections']:.2f}. {outcome}"
    )


def _advice(evaluation: Evaluation) -> str:
    if not evaluation.known:
        return "Finish more documents and train again, or choose it on the models page."
    return (
        f"{evaluation.known:,} of the finished texts cannot test it, because the default model or another being "
        "compared was trained on them. Finish texts that are new to the models, or choose it on the models page."
    )


def _lineage(project: Project) -> list[TrainedModel | None]:
    """The default model, then trained versions spread from the first to the latest."""
    trained = list(project.versions.filter(source=TrainedModel.Source.TRAINED, removed=False).order_by("number"))
    last, steps = len(trained) - 1, EARLIER_VERSIONS_ON_THE_CURVE - 1
    picked = {round(step * last / steps) for step in range(steps + 1)}
    return [None, *(version for index, version in enumerate(trained) if index in picked)]


def _point(version: TrainedModel | None, scores: Scores) -> dict[str, Any]:
    return {"version": version.number if version else None, "documents": version.documents if version else 0, **scores}
