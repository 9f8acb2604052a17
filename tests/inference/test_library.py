import doctest
import re
import subprocess
import sys
from pathlib import Path

import inference

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 20) == (0, True)


def test_the_public_names_are_the_documented_ones():
    cells = re.findall(r"^\| (`.*?) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)", " ".join(cells))) == sorted(inference.__all__)
    assert all(getattr(inference, name).__name__ == name for name in inference.__all__)


def test_reading_a_corpus_needs_neither_django_nor_the_numerical_libraries():
    code = "import inference, sys; inference.read_documents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "inference.formats" in loaded
    assert not {"django", "numpy", "networkx", "nltk", "openpyxl", "docx"} & set(loaded)
