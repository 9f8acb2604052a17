import json

from django.urls import reverse
from playwright.sync_api import expect

from annotator.transfer import exporting, uploads
from tests.cast import annotate

TABLE = "Falls in May\nkey;story;ward\nk1;<b>Fièvre</b>, then a rash.;3\n;Ill;4\nk3;He coughed.;4\n".encode("cp1252")


def upload(page, name, data):
    page.get_by_label("Drop files here").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Preview the files").click()


def test_a_manager_chooses_columns_sees_the_fault_and_imports_the_rest(cast, visit, assert_accessible):
    page = visit(cast.manager, reverse("import", args=[cast.project.pk]))
    assert_accessible(page)
    upload(page, "falls.csv", TABLE)
    expect(page.get_by_text("no column or field is named “text”")).to_be_visible()
    page.get_by_label("Text column").select_option("story")
    page.get_by_label("Id column").select_option("key")
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_role("list", name="Faults")).to_have_text("falls.csv, line 4: the id is empty")
    expect(page.get_by_role("cell", name="<b>Fièvre</b>, then a rash.")).to_be_visible()
    expect(page.get_by_role("cell", name="windows-1252")).to_be_visible()
    assert_accessible(page)
    assert cast.project.documents.count() == 1
    page.get_by_role("button", name="Import only the good ones").click()
    expect(page.get_by_text("Imported 2 documents. Skipped as faulty: 1.")).to_be_visible()
    expect(page.get_by_role("link", name="k3")).to_be_visible()


def test_a_folder_is_chosen_and_its_table_is_set_right_in_the_grid(cast, visit, tmp_path):
    (folder := tmp_path / "ward").mkdir()
    (folder / "falls.csv").write_text("id,text\nkey,story\nk1,He fell.\n")
    page = visit(cast.manager, reverse("import", args=[cast.project.pk]))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(folder)
    expect(page.get_by_text("Chosen: ward")).to_be_visible()
    page.get_by_role("button", name="Preview the files").click()
    for choice in ("Make row 2 the header", "Take the text from “story”", "Take the id from “key”"):
        page.get_by_role("button", name=choice).click()
        expect(page.get_by_role("button", name=choice)).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Import 1 document").click()
    expect(page.get_by_role("link", name="k1")).to_be_visible()
    assert cast.project.documents.get(external_id="k1").text == "He fell."


def test_a_pasted_text_is_imported_once(cast, visit):
    page = visit(cast.manager, "/")
    for outcome, button in (("1 document ready to import", "Import 1 document"), ("nothing new", "Choose other files")):
        page.goto(reverse("import", args=[cast.project.pk]))
        page.get_by_label("Text", exact=True).fill("Fever.\nThen a rash.")
        page.get_by_role("button", name="Preview the text").click()
        expect(page.get_by_text(outcome)).to_be_visible()
        page.get_by_role("button", name=button).click()
    expect(page.get_by_role("heading", name="Import documents")).to_be_visible()
    assert cast.project.documents.get(external_id__startswith="pasted-").text == "Fever.\nThen a rash."


def test_large_files_go_in_and_out_through_jobs(cast, visit, run_jobs, monkeypatch):
    monkeypatch.setattr(uploads, "LARGE", 1)
    monkeypatch.setattr(exporting, "LARGE", 1)
    page = visit(cast.manager, reverse("import", args=[cast.project.pk]))

    def finish_job(link):
        expect(page.get_by_text("begins when a worker is free")).to_be_visible()
        run_jobs()
        page.reload()
        page.get_by_role("link", name=link).click()

    upload(page, "a.txt", b"Fever.")
    finish_job("See what was found")
    page.get_by_role("button", name="Import 1 document").click()
    finish_job("Go to the documents")
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        finish_job("Download Falls.json")
    assert [each["id"] for each in json.loads(download.value.path().read_bytes())["documents"]] == ["case-1", "a"]


def test_the_export_page_says_what_is_left_out_and_gives_the_file(cast, visit, assert_accessible):
    annotate(cast.document, cast.ann, edges=[(1, 0), (0, 2)])
    annotate(cast.document, cast.bob, status="draft")
    page = visit(cast.manager, reverse("export", args=[cast.project.pk]))
    assert_accessible(page)
    page.get_by_label("1 document and 1 annotation. Left out: 1 draft.").check()
    page.get_by_label("JSON Lines").check()
    page.get_by_label("Closure An edge").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    [annotation] = json.loads(download.value.path().read_bytes())["annotations"]
    assert (download.value.suggested_filename, annotation["edges"]) == ("Falls.jsonl", [[0, 2], [1, 0], [1, 2]])
