import pytest
from django.urls import reverse

from annotator.corpus import metadata
from annotator.models import Proposal
from annotator.projects import projects
from annotator.transfer import importing
from inference.errors import InputError
from inference.formats.plumbing.sources import Source
from tests.cast import annotate

NOTES = (
    b"id,mrn,written,kind,text\nc,P7,2/9/2025,Progress,Well.\na,P7,28/3/2025,Consult,Lump.\nx,P8,soon,Consult,Ill.\n"
)


def load(project, table=NOTES):
    importing.import_corpus(project=project, inputs=[Source.from_bytes("notes.csv", table)])


def change(project, **settings):
    projects.update_project(project_id=project.pk, **settings)
    project.refresh_from_db()


def copied(project):
    return list(project.documents.exclude(meta={}).order_by("pk").values_list("patient", "date"))


def test_dates_and_patients_follow_the_settings_and_later_imports(cast):
    load(cast.project)
    assert cast.project.meta_columns == ["mrn", "written", "kind"]
    change(cast.project, date_column="written", patient_column="mrn")
    assert copied(cast.project) == [("P7", "2025-02-09"), ("P7", "2025-03-28"), ("P8", "")]
    Proposal.objects.create(document=cast.document, model_name="old", snapshot={})
    change(cast.project, day_first=True)
    load(cast.project, b"id,mrn,written,ward,text\nd,P9,1/2/2025 08:30,4,Seen.\n")
    assert copied(cast.project) == [("P7", "2025-09-02"), ("P7", "2025-03-28"), ("P8", ""), ("P9", "2025-02-01T08:30")]
    assert cast.project.meta_columns == ["mrn", "written", "kind", "ward"]
    assert not Proposal.objects.exists()


def test_an_import_that_began_under_other_settings_ends_under_the_present_ones(cast):
    projects.update_project(project_id=cast.project.pk, patient_column="mrn")
    load(cast.project)
    assert [patient for patient, _ in copied(cast.project)] == ["P7", "P7", "P8"]


def test_a_large_project_is_updated_by_a_job(cast, monkeypatch, run_jobs):
    monkeypatch.setattr(metadata, "_BATCH", 2)
    load(cast.project)
    change(cast.project, patient_column="mrn")
    assert not cast.project.documents.exclude(patient="").exists()
    run_jobs()
    assert [patient for patient, _ in copied(cast.project)] == ["P7", "P7", "P8"]


@pytest.mark.parametrize(
    ("column", "value", "found"),
    [("kind", " consult", "a"), ("2", "7", "ab"), ('a"b.c__d', "x", "b"), ("seen", "true", "a"), ("none", "", "")],
)
def test_any_column_filters_whatever_its_name_and_type(cast, column, value, found):
    cast.project.documents.create(external_id="a", text="A.", meta={"kind": "Consult", "2": 7, "seen": True})
    cast.project.documents.create(external_id="b", text="B.", meta={"2": "7", 'a"b.c__d': "x", "seen": 1})
    assert "".join(map(str, metadata.having(cast.project.documents.order_by("pk"), column, value))) == found


def test_the_settings_page_offers_the_columns_and_counts_undated_documents(cast, signed_in):
    load(cast.project)
    change(cast.project, date_column="written")
    page = signed_in(cast.manager).get(reverse("project-settings", args=[cast.project.pk])).text
    assert '<option value="written" selected>' in page
    assert "no date that can be read there: 2." in page


@pytest.mark.parametrize("columns", ["kind", {}, [3], ["\x00"]])
def test_shown_metadata_must_be_a_list_of_names(cast, columns):
    with pytest.raises(InputError, match="list of column names"):
        change(cast.project, shown_metadata=columns)


def test_a_manager_is_reminded_of_the_date_column_until_it_is_chosen_or_work_begins(cast, signed_in):
    def reminded():
        return (
            "choose it in the settings" in signed_in(cast.manager).get(reverse("project", args=[cast.project.pk])).text
        )

    change(cast.project, times=True)
    assert not reminded()
    load(cast.project)
    assert reminded()
    change(cast.project, date_column="written")
    assert not reminded()
    change(cast.project, date_column="")
    annotate(cast.document, cast.ann)
    assert not reminded()
