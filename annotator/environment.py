"""Read and check the environment variables that docs/deployment.md lists."""

import os
import secrets
import sqlite3
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

# A commit is on the disk itself before it is acknowledged. On macOS that takes fullfsync; elsewhere it changes nothing.
DURABILITY = "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON"
WAL_BYTES = 8 * 1024**2
LONGEST_IDLE_MINUTES = 7 * 24 * 60


def home() -> Path:
    return Path(os.environ.get("TDAG_HOME") or platformdirs.user_data_dir("tdag-annotator")).expanduser().resolve()


def secret_key(folder: Path) -> str:
    """Read the site's secret, first making it and the private folder that holds it if they are missing."""
    path = folder / "secret-key"
    try:
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            if not any(folder.iterdir()):  # A folder with other uses keeps its mode; our files are private anyway.
                with suppress(PermissionError):  # A mounted volume may belong to someone else.
                    folder.chmod(0o700)
            _write_once(path, secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot use the data folder {folder}: {error.strerror}. TDAG_HOME chooses another."
        ) from error


def _write_once(path: Path, text: str) -> None:
    """Of several processes starting together, one wins, and none sees a half-written file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)


def public_url() -> SplitResult | None:
    """The address that people type, if the site is reached from other machines."""
    value = os.environ.get("TDAG_URL", "").strip().rstrip("/")
    if not value:
        return None
    try:
        url = urlsplit(value)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(f"TDAG_URL is {value!r}; it should look like https://example.org/tdag")


def host_of(url: SplitResult) -> str:
    """The host as a Host header spells it."""
    host = str(url.hostname)
    return f"[{host}]" if ":" in host else host


def origin_of(url: SplitResult) -> str:
    """The origin as a browser spells it: in lower case, and without a default port."""
    is_default = url.port in (None, 443 if url.scheme == "https" else 80)
    return f"{url.scheme}://{host_of(url)}{'' if is_default else f':{url.port}'}"


@dataclass(frozen=True)
class Provider:
    """An OpenID Connect provider, and how it knows this site."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str = "single sign-on"


def provider() -> Provider | None:
    names = [f"TDAG_OIDC_{name}" for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "NAME")]
    issuer, client_id, secret, name = values = [os.environ.get(each, "").strip() for each in names]
    if not any(values):
        return None
    if not (issuer and client_id):
        raise ImproperlyConfigured("single sign-on needs both TDAG_OIDC_ISSUER and TDAG_OIDC_CLIENT_ID.")
    if not _is_issuer(issuer):
        raise ImproperlyConfigured(
            f"TDAG_OIDC_ISSUER is {issuer!r}; it should look like https://login.example.org/realms/staff, "
            "without /.well-known/openid-configuration. Only a provider on this machine may use http."
        )
    if not (find_spec("authlib") and find_spec("requests")):
        raise ImproperlyConfigured("single sign-on needs Authlib. Install TDAG Annotator with its [oidc] extra.")
    return Provider(issuer, client_id, secret, name or Provider.name)


def _is_issuer(value: str) -> bool:
    try:
        url = urlsplit(value)
    except ValueError:
        return False
    schemes = ("https", "http") if url.hostname in ("localhost", "127.0.0.1", "::1") else ("https",)
    return bool(url.hostname) and url.scheme in schemes and "/.well-known/" not in url.path and not url.query


def takes_passwords(provider: Provider | None) -> bool:
    value = os.environ.get("TDAG_PASSWORDS", "").strip().lower() or "on"
    if value not in ("on", "off"):
        raise ImproperlyConfigured(f"TDAG_PASSWORDS is {value!r}; it should be on or off.")
    if value == "off" and not provider:
        raise ImproperlyConfigured("with TDAG_PASSWORDS off and no TDAG_OIDC_ISSUER, nobody could sign in.")
    return value == "on"


def idle_seconds() -> int:
    value = os.environ.get("TDAG_IDLE_MINUTES", "").strip() or "30"
    if not value.isdecimal() or int(value) > LONGEST_IDLE_MINUTES:
        raise ImproperlyConfigured(
            f"TDAG_IDLE_MINUTES is {value!r}; it should be a whole number up to {LONGEST_IDLE_MINUTES}, or 0 for never."
        )
    return 60 * int(value)


def has_wal_reset_bug(version: tuple[int, ...]) -> bool:
    """It was mended in SQLite 3.51.3, and in two older branches."""
    return not (version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45))


def database(folder: Path) -> dict[str, Any]:
    kept_open = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if url := os.environ.get("DATABASE_URL"):
        with suppress(ValueError):
            parsed = dj_database_url.parse(url)
            if parsed["ENGINE"] == "django.db.backends.postgresql":
                return {**parsed, **kept_open, "OPTIONS": {"connect_timeout": 10, **parsed.get("OPTIONS", {})}}
        raise ImproperlyConfigured(
            "DATABASE_URL should look like postgres://USER:PASSWORD@HOST/NAME. Leave it unset to use SQLite."
        )
    pragmas = f"PRAGMA journal_mode=WAL; PRAGMA journal_size_limit={WAL_BYTES}; {DURABILITY}"
    if has_wal_reset_bug(sqlite3.sqlite_version_info):
        pragmas += "; PRAGMA wal_autocheckpoint=0"  # ops.checkpoints does them, safely.
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "tdag.sqlite3",
        "OPTIONS": {
            "init_command": pragmas,
            # A transaction that began as a reader cannot wait for the write lock: it would fail at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 50,  # The largest import is one transaction, and edits should outwait it.
        },
        **kept_open,
    }
