"""The load benchmark's annotators, on the real server."""

from benchmarks.site import study
from benchmarks.site.annotators import count_lost
from benchmarks.site.documents import texts_from
from benchmarks.site.server import ROOT, wait_for
from benchmarks.site.whole_job import Pace, doing_the_job


def test_annotators_take_review_edit_and_submit_side_by_side(new_site):
    site = new_site()
    people = study.create_queue(site, 3, texts_from(ROOT / "fixtures/training/records.json", words=120, count=40))
    site.serve()
    sessions = [person["session"] for person in people["annotators"]]
    with doing_the_job(site.port, people["project"], sessions, Pace(edits=3, pause=0.01)) as tally:
        wait_for(lambda: len(tally.seconds["submit"]) >= 6 or tally.errors)

    assert (tally.errors, count_lost(site, tally.saved)) == ([], 0)
    submitted = site.query("SELECT count(*) FROM annotator_annotation WHERE status = 'submitted'")
    assert submitted == site.query("SELECT sum(submitted) FROM annotator_document") == [(len(tally.seconds["submit"]),)]
