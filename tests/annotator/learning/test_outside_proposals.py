import pytest

from annotator.learning import outside_proposals, proposals, proposers
from annotator.models import Kind
from annotator.workflow import lifecycle
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from tests.cast import TEXT, annotate

FIRST, SECOND = Graph.from_cuts(TEXT, [4], [(1, 0)]), Graph.from_cuts(TEXT, [4, 9], [(2, 1), (1, 0)])


def store(cast, annotation, source="big model", **fields):
    return outside_proposals.store(document=cast.document, source=source, annotation=annotation, **fields)


def test_work_begins_from_the_latest_stored_proposal_which_then_stays(cast):
    store(cast, FIRST)
    store(cast, SECOND)
    work = lifecycle.start(document=cast.document, user=cast.ann)
    assert (work.graph, work.model_name) == (SECOND, "big model")
    assert store(cast, FIRST) is None
    assert [row.graph for row in outside_proposals.made_by(cast.project, "big model")] == [SECOND]


def test_a_proposal_that_comes_after_work_began_serves_only_later_work(cast):
    early = lifecycle.start(document=cast.document, user=cast.ann)
    assert store(cast, FIRST)
    assert proposers.proposer_for(early) is proposals.model_for(cast.project)


def test_only_unused_proposals_are_withdrawn(cast):
    store(cast, FIRST, "small model")
    store(cast, SECOND)
    lifecycle.start(document=cast.document, user=cast.ann)
    assert outside_proposals.sources(cast.project) == ["big model", "small model"]
    counts = [outside_proposals.withdraw(project=cast.project, source=name) for name in ("big model", "small model")]
    assert (counts, outside_proposals.sources(cast.project)) == ([0, 1], ["big model"])


def test_a_newer_proposal_hides_neither_marked_cuts_nor_one_that_fits_the_settled_segments(cast):
    annotate(cast.document, cast.manager, [9], kind=Kind.PROPOSAL, layers="segments")
    store(cast, FIRST, "small model")
    store(cast, SECOND)
    blank, _ = proposals.starting_point(document=cast.document, layers=Layers.BOTH, settled=None, assisted=False)
    ordered, _ = proposals.starting_point(document=cast.document, layers=Layers.ORDER, settled=FIRST, assisted=True)
    assert (blank.annotation.cuts, ordered.annotation) == ((9,), FIRST)


def test_a_proposal_for_another_text_is_refused(cast):
    with pytest.raises(InputError, match="is not for the text of case-1"):
        store(cast, Graph.from_cuts("He fell."))
