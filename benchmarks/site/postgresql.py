"""A throwaway PostgreSQL on loopback, with the default settings: a commit waits for the disk."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from benchmarks.site.server import free_port


class Cluster:
    def __init__(self) -> None:
        # Debian keeps the server's programs off the PATH.
        found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
        if found is None:
            raise SystemExit("PostgreSQL's pg_ctl was not found. Install the server, or give --database-url.")
        self._program, self._port = found, free_port()
        self._owner = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="tdag-postgres."))
        self.url = f"postgres://tdag@127.0.0.1:{self._port}/postgres"

    def __enter__(self) -> Self:
        if self._owner:
            shutil.chown(self._folder, self._owner)
        self._control("init", "-o", "-U tdag -A trust -E UTF8 --locale=C.UTF-8 --no-sync")
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        if (self._folder / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        self._control("start", "-l", "log", "-o", f"-p {self._port} -k {self._folder} -h 127.0.0.1")

    def stop(self) -> None:
        self._control("stop", "-m", "fast")

    def _control(self, *arguments: str) -> None:
        command = [str(self._program), "-D", str(self._folder), *arguments]
        subprocess.run(command, user=self._owner, cwd=self._folder, stdout=subprocess.DEVNULL, check=True)
