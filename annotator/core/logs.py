"""Logs say where a fault arose, and never quote a document or the secret of a link."""

import logging
import traceback
from typing import Any

from django.http import HttpRequest


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord({**record.__dict__, "exc_text": None})  # Other handlers share the original.
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            # The route, such as "join/<str:secret>/", stands for the path.
            route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
            record.msg, record.args = f"{request.method} {route} gave {getattr(record, 'status_code', '?')}", ()
        elif record.name.startswith("_granian") and "Traceback" in (text := record.getMessage()):
            # granian passes a traceback as text, whose last lines are the exception's message.
            frames = [line for line in text.splitlines() if line.startswith('  File "')]
            record.msg, record.args = "\n".join(["A response broke off:", *frames]), ()
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """The frames and the type of each exception, without its message, which may quote what it choked on."""
        from annotator.core import faults

        if fault := faults.explain(ei[1]):
            return f"{ei[0].__name__}: {fault.message}"
        chain: list[BaseException] = []
        error = ei[1]
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join("".join([*traceback.format_tb(e.__traceback__), type(e).__name__]) for e in reversed(chain))
