from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management import base
from annotator.ops import restoring


class Command(base.Command):
    help = "Bring back a backup. It can go into SQLite or PostgreSQL, whichever it came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip file written by `backup`")
        parser.add_argument("--force", action="store_true", help="replace what the site holds, keeping a copy of it")

    @base.unwinding_when_stopped()
    def handle(self, *, file: Path, force: bool, **options: Any) -> None:
        restoring.restore(file, force=force)
        self.stdout.write(f"Restored the site from {file}")
