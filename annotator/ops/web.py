"""The web server: granian's processes, each running the site."""

import errno
import gc
import logging
import multiprocessing
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.db import connections
from django.urls import get_resolver

from annotator.ops import supervision
from inference.errors import InputError

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1
OPEN_FILES = 10_240


@dataclass(frozen=True)
class Listener:
    host: str
    address: str
    port: int

    @property
    def is_wildcard(self) -> bool:
        return self.address in ("0.0.0.0", "::")

    @property
    def name(self) -> str:
        """The host as a URL spells it."""
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def origin(self) -> str:
        return f"http://{'localhost' if self.is_wildcard else self.name}:{self.port}"


def find_free(host: str, port: int) -> Listener:
    """Try the port for ourselves: granian would share it with another granian, and say nothing."""
    if not 0 <= port <= 65535:
        raise InputError(f"--port must be between 0 and 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return Listener(host, *probe.getsockname()[:2])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is already in use. Stop what uses it, or choose another with --port."
            ) from error
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.") from error


def serve(listener: Listener, processes: int, on_ready: Callable[[], None]) -> None:
    """Run the site and its worker until Ctrl-C or SIGTERM."""
    # Load before forking, where the system forks: the processes start sooner and share their memory.
    import annotator.wsgi  # noqa: F401
    from annotator.ops import warm_up

    warm_up.load_models()
    get_resolver().reverse_dict  # noqa: B018
    connections.close_all()
    gc.freeze()
    _allow_many_open_files()

    supervisor = supervision.Supervisor()

    def follow_start() -> None:
        _wait_for(listener)
        on_ready()
        supervisor.start()

    starting = threading.Thread(target=follow_start, daemon=True)
    starting.start()
    try:
        while not _serve_until_stopped(listener, processes):
            if starting.is_alive():
                raise InputError("the web processes could not start. The lines above say why.")
            logger.warning("A web process has died twice running; starting them all again.")
    finally:
        supervisor.stop()


def _serve_until_stopped(listener: Listener, processes: int) -> bool:
    """False if granian gave up, as it does when a process dies soon after it was replaced."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels

    server = Granian(
        "annotator.wsgi:application",
        address=listener.address,
        port=listener.port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
        log_dictconfig={**settings.LOGGING, "loggers": {"_granian": {}}},
    )
    if hasattr(signal, "SIGHUP"):
        # Closing the terminal stops the site, unless it runs under nohup. granian would take it as a call to reload.
        ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        server.on_startup(
            lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN if ignored else server.signal_handler_interrupt)
        )
    with suppress(SystemExit):
        server.serve(target_loader=partial(_load_in_child, listener), wrap_loader=False)
    if not server.interrupt_signal:
        time.sleep(RESTART_SECONDS)  # A signal that comes meanwhile still counts.
    return bool(server.interrupt_signal)


def _allow_many_open_files() -> None:
    """Each connection counts as an open file, and the usual allowance is 1,024 or fewer."""
    with suppress(ImportError, ValueError):  # Windows has no such limit; elsewhere we may be denied more.
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, OPEN_FILES), ceiling))


def _load_in_child(listener: Listener) -> Any:
    from annotator.wsgi import application  # noqa: I001  (It sets Django up for the next.)
    from annotator.ops import admission, checkpoints, warm_up

    if not listener.is_wildcard:
        settings.ALLOWED_HOSTS.append(listener.name)
    if parent := multiprocessing.parent_process():
        supervision.exit_after(parent.join)
    warm_up.load_models()  # It is done already, where the system forks.
    warm_up.propose_once()
    checkpoints.start()
    sys.setswitchinterval(admission.SWITCH_SECONDS)
    return admission.Admission(application)


def _wait_for(listener: Listener) -> None:
    address = "localhost" if listener.is_wildcard else listener.address
    while True:
        with suppress(OSError), socket.create_connection((address, listener.port), timeout=1):
            return
        time.sleep(0.05)
