"""The entry point for a WSGI server."""

import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
_site = get_wsgi_application()

from annotator.ops import database  # noqa: E402  (Models can be imported only now.)

database.share_secret()
connection.close()  # A server may fork next.


def application(environ: dict[str, Any], start_response: Any) -> Any:
    """The site, whether or not the proxy has taken the sub-path off the request."""
    prefix, path = settings.FORCE_SCRIPT_NAME, environ["PATH_INFO"]
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix)
    return _site(environ, start_response)
