"""Create the database, or bring it up to date."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from annotator.models.site import SharedSecret
from annotator.ops import backups, schema, scratch

logger = logging.getLogger(__name__)

SETUP_LOCK = 0x74646167  # Any number that other users of the PostgreSQL database are unlikely to pick.


def prepare() -> None:
    scratch.sweep()
    create_private_file()
    if schema.is_behind(connection, "The database"):
        with setup_lock():
            _migrate()
    share_secret()


def create_private_file() -> None:
    """SQLite would make its file readable by all; its journals take the file's mode."""
    if connection.vendor == "sqlite" and not (path := Path(connection.settings_dict["NAME"])).exists():
        path.touch(mode=0o600)


def share_secret() -> None:
    """On PostgreSQL the first machine's key becomes every machine's, so that a sign-in holds on all of them."""
    if connection.vendor == "postgresql":
        settings.SECRET_KEY = SharedSecret.objects.get_or_create(pk=1, defaults={"value": settings.SECRET_KEY})[0].value


@contextmanager
def setup_lock() -> Iterator[None]:
    """Let one process at a time set the site up. The lock goes with its holder, however that ends."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])
    else:
        with FileLock(settings.TDAG_HOME / "setup.lock"):
            yield


def _migrate() -> None:
    if not schema.is_behind(connection, "The database"):  # Another process got there first.
        return
    if backups.holds_work():
        logger.warning("Upgrading the database. Its old state is in %s", backups.keep("before-upgrade"))
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
