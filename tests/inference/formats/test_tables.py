"""CSV, TSV and Excel."""

import datetime
import io

import openpyxl
import pytest

from inference import Document
from tests.inference.formats.corpora import FILES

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
        ("t.csv", "Report:,Falls,\nNote,confidential,\n" + CSV),
        ("t.csv", "Exported by,Kim,on,Monday\n\n" + CSV),
        ("t.csv", "Text\n" + CSV),
        ("t.csv", CSV.replace("\nb,", "\n\ufeffid,text,ward\nb,")),
        ("t.csv", CSV.replace("id,text", "NoteID,NoteText")),
        ("t.csv", CSV.replace("id,text", "ROW_ID,Clinical note text")),
        ("t.txt", f"id\ttext\tward\r\na\t{CELL}\t3\r\nb\tCough.\t\r\n".encode("utf-16")),
        ("t.txt", CSV),
        ("t", workbook(S=[["id", "text", "ward"], ["a", EXPECTED[0].text, 3], ["b", "Cough."]])),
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
    report = read(table)
    assert "no column or field is named “text” among “key”, “kind”, “story”" in report.faults[0].message
    assert report.files[0].columns == ["key", "kind", "story"]
    assert documents(table, text_column="STORY", id_column="key")[0] == Document(
        "1", "Fever, rash.", {"kind": "report"}
    )


def test_a_likely_text_column_is_taken_with_a_warning(read):
    report = read({"t.csv": "note_id,patient_id,note_text\n5,9,Fever.\n"})
    assert list(report.documents.values()) == [Document("5", "Fever.", {"patient_id": "9"})]
    assert "taken from “note_text”" in report.warnings[0].message


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("note,report\na,b\n", "t.csv: the text could be in “note” or “report”; choose"),
        ("text,text\na,b\n", "t.csv: two columns are named “text”"),
        ('id,text\na,"x\ny"\nb,Fever, rash\n', "t.csv, line 4: it has more cells than the header's 2"),
        ('id,text\na,x\nb,"Fever\nc,y\n', "t.csv, line 3: a quote is not closed"),
        ("id,text\na,#NAME?\n", "t.csv, line 2: the text is #NAME?, an Excel error"),
        ("id,text\n,Fever\n", "t.csv, line 2: the id is empty"),
        ("id,text\na,x\na,y\n", "t.csv, line 3: the id “a” is also used for another text, in t.csv, line 2"),
    ],
)
def test_a_faulty_table_names_line_and_cause(faults, table, fault):
    [found] = faults({"t.csv": table})
    assert found.startswith(fault)


@pytest.mark.parametrize("title", ["Report,Falls", "Report,Falls,"])
def test_a_title_is_not_taken_for_the_header_of_a_table_without_ids(documents, title):
    for name in ("text", "note"):
        table = f"{title}\n{name},ward,bed\nFever.,3,1\n"
        assert documents({"t.csv": table}) == [Document("t-1", "Fever.", {"ward": "3", "bed": "1"})]


def test_a_chosen_column_is_found_under_any_title(documents):
    table = "Made by\tKim\tin\tMay\nstory\tward\nFever.\t3\n"
    assert documents({"t.tsv": table}, text_column="story") == [Document("t-1", "Fever.", {"ward": "3"})]


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("id,text,ward\na,Fever\nthen rash,3\n", "t.csv, line 2 and 1 more: it has fewer cells than the header"),
        ("id,text\na,Fever\nTotal,\n", "t.csv, line 3: it has nothing under “text”, so it is left out"),
        ("text\n" + "a" * 32_767, "t.csv, line 2: the text has 32,767 characters, where Excel cuts"),
        ("id,text,ward\na,Fever,3\na,Fever,4\n", "t.csv, line 3: the same document came earlier with other meta"),
        ("id,text\na,Fever\nb,Fever\n", "t.csv, line 3: an earlier document has the same text under another id"),
        ("text\nAccount ##### was billed.\n", "t.csv, line 2: each ##### is taken for a boundary"),
        ('id,text\na,"Fever\nb,Rash\nc,Cough\nd,He is 70"\n', "t.csv, lines 2 to 5: they are one quoted cell"),
        ("id,text\na,scans/1.pdf\n", "t.csv, line 2: the text is only a file's path"),
        ("text\nЖар\n".encode("cp1251"), "t.csv: it is not Unicode, so it is read as windows-1252"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_may_be_misread_is_warned_of(read, table, warning):
    [found] = read({"t.csv": table}).grouped_warnings()
    assert str(found).startswith(warning)


def test_a_cell_may_hold_a_long_record(documents):
    assert len(documents({"t.csv": "id,text\na," + "word " * 40_000})[0].text) == 199_999


def test_every_sheet_with_a_text_column_is_read_and_cells_become_text(read):
    rows = [["id", "text", "seen"], [12.0, "a_x000D_\nb", datetime.datetime(2021, 5, 3)]]
    report = read({"t.xlsx": workbook(About=[["Made in May"]], First=rows, Second=[["text"], ["Cough."]])})
    assert list(report.documents.values()) == [
        Document("12", "a\nb", {"seen": "2021-05-03"}),
        Document("t-2", "Cough."),
    ]
    assert [warning.place for warning in report.warnings] == ["t.xlsx, sheet “About”", "t.xlsx"]


def test_a_hidden_sheet_is_left_out_with_a_warning(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Seen=[["text"], ["Fever."]], Hidden=[["text"], ["Cough."]])))
    book["Hidden"].sheet_state = "hidden"
    report = read({"t.xlsx": saved(book)})
    assert [document.text for document in report.documents.values()] == ["Fever."]
    assert [str(warning) for warning in report.warnings] == ["t.xlsx: its hidden sheets are ignored"]


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_a_damaged_office_file_is_a_fault(faults, zipped, name):
    for content in (b"Fever.", zipped({"a.txt": "Fever."})):
        assert faults({name: content})[0].startswith(f"{name}: it is damaged")


@pytest.mark.parametrize(
    ("cell", "text", "faults"),
    [('"I fell" she said.', '"I fell" she said.', []), ('"I fell, she said.', None, ["t.csv, line 41"])],
)
def test_a_stray_quote_costs_at_most_its_own_row(read, cell, text, faults):
    rows = [f"q{number},{cell if number == 40 else f'Note {number}.'}" for number in range(1, 101)]
    report = read({"t.csv": "\n".join(["id,text", *rows])})
    assert [fault.place for fault in report.faults] == faults
    assert {document.id: document.text for document in report.documents.values()} == {
        f"q{number}": text if number == 40 else f"Note {number}." for number in range(1, 101) if text or number != 40
    }


@pytest.mark.parametrize(
    ("name", "options", "identifiers", "first", "warning"),
    [
        ("title", {}, ["00123", "00124", "00125"], "He fell.\nThen he slept.", None),
        ("title3", {}, ["t-1", "t-2"], "One col first.", "above the header in row 2"),
        ("title4", {"id_column": "MRN"}, ["M1", "M2"], "He tripped on a rug.", "above the header in row 2"),
        ("hidden", {}, ["h1", "h3"], "Shown row.", "row 3: it is hidden"),
        ("codebook", {}, [f"d{number}" for number in range(12)], "Patient 0 fell.", "“Codebook”: it has no column"),
    ],
)
def test_a_workbook_is_read_as_excel_shows_it(read, name, options, identifiers, first, warning):
    report = read({"t.xlsx": (FILES / f"{name}.xlsx").read_bytes()}, **options)
    assert (list(report.documents), report.documents[identifiers[0]].text) == (identifiers, first)
    assert warning in str(report.warnings[0]) if warning else report.warnings == []


def test_the_sheet_header_row_and_columns_can_be_chosen(documents):
    book = {"t.xlsx": workbook(Main=[["text"], ["Rash."]], Other=[["id", "text"], ["key", "story"], ["k", "Fever."]])}
    assert documents(book, sheet="other", header_row=2, text_column="story", id_column="key") == [
        Document("k", "Fever.")
    ]
    assert documents({"t.csv": "k,Fever.\n"}, header_row=0, text_column="column 2", id_column="column 1") == [
        Document("k", "Fever.")
    ]


def test_a_cell_that_is_merged_over_rows_is_warned_of(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=[["Falls"], ["patient", "text"], ["p1", "A."], ["", "B."]])))
    book["S"].merge_cells("A1:B1")
    book["S"].merge_cells("A3:A4")
    [warning] = read({"t.xlsx": saved(book)}).warnings
    assert str(warning).startswith("t.xlsx, sheet “S”, row 3: a cell is merged over several rows")
