"""Runs the JavaScript tests, which need Node and no browser."""

import shutil
import subprocess
from pathlib import Path

import playwright
import pytest
from django.core.exceptions import ImproperlyConfigured

from annotator.editor.editor_files import join_modules

# Playwright brings a Node of its own, so the tests need no other.
NODE = shutil.which("node", path=Path(playwright.__file__).parent / "driver")


@pytest.mark.parametrize("script", sorted(Path(__file__).parent.rglob("*.test.js")), ids=lambda script: script.name)
def test_script(script):
    result = subprocess.run([NODE, script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def test_joined_modules_run_as_they_would_apart():
    sources = {
        "main.js": 'import {\n  twice as double,\n  ONE,\n} from "./a/sum.js";\nconst twice = 5;\n'
        "console.log(double(ONE) + twice);\n",
        "a/sum.js": "export const ONE = 1;\nexport function twice(n) {\n  return 2 * n;\n}\n",
    }
    assert subprocess.check_output([NODE, "--input-type=module"], input=join_modules(sources), text=True) == "7\n"


@pytest.mark.parametrize("line", ["export let count = 0;", "export default 1;", 'import * as all from "./a.js";'])
def test_a_form_that_cannot_be_joined_is_refused_by_name(line):
    with pytest.raises(ImproperlyConfigured, match=r"main\.js: “(ex|im)port"):
        join_modules({"main.js": f"{line}\n"})
