"""CSV, TSV, Excel and Word."""

import datetime
import io

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from inference import Document

EXPECTED = [Document("a", 'Fever, then; "rash"\nat 38 °C.', {"ward": "3"}), Document("b", "Cough.")]
CELL = '"Fever, then; ""rash""\nat 38 °C."'
CSV = f"id,text,ward\na,{CELL},3\nb,Cough.,\n"


def saved(file):
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CSV),
        ("T.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("t.csv", CSV.replace("\n", "\r").encode("windows-1252")),
        ("t.csv", f"id;text;ward\na;{CELL};3\nb;Cough.;\n"),
        ("t.csv", f"sep=;\nid;text;ward\na;{CELL};3\nb;Cough.\n"),
        ("t.tsv", f"id\ttext\tward\na\t{CELL}\t3\nb\tCough.\t\n".encode("utf-16")),
        ("t.csv", f" ID , TEXT , ward\na, {CELL}, 3\nb, Cough. , \n"),
        ("t.csv", "Report\nFalls, by ward\n\n" + CSV),
        ("t.csv", "Notes,,\n,,\n" + CSV),
        ("t.csv", f"id,text,ward,,\n\na,{CELL},3,,\n,,,,\nid,text,ward,,\nb,Cough.,,,\n\n"),
        (
            "t.xlsx",
            workbook(S=[["Falls"], [], ["Id", "Text", "ward"], ["a", EXPECTED[0].text, 3], [], ["b", "Cough."]]),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 8 else "",
)
def test_a_table_is_the_same_however_it_was_saved(documents, name, content):
    assert documents({name: content}) == EXPECTED


def test_rows_without_ids_are_numbered_and_one_column_needs_no_quotes(documents):
    assert documents({"notes.csv": 'text\nFever, text, rash.\n\n"Cough; wheeze."\n'}) == [
        Document("notes-1", "Fever, text, rash."),
        Document("notes-2", "Cough; wheeze."),
    ]


def test_a_databases_tsv_may_begin_a_cell_with_a_quote(documents):
    assert documents({"t.tsv": 'id\ttext\na\t"Help," she said.\n'}) == [Document("a", '"Help," she said.')]


def test_without_a_text_column_the_columns_are_offered(read, documents):
    table = {"t.csv": "Falls\nkey;kind;story\n1;report;Fever, rash.\n2;note;Cough.\n"}
    findings = read(table)
    assert "no column or field is named “text” among “key”, “kind”, “story”" in findings.faults[0].message
    assert findings.files[0].columns == ["key", "kind", "story"]
    assert documents(table, text_column="STORY", id_column="key")[0] == Document(
        "1", "Fever, rash.", {"kind": "report"}
    )


def test_a_likely_text_column_is_taken_with_a_warning(read):
    findings = read({"t.csv": "note_id,patient_id,note_text\n5,9,Fever.\n"})
    assert list(findings.documents.values()) == [Document("5", "Fever.", {"patient_id": "9"})]
    assert "taken from “note_text”" in findings.warnings[0].message


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("note,report\na,b\n", "t.csv: the text could be in “note” or “report”; choose"),
        ("text,text\na,b\n", "t.csv: two columns are named “text”"),
        ('id,text\na,"x\ny"\nb,Fever, rash\n', "t.csv, line 4: it has more cells than the header's 2"),
        ('id,text\na,x\nb,"Fever\nc,y\n', "t.csv: a quote in the row at line 3 is not closed"),
        ("id,text\na,\n", "t.csv, line 2: the text is empty"),
        ("id,text\n,Fever\n", "t.csv, line 2: the id is empty"),
        ("id,text\na,x\na,y\n", "t.csv, line 3: the id “a” is also used for another text, in t.csv, line 2"),
    ],
)
def test_a_faulty_table_names_line_and_cause(faults, table, fault):
    [found] = faults({"t.csv": table})
    assert found.startswith(fault)


def test_a_cell_may_hold_a_long_record(documents):
    assert len(documents({"t.csv": "id,text\na," + "word " * 40_000})[0].text) == 199_999


def test_every_sheet_with_a_text_column_is_read_and_cells_become_text(read):
    rows = [["id", "text", "seen"], [12.0, "a_x000D_\nb", datetime.datetime(2021, 5, 3)]]
    findings = read({"t.xlsx": workbook(About=[["Made in May"]], First=rows, Second=[["text"], ["Cough."]])})
    assert list(findings.documents.values()) == [
        Document("12", "a\nb", {"seen": "2021-05-03"}),
        Document("t-2", "Cough."),
    ]
    assert [warning.place for warning in findings.warnings] == ["t.xlsx, sheet “About”"]


def test_word_text_includes_tables_and_accepts_tracked_changes(read):
    document = docx.Document()
    paragraph = document.add_paragraph("She had ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:tab/><w:delText>no</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>fever.</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "38\t°C"
    document.add_paragraph("It\npassed.")
    findings = read({"a.DOCX": saved(document)})
    assert list(findings.documents.values()) == [Document("a", "She had fever.\n38\t°C\nIt\npassed.")]
    assert "tracked changes" in findings.warnings[0].message


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_a_damaged_office_file_is_a_fault(faults, zipped, name):
    for content in (b"Fever.", zipped({"a.txt": "Fever."})):
        assert faults({name: content})[0].startswith(f"{name}: it is damaged")
