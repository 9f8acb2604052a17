"""The `tdag` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Another Django project's variable, left in the shell, must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    try:
        import annotator.settings  # noqa: F401  (Django would hide a fault here behind "Unknown command".)

        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
