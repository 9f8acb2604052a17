"""A server on the loopback address that stands in for a chat server."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple


class Request(NamedTuple):
    path: str
    headers: Message
    body: dict[str, Any]


class Response(NamedTuple):
    chunks: Iterable[bytes]
    status: int = 200
    headers: Mapping[str, str] = {}


def completion(content: str | None, *, finish_reason: str = "stop", prompt_tokens: int | None = None) -> Response:
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Response([json.dumps({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}}).encode()])


@contextmanager
def serving(respond: Callable[[Request], Response | None]) -> Iterator[str]:
    """Gives its address. Where `respond` returns None, the connection is closed with nothing said."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if response := respond(Request(self.path, self.headers, body)):
                with suppress(ConnectionError):
                    self.send_response(response.status)
                    for name, value in {"Content-Type": "application/json", **response.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.writelines(response.chunks)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
