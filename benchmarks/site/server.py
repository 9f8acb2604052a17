"""A site with its own data folder, run through the real commands."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from benchmarks.site.client import Client

ROOT = Path(__file__).resolve().parents[2]
T = TypeVar("T")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for(condition: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {condition} after {seconds} s")
        time.sleep(0.02)
    return found


class Site:
    """On SQLite, unless given a DATABASE_URL: the one in the caller's shell may be a real site's."""

    def __init__(self, home: Path, **variables: str) -> None:
        self.home, self.port = home, free_port()
        self.log = home.with_name(f"{home.name}.log")
        self.variables = {"TDAG_HOME": str(home), "TDAG_URL": "", "DATABASE_URL": "", **variables}
        self.started: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def python(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **self._place())
        if check and done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
        return done

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run a command to its end."""
        return self.python("manage.py", *arguments, check=check)

    def launch(self, *arguments: object, program: str = "manage.py") -> subprocess.Popen[bytes]:
        """Start a command in a process group of its own, as a shell would."""
        with self.log.open("ab") as log:
            command = [sys.executable, program, *map(str, arguments)]
            self.started.append(subprocess.Popen(command, stdout=log, stderr=log, process_group=0, **self._place()))
        return self.started[-1]

    def serve(self, *options: str, program: str = "manage.py") -> subprocess.Popen[bytes]:
        process = self.launch("serve", "--port", self.port, *options, program=program)
        wait_for(lambda: process.poll() is not None or self.is_healthy())
        if process.poll() is not None:
            raise RuntimeError(f"serve ended:\n{self.log.read_text()}")
        return process

    def is_healthy(self) -> bool:
        with suppress(OSError), Client(self.port) as client:
            return client.request("GET", "/healthz").status == 200
        return False

    def processes(self) -> list[psutil.Process]:
        """The commands that are running, and all that they started."""
        parents = [psutil.Process(process.pid) for process in self.started if process.poll() is None]
        return [each for parent in parents for each in (parent, *parent.children(recursive=True))]

    def worker(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            return next((process for process in self.processes() if "worker" in process.cmdline()), None)
        return None

    def cpu_seconds(self) -> dict[str, float]:
        """What the worker and the site's other processes have used so far. PostgreSQL's is not counted."""
        used = {"web": 0.0, "worker": 0.0}
        for process in self.processes():
            with suppress(psutil.Error):
                used["worker" if "worker" in process.cmdline() else "web"] += sum(process.cpu_times()[:2])
        return used

    def kill(self) -> None:
        """End everything at once, with no chance to tidy up."""
        doomed = self.processes()
        while self.started:
            process = self.started.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        wait_for(lambda: not any(map(is_alive, doomed)))

    def query(self, sql: str) -> list[Any]:
        """Read the database directly, with none of the site's code in between."""
        if url := self.variables["DATABASE_URL"]:
            import psycopg

            with psycopg.connect(url) as postgresql:
                return postgresql.execute(sql).fetchall()
        with closing(sqlite3.connect(self.home / "tdag.sqlite3", timeout=20)) as sqlite:
            return sqlite.execute(sql).fetchall()

    def _place(self) -> dict[str, Any]:
        return {"cwd": ROOT, "env": {**os.environ, **self.variables}}


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False
