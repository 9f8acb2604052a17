"""What every command shares: bad input ends in one line on stderr and a non-zero exit."""

import signal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from annotator.core import faults
from inference.errors import InputError


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """Tidy up on SIGTERM, as on Ctrl-C."""
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


class Command(BaseCommand):
    """A command that needs no database."""

    requires_system_checks: Any = []  # They import the whole site, which would slow every start.
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }

    def prepare(self) -> None:
        """Set up what `handle` needs."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(
                f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
            ) from error
        except (DatabaseError, sqlite3.Error) as error:
            if fault := faults.explain(error):
                raise CommandError(f"{fault.message} ({str(error).strip()})") from error
            raise


class DatabaseCommand(Command):
    """A command that first creates the database, or brings it up to date."""

    def prepare(self) -> None:
        from annotator.ops import database

        database.prepare()
