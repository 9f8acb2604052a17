import sys

from annotator import cli


def test_help_lists_our_commands_and_not_djangos(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["tdag"])
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # Put back afterwards; `main` sets it.
    cli.main()
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.startswith("  ")}
    assert {"serve", "backup", "import_corpus", "predict"} <= listed
    assert "runserver" not in listed
