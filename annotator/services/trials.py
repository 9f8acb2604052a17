"""A new version's trial: it is scored beside the model in use, and takes over only if it is no worse."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import transaction

from annotator.models import Project, TrainedModel
from annotator.services import model_files, proposals
from inference import corpus
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.learning.model import Model

FIGURES = ("overall", "boundary_f", "pair_accuracy")
EARLIER_VERSIONS_ON_THE_CURVE = 6
# Ten finished documents hold out this many. A win on fewer is too likely to be luck to act on unasked.
FEWEST_HELD_OUT = 3

Scores = dict[str, float | None]


class Trial(NamedTuple):
    """`scores` is None if no held-out document could tell, and `rival_scores` also if the rival cannot be loaded."""

    rival: TrainedModel | None
    rival_works: bool
    documents: int
    scores: Scores | None
    rival_scores: Scores | None
    earlier: list[dict[str, Any]]

    @property
    def is_won(self) -> bool:
        ours, theirs = (scores["overall"] if scores else None for scores in (self.scores, self.rival_scores))
        is_no_worse = ours is not None and theirs is not None and ours >= theirs
        return not self.rival_works or (is_no_worse and self.documents >= FEWEST_HELD_OUT)


def usable(candidates: Iterable[TrainedModel | None]) -> dict[TrainedModel | None, "Model"]:
    """Those of the versions that load."""
    models = {}
    for version in candidates:
        with suppress(InputError):
            models[version] = model_files.load(version)
    return models


def hold(
    project: Project,
    model: "Model",
    held_out: list[corpus.Document],
    *,
    with_curve: bool,
    progress: Callable[[float, str], None],
) -> Trial:
    """Score `model` and its rival on the documents that neither has seen; for a curve, the earlier versions too."""
    from inference.learning.evaluation import score_model
    from inference.learning.examples import text_fingerprint

    project.refresh_from_db(fields=["active_model"])
    rival = project.active_model
    lineage = _lineage(project) if with_curve else []
    others = usable({rival, *lineage})
    seen = {text for each in (model, *others.values()) for text in each.card["texts"]}
    documents = [document for document in held_out if text_fingerprint(document.text) not in seen]

    def score(each: "Model", done: int) -> Scores:
        progress(done / (len(others) + 1), "Scoring on the held-out documents")
        figures = score_model(each, documents)
        return {name: figures[name] for name in FIGURES}

    ours = score(model, 0)
    if ours["overall"] is None:
        return Trial(rival, rival in others, 0, None, None, [])
    theirs = {version: score(each, done) for done, (version, each) in enumerate(others.items(), 1)}
    earlier = [_point(version, theirs[version]) for version in lineage if version in theirs]
    return Trial(rival, rival in others, len(documents), ours, theirs.get(rival), earlier)


@transaction.atomic
def conclude(version: TrainedModel, trial: Trial) -> str:
    """Record the trial, let the version take over if it won, and say what happened."""
    project = version.project
    project.lock()
    version.refresh_from_db(fields=["removed"])
    undisturbed = project.active_model == trial.rival and not version.removed
    version.took_over = trial.is_won and undisturbed
    if trial.scores:
        version.trial = {
            "documents": trial.documents,
            "scores": trial.scores,
            "rival": trial.rival.number if trial.rival else None,
            "rival_scores": trial.rival_scores,
        }
        earlier = [point for point in trial.earlier if point["version"] != version.number]
        version.curve = [*earlier, _point(version, trial.scores)] if earlier else []
    version.save(update_fields=["trial", "curve", "took_over"])
    if version.took_over:
        project.active_model = version
        project.save(update_fields=["active_model"])
        transaction.on_commit(lambda: proposals.after_import(project=project))
    return _verdict(version, trial, undisturbed)


def _verdict(version: TrainedModel, trial: Trial, undisturbed: bool) -> str:
    name, rival = str(version).capitalize(), model_files.label(trial.rival)
    if not undisturbed:
        return f"{name} has not taken over, because a manager changed the project's models while it was being scored."
    if not trial.rival_works:
        return f"{name} is now in use, because {rival} cannot be loaded."
    if not trial.scores or not trial.rival_scores:
        return (
            f"{name} has not taken over: there is no held-out document to score it on. "
            "Finish more documents and train again, or choose it on the models page."
        )
    outcome = "It is now in use." if version.took_over else f"That is worse, so {rival} stays in use."
    if trial.documents < FEWEST_HELD_OUT:
        outcome = (
            f"It takes {FEWEST_HELD_OUT} to decide, so {rival} stays in use. "
            "Finish more documents and train again, or choose it on the models page."
        )
    return (
        f"On {trial.documents:,} held-out document{'s' * (trial.documents != 1)}, {version} scored "
        f"{trial.scores['overall']:.2f} and {rival} {trial.rival_scores['overall']:.2f}. {outcome}"
    )


def _lineage(project: Project) -> list[TrainedModel | None]:
    """The default model, then trained versions spread from the first to the latest."""
    trained = list(project.versions.filter(source=TrainedModel.Source.TRAINED, removed=False).order_by("number"))
    last, steps = len(trained) - 1, EARLIER_VERSIONS_ON_THE_CURVE - 1
    picked = {round(step * last / steps) for step in range(steps + 1)}
    return [None, *(version for index, version in enumerate(trained) if index in picked)]


def _point(version: TrainedModel | None, scores: Scores) -> dict[str, Any]:
    return {"version": version.number if version else None, "documents": version.documents if version else 0, **scores}
