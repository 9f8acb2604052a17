import pytest

from annotator.learning import proposals, registry
from annotator.models import Annotation, Job, Kind, ModelFile, Proposal, Protocol, QueueOrder, TrainedModel
from annotator.workflow import lifecycle
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.learning.model import load_model
from tests.cast import TEXT, annotate
from tests.diaries import add_diaries, diary, diary_model


def use_diary_model(project):
    version = registry.add(project=project, user=None, model=diary_model(), source=TrainedModel.Source.UPLOADED)
    registry.use(project=project, version=version)
    return version


def begin(document, settled=None, assisted=True):
    layers = Layers.ORDER if settled else document.stage
    draft, origin = proposals.starting_point(document=document, layers=layers, settled=settled, assisted=assisted)
    return draft.annotation, origin


def test_two_annotators_begin_from_the_librarys_proposal_and_share_its_fingerprint(cast):
    (first, origin), (second, again) = begin(cast.document), begin(cast.document)
    assert first == second == load_model().annotate(TEXT).with_times()
    assert origin == again
    assert (origin.assisted, origin.model) == (True, load_model().name)
    assert origin.proposal != begin(add_diaries(cast.project, [1])[0])[1].proposal


def test_unassisted_work_begins_as_one_segment_but_has_candidates(cast):
    annotation, origin = begin(cast.document, assisted=False)
    cast.document.refresh_from_db()
    assert (annotation.segments, origin.assisted, origin.model) == (((0, len(TEXT)),), False, "")
    assert 28 in cast.document.candidates


def test_stored_candidates_are_never_found_again(cast):
    cast.document.candidates = [4]
    assert proposals.candidates_of(cast.document) == (4,)
    assert set(begin(cast.document)[0].cuts) <= {4}


@pytest.mark.parametrize("assisted", [True, False])
def test_settled_segments_are_kept(cast, assisted):
    annotation, origin = begin(cast.document, Graph.from_cuts(TEXT, [4, 32]), assisted)
    assert (annotation.cuts, origin.layers, bool(annotation.edges)) == ((4, 32), Layers.ORDER, assisted)


def test_the_first_stage_of_the_thesis_protocol_has_no_order(cast):
    cast.project.protocol = Protocol.SEGMENTS_FIRST
    annotation, origin = begin(cast.document)
    assert (annotation.edges, origin.layers) == ((), Layers.SEGMENTS)


def test_an_imported_proposal_goes_before_the_models(cast):
    annotate(cast.document, cast.outsider, [4], [(1, 0)], kind=Kind.PROPOSAL)
    annotation, origin = begin(cast.document)
    assert (annotation, origin.model) == (Graph.from_cuts(TEXT, [4], [(1, 0)]), "outsider")


def test_imported_segments_are_kept_and_ordered_by_the_model(cast):
    annotate(cast.document, cast.outsider, [4], kind=Kind.PROPOSAL, layers="segments")
    annotation, origin = begin(cast.document)
    assert (annotation.cuts, len(annotation.edges), origin.model) == ((4,), 1, load_model().name)


@pytest.mark.parametrize(
    ("fields", "cuts"), [({"layers": "segments"}, (4,)), ({"layers": "segments", "model_name": "theirs"}, ()), ({}, ())]
)
def test_withholding_proposals_keeps_only_cuts_that_were_marked_in_the_text(cast, fields, cuts):
    annotate(cast.document, cast.outsider, [4], kind=Kind.PROPOSAL, **fields)
    annotation, origin = begin(cast.document, assisted=False)
    assert (annotation.cuts, annotation.edges, origin.assisted) == (cuts, (), False)


def test_a_model_never_shows_an_annotator_what_it_learnt_from_another_on_the_same_document(cast):
    use_diary_model(cast.project)
    learnt, new = add_diaries(cast.project, [1000, 1])
    assert begin(learnt)[1].model == load_model().name
    assert begin(new)[1].model == diary_model().name


def test_having_learnt_only_the_settled_segments_does_not_bar_a_model(cast):
    use_diary_model(cast.project)
    (document,) = add_diaries(cast.project, [1000])
    annotate(document, cast.adjudicator, diary(1000).cuts, kind=Kind.GOLD, layers="segments")
    assert begin(document, diary(1000))[1].model == diary_model().name
    annotate(document, cast.ann, diary(1000).cuts, layers="order")
    assert begin(document, diary(1000))[1].model == load_model().name


def test_a_new_model_leaves_work_in_progress_alone_and_serves_the_next_annotator(cast):
    (document,) = add_diaries(cast.project, [1])
    lifecycle.start(document=document, user=cast.ann)
    before = list(Annotation.objects.values())
    use_diary_model(cast.project)
    assert list(Annotation.objects.values()) == before
    proposed = diary_model().annotate(document.text).with_times()
    assert lifecycle.start(document=document, user=cast.bob).draft.annotation == proposed


def test_with_a_damaged_model_people_annotate_by_hand_and_are_told_why(cast, signed_in):
    version = registry.add(project=cast.project, user=None, model=diary_model(), source=TrainedModel.Source.UPLOADED)
    ModelFile.objects.update(data=b"rubbish")
    TrainedModel.objects.update(digest="0" * 64)
    cast.project.active_model = TrainedModel.objects.get(pk=version.pk)
    cast.project.save()

    annotation = lifecycle.next_document(project=cast.project, user=cast.ann)
    assert (annotation.assisted, annotation.draft.annotation.cuts) == (False, ())
    edit = {"id": "1", "version": annotation.version, "operation": {"type": "split", "offset": 9}}
    answer = signed_in(cast.ann).post(f"/api/v1/annotations/{annotation.pk}/edits/", edit, "application/json")
    assert answer.status_code == 200
    page = signed_in(cast.manager).get(f"/projects/{cast.project.pk}/models/")
    assert "Version 1 cannot be used: its file is damaged" in page.text
    with pytest.raises(InputError, match="damaged"):
        proposals.propose_all(project=cast.project, user=None)


def test_without_the_default_model_work_begins_blank(cast, monkeypatch, tmp_path):
    monkeypatch.setattr("inference.learning.model.load_model", lambda: load_model(tmp_path / "gone"))
    assert begin(cast.document)[0].cuts == ()
    assert proposals.model_fault(cast.project).startswith("The default model cannot be used")


def test_bulk_proposals_come_in_batches_that_cover_each_document_once(cast, run_jobs):
    add_diaries(cast.project, range(59))
    batches = [job.arguments["documents"] for job in proposals.propose_all(project=cast.project, user=cast.manager)]
    assert [len(batch) for batch in batches] == [25, 25, 10]
    assert sorted(pk for batch in batches for pk in batch) == sorted(
        cast.project.documents.values_list("pk", flat=True)
    )
    assert proposals.propose_all(project=cast.project, user=cast.manager) == []

    cast.project.documents.get(external_id="diary-0").delete()
    run_jobs()
    assert set(Job.objects.values_list("status", flat=True)) == {"done"}
    assert Proposal.objects.count() == cast.project.documents.filter(uncertainty__range=(0, 1)).count() == 59
    assert not Annotation.objects.exists()
    assert proposals.propose_all(project=cast.project, user=cast.manager) == []


def test_only_a_doubtful_first_queue_proposes_by_itself_and_again_for_a_new_model(cast, run_jobs):
    proposals.after_import(project=cast.project)
    assert not Job.objects.exists()
    cast.project.queue_order = QueueOrder.DOUBTFUL
    cast.project.save()
    proposals.after_import(project=cast.project)
    run_jobs()
    assert Proposal.objects.get().model_name == load_model().name
    use_diary_model(cast.project)
    run_jobs()
    cast.document.refresh_from_db()
    assert cast.document.uncertainty == pytest.approx(diary_model().propose(TEXT).uncertainty)
