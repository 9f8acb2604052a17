import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotator.jobs import worker
from annotator.management import base
from annotator.ops import supervision
from annotator.workflow.lookahead import Lookahead


class Command(base.DatabaseCommand):
    help = "Run imports, proposals and training. `serve` starts one worker; this adds another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, supervised: bool, **options: Any) -> None:
        if supervised:
            supervision.submit_to_supervisor()
        else:
            self.stderr.write("Waiting for jobs. Ctrl-C stops the worker once its job is done.", str)
        # Threads of their own, so that neither waits for a long job.
        for chore in [(Lookahead().advance, worker.POLL_SECONDS), (worker.recover, worker.RECOVERY_SECONDS)]:
            threading.Thread(target=worker.repeat, args=chore, daemon=True).start()
        worker.run_jobs(verbosity=0 if supervised else 1)
