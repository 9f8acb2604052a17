import csv
import io

import pytest
from django.urls import reverse

from annotator.projects import projects
from annotator.workflow import lifecycle, lookahead
from tests.cast import TEXT, annotate

NOTES = [("p7-c", "P7", "2025-09-02"), ("p8-a", "P8", "2020-01-01"), ("p7-x", "P7", ""), ("p7-a", "P7", "2025-03-28")]


@pytest.fixture
def notes(cast):
    cast.document.delete()
    made = {
        name: cast.project.documents.create(external_id=name, text=TEXT, meta={"mrn": patient, "on": date})
        for name, patient, date in NOTES
    }
    cast.project.meta_columns = ["mrn", "on"]
    cast.project.save()
    settings = {"times": True, "patient_column": "mrn", "date_column": "on", "proposals": "off"}
    cast.project = projects.update_project(project_id=cast.project.pk, **settings)
    return {name: cast.project.documents.get(pk=document.pk) for name, document in made.items()}


def work_through(project, user):
    while annotation := lifecycle.next_document(project=project, user=user):
        yield annotation.document.external_id
        lifecycle.submit(annotation=annotation, version=annotation.version)


def test_next_document_keeps_a_patients_notes_together_in_date_order(cast, notes):
    assert list(work_through(cast.project, cast.ann)) == ["p7-a", "p7-c", "p7-x", "p8-a"]


def test_an_annotator_stays_with_the_patient_that_they_chose(cast, notes):
    cast.project.documents.create(external_id="p8-b", text=TEXT, patient="P8", date="2019")
    chosen = lifecycle.start(document=notes["p8-a"], user=cast.ann)
    lifecycle.submit(annotation=chosen, version=chosen.version)
    assert next(work_through(cast.project, cast.ann)) == "p8-b"


def test_the_note_that_comes_first_is_the_first_proposed_for(cast, notes):
    assert lookahead.upcoming(cast.project, 1)[0] == notes["p7-a"].pk


def test_the_list_filters_by_metadata_on_the_page_and_in_the_api(cast, notes, signed_in):
    client, query = signed_in(cast.ann), {"column": "mrn", "value": "p8"}
    page = client.get(reverse("documents", args=[cast.project.pk]), query).text
    assert ("p8-a" in page, "p7-a" in page, "1 Jan 2020" in page) == (True, False, True)
    found = client.get(reverse("api:documents", args=[cast.project.pk]), {"value": "2025-03-28"}).json()["results"]
    assert [document["external_id"] for document in found] == ["p7-a"]


def test_patients_are_listed_with_the_span_of_their_notes(cast, notes, signed_in):
    listed = signed_in(cast.ann).get(reverse("api:patients", args=[cast.project.pk])).json()["results"]
    assert [(one["patient"], one["notes"], one["first"], one["last"]) for one in listed] == [
        ("P7", 3, "2025-03-28", "2025-09-02"),
        ("P8", 1, "2020-01-01", "2020-01-01"),
    ]


@pytest.fixture
def timed(cast, notes):
    annotate(notes["p7-a"], cast.ann, times=["2025-03-28", "-P1W", None], central=0)
    annotate(notes["p7-c"], cast.bob, times=["2025-09-02", "2001", None], central=0)
    annotate(notes["p7-c"], cast.manager, times=["2025-09-02", "2025-03-25", None], central=0, kind="gold")
    annotate(notes["p7-x"], cast.ann, times=[None, "-P1D", "P1D"], central=0, status="draft")
    annotate(notes["p8-a"], cast.ann, times=["2020", None, None])
    return notes["p7-x"].pk


def test_a_patients_timeline_merges_the_best_work_that_the_reader_may_see(cast, timed, signed_in):
    def dates(user):
        return [row["date"] for row in signed_in(user).get(reverse("api:patient", args=[timed])).json()["segments"]]

    assert dates(cast.adjudicator) == ["2025-03-21", "2025-03-25", "2025-03-28", "2025-09-02"]
    assert dates(cast.ann) == ["2025-03-21", "2025-03-28"]
    assert dates(cast.bob) == ["2001", "2025-09-02"]
    assert "2 more once its central event has a date" in signed_in(cast.ann).get(reverse("patient", args=[timed])).text


def test_a_patients_timeline_downloads_as_csv_and_as_a_figure(cast, timed, signed_in):
    client = signed_in(cast.manager)
    table = client.get(reverse("api:patient-file", args=[timed, "csv"]), headers={"Accept": "text/csv"})
    rows = list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert [(row["patient"], row["document"], row["status"]) for row in rows[:2]] == [
        ("P7", "p7-a", "submitted"),
        ("P7", "p7-c", "gold"),
    ]
    assert "25 Mar 2025" in client.get(reverse("api:patient-file", args=[timed, "svg"])).text
    assert client.get(reverse("api:patient-file", args=[timed, "dot"])).status_code == 404


def test_a_project_without_times_or_patients_shows_neither(cast, timed, signed_in):
    client = signed_in(cast.manager)
    projects.update_project(project_id=cast.project.pk, times=False)
    assert "Timeline" not in client.get(reverse("patient", args=[timed])).text
    assert "Timeline" not in client.get(reverse("export", args=[cast.project.pk])).text
    projects.update_project(project_id=cast.project.pk, patient_column="")
    assert client.get(reverse("patient", args=[timed])).status_code == 404
    assert "Patient" not in client.get(reverse("documents", args=[cast.project.pk])).text
