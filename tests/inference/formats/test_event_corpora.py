"""TimeML, i2b2, Anafora, XMI and FHIR, with files written here as each format's documentation describes them."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from inference import Document, Labelling, Status
from inference.formats.plumbing.events import date_in
from tests.inference.formats.corpora import CASE, FALL, TEXT, unzipped, written
from tests.inference.formats.event_corpora import NOTE, ByLines, anafora, fhir, i2b2, timeml, xmi

LINKS = [("fainted", "BEFORE", "fell"), ("fell", "BEFORE", "slept"), ("slept", "BEFORE", "woke")]


@pytest.fixture
def project(read):
    """Gives the one document, its proposal, and what became of the links."""

    def read_one(files):
        report = read(files, proposer=ByLines)
        assert report.faults == []
        [document] = report.documents.values()
        [labelling] = document.labellings
        assert labelling.status == Status.PROPOSAL
        return document, labelling.annotation, dict(report.link_outcomes)

    return read_one


@pytest.mark.parametrize(
    ("format", "identifier", "date", "patient"),
    [
        (timeml, "n1", "2014-05-06", ""),
        (i2b2, "n1", "2014-05-06", ""),
        (anafora, "ID007_clinic_1", "2014-05-03", "ID007"),
        (xmi, "n1", "None", ""),
    ],
)
def test_links_between_events_order_the_segments(project, format, identifier, date, patient):
    document, annotation, outcomes = project(format(LINKS))
    assert (document.id, document.text, str(document.date), document.patient) == (identifier, NOTE, date, patient)
    assert annotation.edges == ((0, 2), (1, 0))
    assert outcomes == {"kept": 2, "same_segment": 1}


@pytest.mark.parametrize(
    ("types", "relation"),
    [
        ("BEFORE IBEFORE INCLUDES ENDED_BY", "forward"),
        ("AFTER IAFTER IS_INCLUDED ENDS", "backward"),
        ("SIMULTANEOUS IDENTITY BEGINS BEGUN_BY DURING VAGUE", None),
    ],
)
def test_a_link_is_an_edge_only_if_it_says_which_event_starts_first(project, types, relation):
    for type in types.split():
        _, annotation, outcomes = project(timeml([("fell", type, "slept")]))
        assert outcomes == {"kept" if relation else "no_order": 1}, type
        assert relation in (None, annotation.relation(0, 2)), type


def test_of_links_that_contradict_each_other_the_most_are_kept(project):
    links = [*LINKS[:2] * 2, ("woke", "BEFORE", "fainted"), ("fell", "NEXT", "woke")]
    _, annotation, outcomes = project(i2b2(links))
    assert annotation.edges == ((0, 2), (1, 0))
    assert outcomes == {"kept": 4, "contradicted": 1, "broken": 1}


def test_links_to_dates_give_times_and_their_order(project):
    links = [("fell", "IS_INCLUDED", "3 May 2014"), ("2009", "INCLUDES", "fainted"), ("slept", "AFTER", "2009")]
    _, annotation, outcomes = project(timeml(links))
    assert [time and str(time) for time in annotation.times] == ["2014-05-03", "2009", None]
    assert (annotation.edges, outcomes) == (((1, 0), (1, 2)), {"to_a_time": 3})


def test_xmi_counts_utf16_units(project):
    _, annotation, _ = project(xmi(LINKS, lead="😀" * 30))
    assert {(1, 3), (2, 1)} <= set(annotation.order.closure())


def test_anaforas_gold_is_read_and_its_other_files_are_named(read):
    other = anafora([("fell", "BEFORE", "fainted")])["ID007_clinic_1.Temporal-Relation.gold.completed.xml"]
    report = read({"ID007_clinic_1.Temporal-Relation.kim.completed.xml": other} | anafora(LINKS), proposer=ByLines)
    assert report.documents["ID007_clinic_1"].labellings[0].annotation.edges == ((0, 2), (1, 0))
    assert [warning.place for warning in report.warnings] == ["ID007_clinic_1.Temporal-Relation.kim.completed.xml"]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (anafora(LINKS) | {"ID007_clinic_1": "Header" + NOTE}, "was the text changed afterwards?"),
        (dict([next(iter(anafora(LINKS).items()))]), "need their text"),
        ({"a.xml": "<notes><note>Fever.</note></notes>"}, "not TimeML, i2b2, Anafora or UIMA XMI"),
        ({"a.tml": "<TimeML>\n<TEXT>A & E</TEXT></TimeML>"}, "line 2"),
        ({"a.tml": '<!DOCTYPE TimeML [<!ENTITY a "b">]><TimeML>&a;</TimeML>'}, "declares entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faulty_xml_is_explained(faults, files, fault):
    [found] = faults(files, proposer=ByLines)
    assert fault in found


def test_our_timeml_has_a_timex_for_each_date_and_distance():
    timed = FALL.with_times(["2014-03-17", "-P3W", None], central=0)
    document = Document("a", TEXT, {"date": "2014-03-20 09:30"}, (Labelling("kim", timed),))
    root = ElementTree.fromstring(unzipped(written([document], "timeml"))["kim/a.tml"])
    assert root.find("DCT/TIMEX3").get("value") == "2014-03-20T09:30"
    keys = ("tid", "type", "value", "beginPoint", "endPoint")
    assert [tuple(map(time.get, keys)) for time in root.iterfind("TEXT/TIMEX3")] == [
        ("t1", "DATE", "2014-03-17", None, None),
        ("t2", "DATE", "XXXX-XX-XX", None, None),
        ("t5", "DURATION", "P3W", "t2", "t1"),
    ]


def test_our_timeml_that_someone_has_changed_is_no_longer_its_first_authors(documents):
    changed = unzipped(written([CASE], "timeml"))["kim/case-1.tml"].replace(b'"BEFORE"', b'"AFTER"')
    [document] = documents({"lee/case-1.tml": changed})
    assert document == replace(CASE, labellings=(Labelling("lee", FALL.with_edges([(0, 1), (2, 0)])),))


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": fhir()},
        {"a.json": fhir(charset="iso-8859-1")},
        {"a.ndjson": json.dumps(fhir()) + "\n" + json.dumps(fhir(id="n2", status="entered-in-error"))},
        {
            "a.json": {
                "resourceType": "Bundle",
                "entry": [{"resource": {"resourceType": "Patient"}}, {"resource": fhir()}],
            }
        },
        {
            "a.json": fhir(
                content=[{"attachment": {"url": "#b"}}],
                contained=[{"resourceType": "Binary", "id": "b", **fhir()["content"][0]["attachment"]}],
            )
        },
    ],
)
def test_a_fhir_note_has_its_text_date_and_patient(documents, files):
    [document] = documents(files)
    assert document == Document("n1", "Fièvre.", {"date": "2014-05-03T10:30:00", "patient": "p7"})
    assert (str(document.date), document.patient) == ("2014-05-03T10:30:00", "p7")


@pytest.mark.parametrize(
    ("attachment", "fault"),
    [
        ({"url": "https://records.example/Binary/1"}, "is not fetched"),
        ({"contentType": "application/pdf", "data": "JVBE"}, "its note is application/pdf"),
        ({"contentType": "text/\ud800", "data": "JVBE"}, "only plain text is read"),
        ({"data": "Fever!"}, "not base64"),
    ],
)
def test_a_fhir_note_without_plain_text_is_a_fault(faults, attachment, fault):
    assert fault in faults({"a.json": fhir(content=[{"attachment": attachment}])})[0]


@pytest.mark.parametrize("value", ["2014-05-03 10:30:00Z", "2014-05-03T10:30:00+0530", "2014-05-03T10:30:00.25-05"])
def test_a_date_is_read_in_its_local_time_however_a_database_wrote_it(value):
    assert str(date_in(value)) == "2014-05-03T10:30:00"
