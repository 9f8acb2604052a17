from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotator.chat import schedule
from annotator.jobs import worker
from annotator.learning import encodings
from annotator.management import base
from annotator.ops import checkpoints, scratch, supervision, warm_up
from annotator.workflow.lookahead import Lookahead


class Command(base.DatabaseCommand):
    help = "Run imports, proposals and training. `serve` starts one worker; this adds another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervisor", type=int, help=SUPPRESS)

    def handle(self, *, supervisor: int | None, **options: Any) -> None:
        if supervisor:
            supervision.submit_to_supervisor(supervisor)
        else:
            self.stderr.write("Waiting for jobs. Ctrl-C stops the worker once its job is done.", str)
        warm_up.import_for_threads()
        checkpoints.start()
        worker.repeat(Lookahead().advance, pause=worker.POLL_SECONDS)
        worker.repeat(worker.recover, pause=worker.RECOVERY_SECONDS)
        worker.repeat(scratch.sweep, pause=worker.RECOVERY_SECONDS)
        worker.repeat(encodings.sweep, pause=encodings.SWEEP_SECONDS)
        worker.repeat(worker.start_threads, pause=worker.POLL_SECONDS)
        worker.repeat(schedule.start_tests, pause=worker.POLL_SECONDS)
        worker.repeat(schedule.start_due_jobs, pause=schedule.RECHECK_SECONDS)
        worker.run_jobs(verbosity=0 if supervisor else 1)
