from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.core.wording import counted
from annotator.management.base import DatabaseCommand
from annotator.management.reading import add_reading_arguments, reading_options
from annotator.models import Project
from annotator.transfer import import_summary, importing
from annotator.transfer.import_plan import Plan, RepeatedTexts
from inference.errors import InputError
from inference.formats.plumbing.report import ReadOptions


class Command(DatabaseCommand):
    help = "Add files, folders or zips to a project, creating it if need be. If anything is faulty, nothing is added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        add_reading_arguments(parser)
        parser.add_argument(
            "--repeated-texts",
            choices=RepeatedTexts.values,
            default="",
            help="for a text that the project has under another id; default: merge it, unless it has an id of its own",
        )
        parser.add_argument("--skip-invalid", action="store_true", help="add the good documents and list the others")

    def handle(self, *args: Any, project: str, paths: list[Path], skip_invalid: bool, **options: Any) -> None:
        target = Project.objects.filter(name=project.strip()).first() or Project(name=project)
        try:
            plan = importing.import_corpus(
                project=target,
                inputs=paths,
                options=ReadOptions(**reading_options(options)),
                skip_invalid=skip_invalid,
                repeated_texts=options["repeated_texts"],
            )
        except importing.RefusedImportError as refusal:
            self._print_diagnostics(refusal.plan, "error")
            faults = len(refusal.plan.import_report.faults)
            hint = f" --skip-invalid would import {refusal.plan.additions}." if refusal.plan.additions else ""
            raise InputError(f"Nothing was imported, because of {counted(faults, 'fault')}.{hint}") from None
        self._print_diagnostics(plan, "skipped")
        self.stdout.write(import_summary.outcome(plan)["message"])
        if encodings := import_summary.encodings(plan):
            files = (f"{name} ({counted(count, 'file')})" for name, count in encodings.most_common())
            self.stdout.write(f"Encoding: {', '.join(files)}.")

    def _print_diagnostics(self, plan: Plan, fault_label: str) -> None:
        for warning in plan.import_report.grouped_warnings():
            self.stderr.write(f"warning: {warning}", self.style.WARNING)
        for fault in plan.import_report.faults:
            self.stderr.write(f"{fault_label}: {fault}")
