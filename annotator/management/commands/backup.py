from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection

from annotator import access_log
from annotator.access_log import Event
from annotator.management import base
from annotator.models import AccessEntry
from annotator.ops import backups, database, schema


class Command(base.Command):
    help = "Save the whole site in one zip file. People can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to write")

    @base.unwinding_when_stopped()
    def handle(self, *, file: Path, **options: Any) -> None:
        database.create_private_file()
        if schema.is_blank(connection):  # Any other database is saved as it is, never upgraded first.
            database.prepare()
        if not backups.holds_work():
            self.stderr.write(f"Warning: this site is empty. Is {settings.TDAG_HOME} the right TDAG_HOME?")
        self._log()
        backups.write(file)
        self.stdout.write(f"Saved the site in {file}")

    def _log(self) -> None:
        """Not being able to write is no reason to go without a backup: the disk may be full, or the release older."""
        if AccessEntry._meta.db_table in connection.introspection.table_names():
            try:
                access_log.record(Event.BACKED_UP, "The whole site")
            except DatabaseError as error:
                self.stderr.write(f"Warning: this backup is not in the access log ({str(error).strip()}).")
