import pytest
from django.urls import reverse

from annotator.projects import projects
from annotator.transfer import import_summary, importing
from annotator.workflow import lifecycle
from inference import Annotation, Document, Labelling, write_corpus
from tests.cast import annotate
from tests.drafts import STARTS, STORY, begin


@pytest.fixture
def ann(cast, signed_in):
    cast.project = projects.update_project(project_id=cast.project.pk, times=True, day_first=True)
    return signed_in(cast.ann)


def post(client, route, annotation, **body):
    return client.post(reverse(f"api:editor-{route}", args=[annotation.pk]), body, content_type="application/json")


def edit(client, annotation, **operation):
    annotation.refresh_from_db()
    return post(
        client, "edits", annotation, id=str(annotation.version), version=annotation.version, operation=operation
    )


def test_a_typed_time_is_explained_with_what_it_contradicts_and_nothing_is_stored(cast, ann):
    draft = begin(cast, times={0: "2014-03-17"}, central=0)
    understood = post(ann, "read-time", draft, segment=STARTS[2], typed="10/3").json()
    assert understood == {
        "time": "2014-03-10",
        "words": "10 Mar 2014",
        "in_full": "10 Mar 2014 (7 days before)",
        "contradicts": [0],
    }
    assert not draft.edits.exists()
    refused = post(ann, "read-time", draft, segment=0, typed="3 wks before")
    assert (refused.status_code, "is the central event" in refused.json()["error"]["message"]) == (422, True)


def test_a_contradiction_is_shown_until_the_segments_are_ordered_by_their_times_and_undo_brings_it_back(cast, ann):
    draft = begin(cast, central=0)
    times = edit(ann, draft, type="time", segment=STARTS[2], time="-P1W").json()["times"]
    assert (times["contradictions"], times["undrawn"], times["segments"][2]["words"]) == ([[0, 2]], 1, "1 week before")
    ordered = edit(ann, draft, type="order_by_times").json()
    assert (ordered["times"]["contradictions"], ordered["times"]["undrawn"]) == ([], 0)
    assert edit(ann, draft, type="undo").json()["times"] == times


def test_a_cut_leaves_the_time_with_the_words_that_give_it(cast, ann):
    draft = begin(cast, cuts=[STARTS[1], STARTS[3]], edges=[], times={1: "-P1W"})
    shown = edit(ann, draft, type="split", offset=STARTS[2]).json()["times"]["segments"]
    assert [time and time["time"] for time in shown] == [None, None, "-P1W", None]


def test_with_times_off_none_is_shown_or_taken_and_none_is_lost(cast, signed_in):
    ann, draft = signed_in(cast.ann), begin(cast, times={2: "-P1W"}, central=0, assisted=True)
    steps = [{"type": "central", "segment": STARTS[1]}]
    assert "does not annotate times" in edit(ann, draft, type="group", operations=steps).json()["error"]["message"]
    assert ann.get(reverse("api:timeline", args=[draft.pk])).status_code == 422
    assert "times" not in edit(ann, draft, type="propose").json()
    draft.refresh_from_db()
    assert ([str(time) for time in draft.graph.times if time], draft.graph.central) == (["-P1W"], 0)


@pytest.mark.parametrize(
    ("times", "protocol", "kept"),
    [(True, "together", True), (False, "together", False), (True, "segments-first", False)],
)
def test_work_begins_with_a_proposals_times_only_where_they_are_annotated(cast, times, protocol, kept):
    project = projects.update_project(project_id=cast.project.pk, times=times, protocol=protocol)
    document = project.documents.create(external_id="story", text=STORY)
    annotate(document, cast.bob, STARTS, times={2: "-P1W"}, central=0, kind="proposal")
    assert lifecycle.start(document=document, user=cast.ann).graph.has_times == kept


def test_the_timeline_downloads_with_or_without_untimed_segments(cast, ann):
    address = reverse("api:timeline-file", args=[begin(cast, times={4: "P2D"}, central=0).pk, "svg"])
    assert "asthma" in ann.get(address).text
    timed_only = ann.get(address, {"untimed": "no"})
    assert ("asthma" in timed_only.text, "2 days after" in timed_only.text) == (False, True)
    assert timed_only["Content-Disposition"] == 'attachment; filename="story-1-timeline.svg"'


def test_the_rules_for_times_follow_a_projects_guidelines_unless_those_have_their_own(cast, ann):
    address = reverse("guidelines", args=[cast.project.pk])
    assert "Give a range its middle" in ann.get(address).text
    projects.update_project(project_id=cast.project.pk, guidelines="## Layer 3\n\nDate everything.")
    assert "Give a range its middle" not in ann.get(address).text


def test_an_import_says_that_its_times_are_hidden_while_times_are_off(cast, tmp_path):
    timed = Labelling("kim", Annotation.from_cuts(STORY, times=["2014"]))
    write_corpus([Document("timed", STORY, labellings=(timed,))], tmp_path / "timed.json")
    plan = importing.import_corpus(project=cast.project, inputs=[tmp_path / "timed.json"])
    assert "hidden until “Annotate times”" in str(import_summary.outcome(plan)["warnings"])
