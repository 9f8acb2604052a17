from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import call_command

from annotator.management import base
from annotator.ops import supervision


class Command(base.DatabaseCommand):
    help = "Run imports, proposals and training. `serve` starts one worker; this adds another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, supervised: bool, **options: Any) -> None:
        if supervised:
            supervision.submit_to_supervisor()
        else:
            self.stderr.write("Waiting for jobs. Ctrl-C stops the worker once its job is done.", str)
        call_command("db_worker", interval=0.5, startup_delay=False, verbosity=0 if supervised else 1)
