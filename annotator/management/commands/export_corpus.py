import shutil
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from annotator.management.base import DatabaseCommand
from annotator.management.lookup import project_named
from annotator.transfer import exporting
from inference.errors import InputError
from inference.formats.writing import WRITE_FORMATS


class Command(DatabaseCommand):
    help = "Write a project's documents and annotations, and say what was left out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")
        parser.add_argument("--format", choices=list(WRITE_FORMATS), help="default: json")
        parser.add_argument("--work", choices=exporting.Work.values, default="all", help="submitted includes gold")
        parser.add_argument("--closure", action="store_true", help="write every implied edge, not just the reduction")
        parser.add_argument("--split", metavar="80/10/10", default="", help="a zip of train, dev and test, in percent")
        parser.add_argument("-o", "--output", metavar="PATH", type=Path, help="default: standard output")

    def handle(self, *args: Any, project: str, output: Path | None, **options: Any) -> None:
        source = project_named(project)
        choice = exporting.Choice(options["format"] or "json", options["work"], options["closure"], options["split"])
        suffix = ".zip" if choice.split else WRITE_FORMATS[choice.format].suffix
        if output and not options["format"] and output.suffix.lower() not in ("", suffix):
            held = "a zip" if choice.split else "corpus JSON; --format chooses another"
            self.stderr.write(f"warning: {output} will hold {held}", self.style.WARNING)
        if output is None and suffix.endswith(".zip") and self.stdout.isatty():
            raise InputError("This export is a zip. Name a file for it with -o.")
        with (
            exporting.export_corpus(project=source, choice=choice) as export,
            output.open("wb") if output else nullcontext(self.stdout.buffer) as stream,
        ):
            shutil.copyfileobj(export, stream)
        self.stderr.write(f"Exported {exporting.contents(project=source, choice=choice)}", self.style.SUCCESS)
