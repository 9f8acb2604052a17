import csv
import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotator.editor import review
from annotator.projects import projects
from annotator.workflow import adjudication
from tests.cast import annotate


@pytest.fixture
def timed(cast):
    cast.project = projects.update_project(project_id=cast.project.pk, times=True, annotators_per_document=2)
    cast.document = cast.project.documents.get()
    annotate(cast.document, cast.ann, times=["2014-03-17", "-PT1H", "P1D"], central=0)
    annotate(cast.document, cast.bob, times=["2014-03-17", "-PT5M", "2014-03-18"], central=0)
    return cast


def test_the_report_says_how_often_times_match_on_the_page_in_files_and_in_the_command(timed, signed_in):
    client, project = signed_in(timed.manager), timed.project.pk
    assert "66.7%</span> match, of the 3 segments" in client.get(reverse("agreement", args=[project])).text
    (pair,) = client.get(reverse("api:agreement", args=[project])).json()["pairs"]
    counts = {"documents": 1, "same_central": 1, "same": 2, "compatible": 0, "different": 1, "one_only": 0}
    assert pair["times"] == pair["by_document"][0]["times"] == counts
    table = client.get(reverse("api:agreement-file", args=[project, "report.csv"])).getvalue().decode("utf-8-sig")
    row = next(row for row in csv.DictReader(io.StringIO(table)) if row["measure"] == "time_matching")
    assert (float(row["value"]), row["items"], row["confusion"]) == (2 / 3, "3", "")
    call_command("agreement", timed.project.name, stdout=(printed := io.StringIO()))
    assert "2 of 3 match" in printed.getvalue()


def test_a_comparison_and_an_adjudication_show_the_times_that_differ(timed, signed_in):
    client = signed_in(timed.manager)
    assert "and 1 time differ" in client.get(reverse("compare", args=[timed.document.pk])).text
    (differing,) = client.get(reverse("api:compare", args=[timed.document.pk])).json()["differing_times"]
    assert (differing["start"], differing["match"]) == (9, "different")
    gold = adjudication.start(document=timed.document, user=timed.adjudicator)
    assert [time and str(time) for time in gold.graph.times] == ["2014-03-17", None, "P1D"]
    assert [question["prompt"] for question in review.review_of(gold)["questions"]] == ["When does 2 start?"]


def test_with_times_off_no_page_or_question_mentions_them(timed, signed_in):
    projects.update_project(project_id=timed.project.pk, times=False)
    client = signed_in(timed.manager)
    assert "Times" not in client.get(reverse("agreement", args=[timed.project.pk])).text
    assert "No differences" in client.get(reverse("compare", args=[timed.document.pk])).text
    timed.document.project.refresh_from_db()
    gold = adjudication.start(document=timed.document, user=timed.adjudicator)
    assert (gold.graph.has_times, review.review_of(gold)["questions"]) == (False, [])
