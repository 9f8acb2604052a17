import pytest

from annotator.editor import rules
from annotator.learning import proposals
from annotator.models import Proposal
from annotator.projects import projects
from annotator.workflow import lifecycle
from inference.graph.times import parse_time
from inference.proposing.times import ProposedTimes
from tests.cast import annotate
from tests.drafts import CHAIN, STARTS, STORY, believe


@pytest.fixture
def story(cast, monkeypatch):
    """The model gives the first segment the document's date, and the last a distance that shows `day_first`."""

    def propose_times(model, draft, *, written=None, day_first=False):
        between = [None] * (len(draft.annotation.segments) - 2)
        times = [written, *between, parse_time("P6D" if day_first else "P9D")]
        return ProposedTimes(times, 0, [0.5] * len(times))

    believe(monkeypatch)
    monkeypatch.setattr("inference.learning.model.Model.propose_times", propose_times)
    cast.project.documents.create(external_id="story", text=STORY, candidates=STARTS[1:], meta={"day": "4/3/2015"})

    def with_settings(**settings):
        project = projects.update_project(
            project_id=cast.project.pk, **{"times": True, "date_column": "day"} | settings
        )
        return project.documents.get(external_id="story")

    return with_settings


def given(graph):
    return [str(time) for time in graph.times if time]


def test_a_kept_proposal_is_made_again_when_dates_are_to_be_read_otherwise(cast, story):
    assert given(lifecycle.start(document=story(), user=cast.ann).graph) == ["2015-04-03", "P9D"]
    assert given(lifecycle.start(document=story(day_first=True), user=cast.bob).graph) == ["2015-03-04", "P6D"]


def test_a_proposal_that_was_under_way_as_the_settings_changed_is_not_kept(story):
    stale = story()
    story(day_first=True)
    proposals.prepare(document=stale, settled=None)
    assert not Proposal.objects.exists()


def test_settled_segments_and_an_imported_proposal_without_times_get_the_models(cast, story):
    document = story()
    imported = annotate(document, cast.bob, STARTS, CHAIN[::-1][:2], kind="proposal").graph
    begun = lifecycle.start(document=document, user=cast.ann).graph
    assert (given(begun), begun.edges) == (["2015-04-03", "P9D"], imported.edges)
    document.annotations.all().delete()
    for _ in ("made", "kept"):
        draft, _ = proposals.starting_point(document=document, layers="order", settled=imported, assisted=True)
        assert given(draft.annotation) == ["2015-04-03", "P9D"]


def test_work_begun_without_times_gets_them_by_proposing_again_and_a_stated_time_stays(cast, story):
    work = lifecycle.start(document=story(times=False), user=cast.ann)
    assert not work.graph.has_times
    work = story().annotations.get()
    work.snapshot = rules.next_draft(work, {"type": "time", "segment": STARTS[4], "time": "P2D"}).to_snapshot()
    assert given(rules.next_draft(work, {"type": "propose"}).annotation) == ["2015-04-03", "P2D"]
