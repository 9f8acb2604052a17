"""Plain text, folders and zips."""

import logging

import pytest

from inference import Document, InputError, read_documents
from inference.corpus import Layers

CLEAN = "She said “café”\xa0at 38 °C.\n\nIt’s over.\n"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (CLEAN.encode(), "utf-8"),
        (CLEAN.encode("utf-8-sig"), "utf-8"),
        (("\ufeff" + CLEAN).encode("utf-16-le"), "utf-16le"),
        (("\ufeff" + CLEAN).encode("utf-16-be"), "utf-16be"),
        (CLEAN.encode("windows-1252"), "windows-1252"),
        (CLEAN.replace("\n", "\r\n").encode(), "utf-8"),
        (CLEAN.replace("\n\n", "\r\r\n").encode(), "utf-8"),
    ],
)
def test_text_is_the_same_however_it_was_saved(read, data, encoding):
    report = read({"Note.TXT": data})
    assert list(report.documents.values()) == [Document("Note", CLEAN)]
    assert report.files[0].encoding == encoding


def test_a_named_encoding_is_used_or_faulted(documents, faults):
    russian = {"a.txt": "Жар".encode("cp1251")}
    assert documents(russian, encoding="cp1251")[0].text == "Жар"
    assert faults(russian, encoding="utf-8")[0].startswith("a.txt: it is not utf-8 text")
    for unknown in ("klingon", "zip", "a\0"):
        assert "is not a known encoding" in faults(russian, encoding=unknown)[0]


@pytest.mark.parametrize(
    ("marked", "text", "segments"),
    [
        ("Fever, ##### then rash.", "Fever, then rash.", ["Fever,", "then rash."]),
        ("##### Fever.\n#####\nRash. #####", "Fever.\nRash. ", ["Fever.", "Rash."]),
        ("Fever,##### then#####rash", "Fever, thenrash", ["Fever,", "then", "rash"]),
        ("Fever ##### ##### rash", "Fever rash", ["Fever", "rash"]),
    ],
)
def test_marked_text_arrives_segmented(documents, marked, text, segments):
    [document] = documents({"a.txt": marked})
    [labelling] = document.labellings
    assert document.text == text
    assert [text[start:end] for start, end in labelling.annotation.segments] == segments
    assert (labelling.annotation.edges, labelling.origin.layers) == ((), Layers.SEGMENTS)


def test_a_rule_of_hashes_and_a_markdown_heading_are_no_marks(documents):
    files = {"a.txt": "Title\n##########\nFever.", "b.md": "Fever.\n##### Plan\nRest."}
    assert documents(files) == [Document("a", files["a.txt"]), Document("b", files["b.md"])]


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("scan.PDF", b"%PDF-1.7", "copy its text"),
        ("scan.txt", b"%PDF-1.7", "copy its text"),
        ("scan.png", b"\x89PNG\r\n", "text recognition"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("page.html", b"<p>Fever", "save it as .txt"),
        ("a.tar.gz", b"\x1f\x8b", "unpack it"),
        ("a.zip", b"PK\x03\x04 and no more", "damaged"),
        ("a.zip", b"Fever.", "damaged"),
        ("a.txt", b"", "empty"),
        ("annotation.conf", b"[entities]", "no document"),
        ("a.txt", "Fever".encode("utf-16-le"), "another encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_advice(faults, name, data, advice):
    [fault] = faults({name: data})
    assert fault.startswith(f"{name}: ")
    assert advice in fault


def test_a_folder_and_its_zip_give_the_same_documents_without_litter(tmp_path, documents, zipped):
    files = {"notes/a.txt": "Fever.", "notes/ward/a.txt": "Cough.", "notes/.DS_Store": "\0", "notes/~$a.docx": "\0"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    expected = [Document("a", "Fever."), Document("ward/a", "Cough.")]
    assert read_documents(tmp_path / "notes") == expected
    assert documents({"Archive.ZIP": zipped({"notes/": "", "__MACOSX/notes/._a.txt": "\0", **files})}) == expected


def test_an_accented_name_in_a_zip_from_macos_is_read_as_typed(documents, zipped):
    archive = zipped({"cafe__.txt": "Fever."}).replace(b"cafe__", "cafe\u0301".encode())
    assert documents({"a.zip": archive}) == [Document("caf\xe9", "Fever.")]


def test_other_files_in_a_zip_are_passed_over_with_a_warning(read, zipped):
    report = read({"a.zip": zipped({"a.txt": "Fever.", "clean.py": "pass", "README.md": "Notes."})})
    assert (list(report.documents), report.faults) == (["a"], [])
    assert [warning.place for warning in report.warnings] == ["a.zip/clean.py", "a.zip/README.md"]


def test_a_zip_in_a_zip_and_an_empty_zip_are_refused(faults, zipped):
    assert "zip inside a zip" in faults({"a.zip": zipped({"b.zip": zipped({"a.txt": "Fever."})})})[0]
    assert faults({"a.zip": zipped({})}) == ["a.zip: it holds no documents"]


def test_the_same_id_with_another_text_names_both_files(faults):
    assert faults({"a.txt": "No fever.", "a.text": "No cough."}) == [
        "a.text: the id “a” is also used for another text, in a.txt; they differ from word 2"
    ]
    assert faults({"a.txt": "No fever.", "a.text": "No fever. Cough."})[0].endswith("from word 3")


def test_another_form_of_a_text_is_the_same_document_and_its_segments_move(documents):
    [document] = documents({"a.txt": "It’s over.\nRest.\n", "a.text": "  It's\xa0over.\n\n#####\nRest."})
    assert (document.text, document.labellings[0].annotation.segments) == ("It’s over.\nRest.\n", ((0, 10), (11, 16)))


def test_a_dot_in_a_name_is_not_always_an_extension(documents, zipped):
    files = {"Dr. Lee note": "Fever.", "note.2020.01": "Cough.", "v1.2 .txt": "Rash."}
    for given in (files, {"a.zip": zipped(files)}):
        assert [document.id for document in documents(given)] == ["Dr. Lee note", "note.2020.01", "v1.2"]


@pytest.mark.parametrize(
    "text", ['{"Help" she said}', "Fever, text, rash.", "Note ID\t7\tNote\tProgress\nFever.", "Text\nA"]
)
def test_a_text_that_begins_like_json_or_a_table_is_still_a_text(documents, text):
    assert documents({"a.txt": text}) == [Document("a", text)]


def test_the_library_raises_every_fault_at_once_or_logs_them(tmp_path, caplog):
    (tmp_path / "good.txt").write_text("Fever.")
    (tmp_path / "empty.txt").touch()
    paths = [tmp_path, tmp_path / "missing.txt"]
    with pytest.raises(InputError, match=r"empty.txt: it is empty\n.*missing.txt: it cannot be read: No such file"):
        read_documents(paths)
    with caplog.at_level(logging.WARNING, "inference.formats"):
        assert read_documents(paths, skip_invalid=True) == [Document("good", "Fever.")]
    assert len(caplog.records) == 2
