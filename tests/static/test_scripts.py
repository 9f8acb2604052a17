"""Runs the JavaScript tests, which need Node and no browser."""

import shutil
import subprocess
from pathlib import Path

import playwright
import pytest

# Playwright brings a Node of its own, so the tests need no other.
NODE = shutil.which("node", path=Path(playwright.__file__).parent / "driver")


@pytest.mark.parametrize("script", sorted(Path(__file__).parent.rglob("*.test.js")), ids=lambda script: script.name)
def test_script(script):
    result = subprocess.run([NODE, script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
