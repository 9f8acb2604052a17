"""docs/formats.md says what the product does."""

import io
import re
import shlex
from pathlib import Path

from django.core.management import call_command

from inference import limits, read_documents

PAGE = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_commands_print_what_the_manual_shows(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.csv").write_text(block("csv"))
    Path("corpus.json").write_text(block("json"))
    session = io.StringIO()
    for command in re.findall(r"^\$ tdag (.*)", block("console"), re.MULTILINE):
        print("$ tdag", command, file=session)
        call_command(*shlex.split(command), stdout=session, stderr=session)
    assert session.getvalue() == block("console")


def test_the_marked_example_has_two_segments(tmp_path):
    (tmp_path / "rash.txt").write_text(block("text"))
    [document] = read_documents(tmp_path)
    assert document.labellings[0].annotation.segment_text(1) == "after she had started amoxicillin."


def test_the_example_of_opening_words_has_two_segments_and_a_time(tmp_path):
    (tmp_path / "case.json").write_text(re.findall("```json\n(.*?)```", PAGE, re.DOTALL)[1])
    annotation = read_documents(tmp_path)[0].labellings[0].annotation
    assert (annotation.segment_text(1), str(annotation.times[1])) == ("after she fainted.", "-PT1H")


def test_every_limit_is_stated():
    stated = re.findall(r"[\d,]+(?: MB)?", PAGE.partition("## Limits")[2])
    for name, value in vars(limits).items():
        if name.startswith("MAX_"):
            assert (f"{value >> 20} MB" if name.endswith("BYTES") else f"{value:,}") in stated, name
