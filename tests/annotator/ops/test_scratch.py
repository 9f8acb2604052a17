import os
import signal
import subprocess
import sys

import pytest

from annotator.ops import scratch
from benchmarks.site.server import ROOT

HOLDER = """
import pathlib, sys
from annotator.ops import scratch
with scratch.folder(pathlib.Path(sys.argv[1]), scratch.BACKUP) as folder:
    (folder / "copy").write_text("She fell.")
    print(flush=True)
    input()
"""


@pytest.fixture
def backups(tmp_path, settings):
    settings.TDAG_HOME = tmp_path / "home"
    settings.TDAG_HOME.mkdir()
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def test_a_folder_stays_while_its_process_lives_and_goes_once_that_is_killed(backups, settings):
    variables = os.environ | {"TDAG_HOME": str(settings.TDAG_HOME), "DJANGO_SETTINGS_MODULE": "annotator.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, backups], cwd=ROOT, env=variables, **pipes) as holder:
        holder.stdout.readline()
        scratch.sweep()
        assert len(list(backups.glob("*/copy"))) == 1
        holder.send_signal(signal.SIGKILL)
    scratch.sweep()
    assert [*backups.iterdir(), *(settings.TDAG_HOME / "scratch").iterdir()] == []


def test_a_folder_with_no_record_goes_only_when_it_is_old(backups, settings):
    old = [backups / ".tdag-backup-old", settings.TDAG_HOME / ".restore-old", backups / "monday"]
    for path in old:
        path.mkdir()
        os.utime(path, (0, 0))
    (backups / ".tdag-backup-of-another-site").mkdir()
    scratch.sweep()
    with scratch.folder(backups, scratch.BACKUP):
        pass
    assert sorted(path.name for path in backups.iterdir()) == [".tdag-backup-of-another-site", "monday"]
    assert not old[1].exists()
