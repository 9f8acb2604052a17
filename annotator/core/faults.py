"""Faults of the machine, put so that a person knows what to do."""

import errno
from typing import NamedTuple

from django.db import DatabaseError, InterfaceError, OperationalError


class Fault(NamedTuple):
    code: str
    status: int
    message: str


DISK_FULL = Fault("disk_full", 507, "The server's disk is full. Earlier work is safe. Free some space and try again.")
DISK_FAULT = Fault(
    "disk_fault", 507, "The server cannot write to its disk, which may be full. Free some space and try again."
)
BUSY = Fault("busy", 503, "The database is busy with other work, so nothing was changed. Try again in a moment.")
DAMAGED = Fault("damaged", 500, "The database file is damaged. Bring back a backup with `tdag restore FILE --force`.")
NO_ACCESS = Fault("no_access", 503, "The database file cannot be written. Check who owns TDAG_HOME and its files.")
UNREACHABLE = Fault("unreachable", 503, "The database cannot be reached. Check that DATABASE_URL's server is running.")
UNEXPECTED = Fault("server_error", 500, "Something went wrong on the server. Its log says where.")

_SQLITE = {
    "FULL": DISK_FULL,
    "IOERR": DISK_FAULT,
    "BUSY": BUSY,
    "LOCKED": BUSY,
    "CORRUPT": DAMAGED,
    "NOTADB": DAMAGED,
    "CANTOPEN": NO_ACCESS,
    "READONLY": NO_ACCESS,
}
_POSTGRESQL = {"53100": DISK_FULL, "40001": BUSY, "40P01": BUSY, "55P03": BUSY}


def explain(error: BaseException) -> Fault | None:
    """Name the fault behind `error`, or give None if it is not the machine's."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    cause = error.__cause__ if isinstance(error, DatabaseError) else error
    if name := getattr(cause, "sqlite_errorname", None):
        return _SQLITE.get(name.split("_")[1])
    if isinstance(error, OperationalError | InterfaceError):
        return _POSTGRESQL.get(getattr(cause, "sqlstate", ""), UNREACHABLE)
    return None
