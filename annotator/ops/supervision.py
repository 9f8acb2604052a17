"""Keep a worker running beside the site, and leave no process behind."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from django.conf import settings
from django.db import DatabaseError, connection

from annotator import paths

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1
GRACE_SECONDS = 1


class Supervisor:
    """Runs `tdag worker`, and runs it again whenever it ends."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _supervise(self) -> None:
        from annotator import jobs  # Not above: a spawned web process imports us before Django is set up.

        # The site has the machine to itself for its first moment.
        while not self._stopping.wait(RESTART_SECONDS):
            pid = self._run_worker()
            with suppress(DatabaseError):  # Then the missing heartbeat tells, a little later.
                jobs.fail_held_by(pid)
            connection.close()

    def _run_worker(self) -> int:
        command = [sys.executable, "-m", "annotator", "worker", "--supervisor", str(os.getpid())]
        environment = {**os.environ, "TDAG_HOME": str(settings.TDAG_HOME)}
        # In a process group of its own, Ctrl-C does not reach the worker: `serve` alone decides when it ends.
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, cwd=paths.IMPORT_ROOT, env=environment, process_group=0
        ) as worker:
            while not self._stopping.wait(0.2):
                if worker.poll() is not None:
                    logger.warning("The worker ended (status %s); starting another.", worker.returncode)
                    return worker.pid
            worker.terminate()
            with suppress(subprocess.TimeoutExpired):
                worker.wait(GRACE_SECONDS)
            worker.kill()
        return worker.pid


def submit_to_supervisor(pid: int) -> None:
    """In the worker: give way to the site, and end when `serve` does."""
    if os.name == "posix":
        os.nice(5)

    # Not a wait on a pipe: on Windows, a thread that blocks on stdin hangs the first import of numpy.
    def wait_for_end() -> None:
        with suppress(psutil.NoSuchProcess):
            supervisor = psutil.Process(pid)
            while supervisor.is_running() and supervisor.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)

    exit_after(wait_for_end)


def exit_after(wait: Callable[[], object]) -> None:
    """End this process when `wait` returns. Even a `serve` that is killed outright then leaves no orphan."""

    def watch() -> None:
        wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
