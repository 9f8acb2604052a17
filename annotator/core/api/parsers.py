"""Reading a request's JSON."""

from typing import Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError

# More than a corpus allows, since a request wraps what it carries.
MAX_DEPTH = 100


class JSONParser(parsers.JSONParser):
    """Refuses deep nesting, which would overflow the stack here or in whatever next walked the data."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        too_deep = ParseError(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise too_deep from None
        level: list[Any] = [data]
        for _ in range(MAX_DEPTH):
            level = [inner for outer in level for inner in _contents(outer) if isinstance(inner, dict | list)]
            if not level:
                return data
        raise too_deep


def _contents(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
