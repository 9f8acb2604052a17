import pytest
from django.urls import reverse
from django.utils import timezone

from annotator.learning import registry
from annotator.models import Annotation, Job, Kind, TrainedModel
from annotator.scoring import counting
from annotator.workflow import basis
from inference import Document, Labelling, evaluate, load_model
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft
from tests.cast import TEXT, annotate
from tests.diaries import diary, diary_model, finish_diaries

CHAIN, FLASHBACK = [(0, 1), (1, 2)], [(1, 0), (0, 2)]


@pytest.fixture
def scores(cast, signed_in):
    def by_name():
        found = signed_in(cast.adjudicator).get(reverse("api:gold-scores", args=[cast.project.pk])).json()
        return {score["name"]: score for score in found["scores"]}

    return by_name


def add(cast, name):
    return cast.project.documents.create(external_id=name, text=TEXT)


def adjudicate(cast, document, *work, edges=FLASHBACK, **fields):
    fields = {"kind": Kind.GOLD, "basis": basis.of(work), "submitted_at": timezone.now()} | fields
    return annotate(document, cast.adjudicator, edges=edges, **fields)


def test_an_annotator_is_scored_apart_on_the_gold_that_owes_nothing_to_them(cast, scores):
    adjudicate(cast, cast.document, annotate(cast.document, cast.ann, edges=FLASHBACK))
    later, imported = add(cast, "later"), add(cast, "imported")
    adjudicate(cast, later, annotate(later, cast.bob, edges=FLASHBACK))
    annotate(later, cast.ann, [28], [(1, 0)])  # One cut to add, and one segment to move.
    annotate(imported, cast.ann, edges=CHAIN)  # One segment to move.
    annotate(imported, cast.manager, edges=FLASHBACK, kind=Kind.GOLD)
    annotate(add(cast, "no gold"), cast.ann)

    ann = scores()["ann"]
    assert {one["external_id"]: (one["gold_source"], one["figures"]["corrections"]) for one in ann["by_document"]} == {
        "case-1": ("own", 0),
        "later": ("others", 2),
        "imported": ("unknown", 1),
    }
    assert (ann["overall"]["corrections"], ann["independent"]["corrections"]) == (1, 2)
    assert ann["overall"]["boundary_f"] == round(100 * 2 * 5 / (5 + 6), 1)
    assert ann["overall"]["corrections_interval"] == ann["intervals"]["corrections"] == [0, 2]


def test_outside_proposers_are_scored_and_gold_that_began_from_one_is_its_own(cast, scores):
    annotate(cast.document, cast.outsider, edges=CHAIN, kind=Kind.PROPOSAL, model_name="tagger")
    adjudicate(cast, cast.document, annotate(cast.document, cast.ann, assisted=True, model_name="tagger"))
    answer = Draft(Graph.from_cuts(TEXT, [9], [(1, 0)])).to_snapshot()
    cast.document.chat_requests.create(
        project=cast.project, source="big", task="scoring", status="done", snapshot=answer
    )

    found = {
        name: (one["kind"], one["overall"]["boundary_errors"], one["gold_sources"]["own"])
        for name, one in scores().items()
    }
    assert (found["tagger"], found["big"]) == (("imported proposal", 0, 1), ("chat server", 1, 0))


def test_two_stages_are_one_document_each_judged_on_its_own_layer(cast, scores):
    cut = annotate(cast.document, cast.ann, [9], layers="segments")
    adjudicate(cast, cast.document, cut, edges=(), layers="segments")
    assert [scores()["ann"]["overall"][name] for name in ("corrections", "segments_to_move")] == [1, None]

    adjudicate(cast, cast.document, annotate(cast.document, cast.ann, edges=CHAIN, layers="order"), layers="order")
    overall = scores()["ann"]["overall"]
    names = ("documents", "boundary_errors", "segments_to_move", "pair_accuracy", "clause_accuracy")
    assert [overall[name] for name in names] == [1, 1, 1, 66.7, None]


def test_a_job_scores_the_models_as_the_library_would_and_never_on_what_they_learnt(cast, scores, run_jobs):
    finish_diaries(cast.project, cast.manager, [0, 1, 1000], kind=Kind.GOLD)
    registry.add(project=cast.project, user=cast.manager, model=diary_model(), source=TrainedModel.Source.UPLOADED)
    assert [scores()["Version 1"]["waiting"] for _ in range(2)] == [3, 3]
    run_jobs()

    found = scores()
    assert Job.objects.get().status == "done"
    assert found["Version 1"]["left_out"] == {"it was trained on the text": 1}
    gold, proposed = (
        [Document(str(seed), diary(seed).text, labellings=(Labelling("x", graph(seed)),)) for seed in (0, 1, 1000)]
        for graph in (diary, lambda seed: load_model().annotate(diary(seed).text))
    )
    expected, default = evaluate(gold, proposed), found["The default model (in use)"]["overall"]
    assert [default[name] for name in ("corrections", "clause_accuracy")] == [
        expected["corrections"],
        expected["clause_accuracy"],
    ]


def test_counts_are_kept_until_the_work_changes_and_damaged_work_is_named(cast, scores, monkeypatch):
    work = annotate(cast.document, cast.ann, edges=CHAIN)
    adjudicate(cast, cast.document, work)
    assert scores()["ann"]["overall"]["corrections"] == 1
    with monkeypatch.context() as patch:
        patch.delattr(counting, "against")
        assert scores()["ann"]["overall"]["corrections"] == 1

    Annotation.objects.filter(pk=work.pk).update(version=5, snapshot={"segments": 7})
    ann = scores()["ann"]
    assert (ann["overall"]["documents"], list(ann["left_out"].values())) == (0, [1])
    assert "a stored annotation is damaged" in next(iter(ann["left_out"]))


def test_a_fault_in_the_counting_is_not_kept_as_damaged_work(cast, scores, monkeypatch):
    adjudicate(cast, cast.document, annotate(cast.document, cast.ann, edges=CHAIN))
    with monkeypatch.context() as patch:
        patch.setattr(counting, "against", None)
        with pytest.raises(TypeError):
            scores()
    assert scores()["ann"]["overall"]["corrections"] == 1
