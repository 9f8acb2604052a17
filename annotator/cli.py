"""The `tdag` command."""

import atexit
import gc
import os
import sys
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, find_commands, load_command_class


def main() -> None:
    # Looking for garbage among freshly imported modules, and again on exit, is a fifth of a short command's time.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
    # Work spreads over processes. Numeric threads that wait for a busy core make training ten times slower.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Another Django project's variable, left in the shell, must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    try:
        import annotator.settings

        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
        elif sys.argv[1:] in (["version"], ["--version"]):
            print(annotator.__version__)
        else:
            execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _overview() -> str:
    """Our commands, without the forty that come with Django."""
    django.setup()
    names = sorted(find_commands(str(Path(__file__).parent / "management")))
    lines = [
        f"  {name:17}{load_command_class('annotator', name).help.partition('. ')[0].rstrip('.')}" for name in names
    ]
    return "\n".join(["Usage: tdag COMMAND [options]", "", *lines, "", "`tdag COMMAND --help` says more."])
