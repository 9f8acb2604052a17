from django.urls import reverse

from annotator.models import Job, Kind
from tests.cast import TEXT, annotate


def test_the_corpus_is_described_from_gold_or_else_one_submission(cast, signed_in, run_jobs):
    client = signed_in(cast.manager)
    assert client.post(reverse("describe", args=[cast.project.pk])).status_code == 422
    cut, draft = (cast.project.documents.create(external_id=name, text=TEXT) for name in ("cut", "draft"))
    cast.project.documents.update(candidates=[4, 9, 28])
    annotate(cast.document, cast.ann, cuts=[])
    annotate(cast.document, cast.adjudicator, cuts=[9, 28], edges=[(1, 0), (1, 2)], kind=Kind.GOLD)
    annotate(cut, cast.ann, cuts=[28], layers="segments")
    annotate(cut, cast.bob, cuts=[], layers="segments")
    annotate(draft, cast.ann, status="draft")

    address = client.post(reverse("describe", args=[cast.project.pk])).url
    run_jobs()

    # The gold's four clauses lie in its segments 0, 0, 1 and 2.
    assert Job.objects.get().result["counts"] == {
        **{"documents": 2, "sentences": 4, "segments": 5, "boundary_cut": 3, "boundary_no_cut": 3},
        **{"graphs": 1, "nodes": 3, "edges": 2, "order_forward": 1, "order_backward": 1, "order_null": 1},
        **{"clause_forward": 1, "clause_backward": 2, "clause_null": 2, "clause_equal": 1},
    }
    page = client.get(address).text
    assert "with 2.0 sentences and 2.5 segments each, and 0.8 sentences a segment" in page
    assert "Potential boundaries: 6, of which 3 cut (50.0%), 3 no cut (50.0%)" in page
