import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotator import jobs
from annotator.core.errors import ConflictError
from annotator.learning import model_files, promotion, registry, splits, training
from annotator.models import Annotation, Job, Kind, ModelFile, TrainedModel
from annotator.workflow import lifecycle
from inference.errors import InputError
from inference.learning.examples import text_fingerprint
from inference.learning.model import load_model
from tests.cast import annotate
from tests.diaries import add_diaries, diary, diary_model, finish_diaries
from tests.forms import form_on


@pytest.fixture
def train(cast, run_jobs):
    def run():
        job = training.start(project=cast.project, user=cast.manager)
        run_jobs()
        job.refresh_from_db()
        cast.project.refresh_from_db()
        assert job.status == Job.Status.DONE, job.message
        return job

    return run


@pytest.fixture
def upload(cast, run_jobs):
    def run(model):
        file = SimpleUploadedFile("other.tdag-model", model.to_bytes())
        version, job = training.upload(project=cast.project, user=cast.manager, file=file)
        run_jobs()
        for row in (version, job, cast.project):
            row.refresh_from_db()
        return version, job

    return run


def sides(project, seen=()):
    return [{document.id for document in side} for side in splits.split(project, seen=seen)[:2]]


def test_one_in_four_is_held_out_and_no_document_ever_changes_sides(cast):
    finish_diaries(cast.project, cast.ann, range(8))
    trained, held = sides(cast.project)
    assert (len(trained), len(held)) == (6, 2)
    finish_diaries(cast.project, cast.ann, range(8, 20))
    more_trained, more_held = sides(cast.project)
    assert (len(more_trained), len(more_held)) == (15, 5)
    assert trained < more_trained
    assert held < more_held


def test_a_text_that_is_deleted_and_imported_again_falls_on_the_same_side(cast):
    finish_diaries(cast.project, cast.ann, range(8))
    _, held = sides(cast.project)
    cast.project.documents.filter(external_id__in=held).delete()
    seed = int(min(held).removeprefix("diary-"))
    for name in ("copy", "spaced"):
        text = diary(seed).text + "\r\n" * (name == "spaced")
        annotate(cast.project.documents.create(external_id=name, text=text), cast.ann, ())
    assert sides(cast.project)[1] == {"copy", "spaced"}


def test_a_text_that_a_model_knows_is_not_held_out(cast):
    documents = finish_diaries(cast.project, cast.ann, range(8))
    assert sides(cast.project, {text_fingerprint(document.text) for document in documents})[1] == set()


def test_only_gold_and_submitted_work_is_learnt_from(cast):
    draft, skipped, proposed, adjudicating = add_diaries(cast.project, range(4))
    annotate(draft, cast.ann, (), status="draft")
    annotate(skipped, cast.ann, (), status="skipped")
    annotate(proposed, cast.ann, (), kind=Kind.PROPOSAL)
    annotate(adjudicating, cast.ann, (), kind=Kind.GOLD, status="draft")
    with pytest.raises(InputError, match="nothing to learn from"):
        training.start(project=cast.project, user=cast.manager)
    annotate(cast.document, cast.ann)
    assert sides(cast.project) == [{"case-1"}, set()]


def test_gold_outweighs_the_work_that_it_settled(cast, train):
    for seed, document in enumerate(finish_diaries(cast.project, cast.adjudicator, range(12), kind=Kind.GOLD)):
        for user in (cast.ann, cast.bob):
            annotate(document, user, diary(seed).cuts, [(0, 1), (1, 2), (2, 3)])
    train()
    seeds = tuple(int(name.removeprefix("diary-")) for name in sides(cast.project)[0])
    learnt, from_gold_alone = model_files.load(cast.project.active_model), diary_model(seeds)
    assert learnt.pair_probabilities(diary(99)) == pytest.approx(
        from_gold_alone.pair_probabilities(diary(99)), abs=0.01
    )


def test_versions_learn_take_over_and_never_train_on_what_they_are_scored_on(cast, train):
    finish_diaries(cast.project, cast.ann, range(12))
    job = train()
    first = cast.project.active_model
    assert (first.number, first.documents, first.trial["documents"], first.took_over) == (1, 9, 3, True)
    assert first.trial["scores"]["corrections"] < first.trial["rival_scores"]["corrections"]
    assert "It is now in use" in job.message
    assert "nothing new to learn" in train().message

    finish_diaries(cast.project, cast.ann, range(12, 20))
    train()
    second = cast.project.versions.get(number=2)
    assert [(point["version"], point["documents"]) for point in second.curve] == [(None, 0), (1, 9), (2, 15)]
    assert (second.trial["rival"], second.trial["documents"]) == (1, 5)
    held = {text_fingerprint(document.text) for document in splits.split(cast.project, seen=()).held_out}
    for version in (first, second):
        assert held.isdisjoint(model_files.load(version).card["texts"])


def test_a_worse_version_is_kept_but_does_not_take_over(cast, upload):
    for document in add_diaries(cast.project, range(8)):
        agreed = load_model().annotate(document.text)
        annotate(document, cast.ann, agreed.cuts, agreed.edges)
    version, job = upload(diary_model())
    assert version.trial["scores"]["corrections"] > version.trial["rival_scores"]["corrections"] == 0
    assert (version.took_over, cast.project.active_model) == (False, None)
    assert "the default model stays in use" in job.message


@pytest.mark.parametrize(("finished", "held", "takes_over"), [(9, 2, False), (10, 3, True)])
def test_a_tie_takes_over_but_not_on_too_few_documents(cast, upload, finished, held, takes_over):
    finish_diaries(cast.project, cast.ann, range(finished))
    version, job = upload(load_model())
    assert (version.trial["scores"], version.trial["documents"]) == (version.trial["rival_scores"], held)
    assert (cast.project.active_model == version, "It takes 3 to decide" not in job.message) == (takes_over,) * 2


def test_an_upload_is_not_scored_on_texts_that_it_trained_on(cast, upload):
    finish_diaries(cast.project, cast.ann, range(1000, 1008))
    version, job = upload(diary_model())
    assert (version.trial, cast.project.active_model) == (None, None)
    assert "no held-out document" in job.message


def test_a_version_that_could_not_be_scored_gets_its_trial_later(cast, train):
    finish_diaries(cast.project, cast.ann, [0])
    assert "no held-out document" in train().message
    finish_diaries(cast.project, cast.ann, [1])
    train()
    version = cast.project.versions.get()
    assert (version.trial["documents"], len(version.curve)) == (1, 2)


def test_a_managers_choice_during_the_evaluation_stands(cast):
    finish_diaries(cast.project, cast.ann, range(10))
    new, chosen = (
        registry.add(project=cast.project, user=None, model=model, source=TrainedModel.Source.UPLOADED)
        for model in (diary_model(), load_model())
    )
    documents = splits.split(cast.project, seen=()).held_out
    trial = promotion.evaluate(cast.project, diary_model(), documents, with_curve=False, progress=lambda *_: None)
    registry.use(project=cast.project, version=chosen)
    assert trial.should_promote
    assert "has not taken over" in promotion.conclude(new, trial)
    assert cast.project.active_model == chosen


def test_a_version_that_works_replaces_one_that_does_not(cast, upload):
    broken, _ = upload(load_model())
    registry.use(project=cast.project, version=broken)
    TrainedModel.objects.update(digest="0" * 64)
    version, job = upload(diary_model())
    assert cast.project.active_model == version
    assert "version 1 cannot be loaded" in job.message


def test_a_job_that_dies_leaves_no_half_written_model_and_can_run_again(cast, run_jobs, monkeypatch):
    finish_diaries(cast.project, cast.ann, range(4))
    job = training.start(project=cast.project, user=cast.manager)
    with pytest.raises(ConflictError, match="being trained already"):
        training.start(project=cast.project, user=cast.manager)
    with monkeypatch.context() as patch:
        patch.setattr(promotion, "conclude", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run_jobs()
    assert (TrainedModel.objects.count(), ModelFile.objects.count()) == (0, 0)
    jobs.run_again(job=job)
    run_jobs()
    assert (TrainedModel.objects.count(), ModelFile.objects.count()) == (1, 1)


@pytest.mark.parametrize(("every", "expected"), [(0, [0] * 6), (3, [0, 0, 1, 1, 1, 2])])
def test_training_starts_by_itself_after_every_few_finished_documents(cast, every, expected):
    cast.project.retrain_every = every
    cast.project.save()
    counts = []
    for document in finish_diaries(cast.project, cast.ann, range(6), status=Annotation.Status.DRAFT):
        lifecycle.submit(annotation=document.annotations.get(), version=0)
        counts.append(Job.objects.update(status=Job.Status.DONE, finished=timezone.now()))
    assert counts == expected


def test_a_rollback_stands_until_a_manager_lets_new_versions_take_over(cast, upload, train, signed_in):
    manager, models = signed_in(cast.manager), reverse("models", args=[cast.project.pk])
    finish_diaries(cast.project, cast.ann, range(10))
    upload(load_model())
    manager.post(reverse("model-use-default", args=[cast.project.pk]))

    assert "a manager went back to the default model" in train().message
    assert cast.project.active_model is None

    form_on(manager, models, "Let new versions take over").send(manager)
    assert train().result["took_over"]


def test_texts_that_the_default_model_knows_are_named_as_the_reason_for_no_score(cast, train, monkeypatch):
    finish_diaries(cast.project, cast.ann, range(4))
    known = [text_fingerprint(text) for text in cast.project.documents.values_list("text", flat=True)]
    monkeypatch.setitem(model_files.load(None).card, "texts", known)

    verdict = train().message

    assert "4 of the finished texts cannot test it" in verdict
    assert "Finish more documents" not in verdict
