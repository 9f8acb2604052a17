"""Formats that say which meta is a document's date and patient."""

import json

from annotator.models import Project
from annotator.transfer import import_summary, importing
from inference.formats.plumbing.sources import Source
from tests.inference.formats.event_corpora import fhir


def add_note(project):
    plan = importing.import_corpus(project=project, inputs=[Source.from_bytes("a.json", json.dumps(fhir()).encode())])
    stored = project.documents.get(external_id="n1")
    return import_summary.outcome(plan), (stored.date, stored.patient)


def test_a_project_takes_the_columns_from_its_first_documents_and_says_so(db):
    for project in (Project(name="New"), Project.objects.create(name="Empty")):
        outcome, copied = add_note(project)
        assert copied == ("2014-05-03T10:30:00", "p7")
        assert Project.objects.values_list("date_column", "patient_column").get(pk=project.pk) == ("date", "patient")
        assert "takes each document's date and patient from these files" in outcome["message"]


def test_a_project_that_has_documents_keeps_its_settings_and_is_told(cast):
    outcome, copied = add_note(cast.project)
    assert copied == ("", "")
    assert ["column in Settings" in warning["message"] for warning in outcome["warnings"]] == [True, True]
