from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from annotator.management import base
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
        backups.write(file)
        self.stdout.write(f"Saved the site in {file}")
