"""The network address from which a request came."""

from typing import Any

from django.conf import settings


def address_of(environ: dict[str, Any]) -> str:
    # Only an https site is sure to have a proxy, which adds the last entry; a visitor can forge the others.
    forwarded = environ.get("HTTP_X_FORWARDED_FOR", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return (forwarded.rpartition(",")[2].strip() or environ.get("REMOTE_ADDR", ""))[:64]
