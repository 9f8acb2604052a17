import io
import json
import os
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotator import jobs
from annotator.core.errors import ConflictError
from annotator.models import Chunk, Job, StoredFiles
from annotator.transfer import uploads
from tests.inference.formats.corpora import TEXT
from tests.inference.formats.test_tables import workbook

LINKED = {
    "kim/a.txt": TEXT,
    "kim/a.ann": "T1\tSegment 0 8\tShe fell\nT2\tSegment 9 39\tafter she fainted. She got up.\n"
    "R1\tThen Arg1:T2 Arg2:T1\n",
}


def sent(files):
    return [SimpleUploadedFile(name, each.encode() if isinstance(each, str) else each) for name, each in files.items()]


@pytest.fixture
def manager(cast, signed_in):
    return signed_in(cast.manager)


@pytest.fixture
def upload(cast, manager):
    """Sends files as the page does, and gives the address of their preview."""
    url = reverse("import", args=[cast.project.pk])
    return lambda files: manager.post(url, {"files": sent(files), "paths": json.dumps(list(files))}).url


def texts(project):
    return dict(project.documents.exclude(external_id="case-1").values_list("external_id", "text"))


def test_a_folder_gives_the_ids_that_it_would_from_disk(cast, manager, upload):
    files = {"ward/b/1.txt": "Cough.", "ward/a/1.txt": "Fever.", "ward/.git/x": "x", "ward/README.md": "About."}
    preview = upload(files | {"loose.txt": "Rash."})
    assert "Preview of <bdi>ward and 1 more" in manager.get(preview).text
    manager.post(f"{preview}import/")
    assert texts(cast.project) == {"a/1": "Fever.", "b/1": "Cough.", "loose": "Rash."}


@pytest.mark.parametrize("paths", ['["a", "b"]', '{"a": 1}', "[1]", "["])
def test_paths_that_do_not_fit_the_files_are_refused(cast, manager, paths):
    page = manager.post(reverse("import", args=[cast.project.pk]), {"files": sent({"a.txt": "Fever."}), "paths": paths})
    assert 'class="notice error"' in page.text
    assert not StoredFiles.objects.exists()


@pytest.mark.parametrize(
    ("action", "ending"), [("import", "This import is done. Imported 1 document."), ("discard", "were discarded")]
)
def test_back_and_a_second_click_say_what_became_of_the_files(cast, manager, upload, signed_in, action, ending):
    preview = upload({"a.txt": "Fever."})
    manager.post(f"{preview}{action}/")
    repeats = [manager.post(preview + again, follow=True) for again in ("", "import/", "discard/")]
    for page in (manager.get(preview), *repeats):
        assert (page.status_code, ending in page.text) == (200, True)
    assert signed_in(cast.outsider).get(preview).status_code == 404
    assert not Chunk.objects.exists()
    assert "Fever" not in str(StoredFiles.objects.values().get())


def test_files_that_vanish_while_they_are_fetched_are_not_read_in_part(cast, upload):
    upload({"a.txt": "Fever."})
    stale = StoredFiles.objects.get()
    Chunk.objects.update(data=b"Fev")
    with pytest.raises(ConflictError, match="no longer kept"):
        uploads.confirm(upload=stale, user=cast.manager, skip_invalid=False)


def test_an_import_from_a_stale_preview_is_refused(cast, manager, upload):
    preview = upload({"t.csv": "text,note\nFever.,Cough.\n"})
    seen = manager.get(preview).context["version"]
    manager.post(preview, {"text_column": "note"})
    assert "now read with other options" in manager.post(f"{preview}import/", {"version": seen}, follow=True).text
    assert texts(cast.project) == {}


def test_another_sheet_or_header_drops_the_choices_that_rested_on_the_last(manager, upload):
    preview = upload({"t.xlsx": workbook(A=[["a", "b"], ["c", "d"], ["e", "f"]], B=[["text"], ["Fever."]])})
    for given, kept in [
        ({"sheet": "A", "header_row": 0, "text_column": "column 2"}, None),
        ({"sheet": "A", "header_row": 2, "text_column": "column 2"}, {"sheet": "A", "header_row": 2}),
        ({"sheet": "B", "header_row": 2}, {"sheet": "B"}),
    ]:
        manager.post(preview, given)
        assert StoredFiles.objects.get().options == (kept or given)


def test_no_message_on_a_page_or_from_the_api_names_a_flag(cast, manager, upload):
    sheets = workbook(A=[["Title"], ["note"], ["Fever."]], B=[["x"]])
    files = {"f/t.csv": "a,b\né,2\n".encode("cp1252"), "f/x.xlsx": sheets, "f/run.py": "1", **LINKED}
    page = manager.get(upload(files)).text
    refusal = manager.post(reverse("api:import", args=[cast.project.pk]), {"files": sent(files)}).text
    for said in (page, refusal):
        assert all(advice in said for advice in ("text column", "the sheet", "header row", "encoding", "label means"))
        assert not re.search("--[a-z]", said)


def test_the_api_and_the_command_map_a_relation(cast, manager, tmp_path):
    files = {name.removeprefix("kim/"): content for name, content in LINKED.items()}
    url = reverse("api:uploads", args=[cast.project.pk])
    found = manager.post(url, {"files": sent(files), "relations.Then": "after"}).json()
    assert found["preview"]["relations"] == [{"label": "Then", "count": 1, "meaning": "after"}]
    url = reverse("api:upload", args=[found["id"]])
    changed = manager.patch(url, {"relations": {"Then": "ignore"}}, content_type="application/json").json()
    assert changed["preview"]["relations"][0]["meaning"] == "ignore"
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    call_command("import_corpus", "Falls", tmp_path, "--relation", "then=before", stdout=io.StringIO())
    assert cast.project.annotations.get().snapshot["edges"] == [[1, 0]]


def test_a_large_upload_s_job_has_a_total_from_its_start(manager, upload, run_jobs, monkeypatch):
    monkeypatch.setattr(uploads, "LARGE", 1)
    monkeypatch.setattr("inference.formats.plumbing.progress._SECONDS_BETWEEN_REPORTS", 0)
    told, report = [], jobs.report
    monkeypatch.setattr(jobs, "report", lambda job, **said: (told.append(said), report(job, **said)))
    preview = upload(dict.fromkeys(["a.txt", "b.txt", "c.txt", "d.txt"], "Fever."))
    assert manager.post(f"{preview}import/").url == Job.objects.get().get_absolute_url()
    run_jobs()
    assert [(said["done"], said["total"]) for said in told] == [(0, 100), (0, 100), (21, 100), (42, 100), (63, 100)]


def test_xml_is_read_by_a_job_sooner_because_the_model_runs_on_it(cast):
    large = [
        uploads.receive(project=cast.project, files=sent({name: "x" * 200_000})).large for name in ("a.txt", "a.tml")
    ]
    assert large == [False, True]


def test_an_upload_of_more_files_than_may_be_open_arrives_whole(cast, manager, settings):
    resource = pytest.importorskip("resource")
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1
    files = {f"n{number}.txt": f"Note {number}." * (1 + 9_000 * (number == 7)) for number in range(300)}
    url, limit = reverse("api:import", args=[cast.project.pk]), resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 100, limit[1]))  # noqa: PTH208
    try:
        report = manager.post(url, {"files": sent({"empty.txt": ""} | files), "skip_invalid": True}).json()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limit)
    assert report["faults"] == [{"place": "empty.txt", "message": "it is empty"}]
    assert texts(cast.project) == {name.removesuffix(".txt"): text for name, text in files.items()}
