import re
import time
from pathlib import Path

from annotator.accounts import tokens

MANUAL = Path(__file__).parents[3] / "docs" / "api.md"


def test_the_manuals_examples_run_against_a_real_server(live_server, cast, run_jobs, monkeypatch):
    monkeypatch.setenv("TDAG_SITE", live_server.url)
    monkeypatch.setenv("TDAG_TOKEN", tokens.create(user=cast.manager, name="manual")[1])
    monkeypatch.setenv("no_proxy", "localhost")
    # The worker gets its turn whenever the script waits for it.
    monkeypatch.setattr(time, "sleep", lambda _: run_jobs())
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(examples), {})
    assert cast.manager.memberships.get(project__name="Ward notes").project.versions.count() == 1
