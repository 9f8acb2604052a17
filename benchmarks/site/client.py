"""An HTTP client that costs little, since it shares the processors with the server that it measures."""

import gzip
import http.client
import json
import time
import uuid
from typing import Any, NamedTuple, Self

CSRF_TOKEN = "b" * 32  # Django asks only that the cookie and the header agree.


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    """One kept-open connection, signed in by a session cookie as a browser would be."""

    def __init__(self, port: int, session: str = "") -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
            "Cookie": f"tdag_csrf={CSRF_TOKEN}; tdag_session={session}",
            "X-CSRFToken": CSRF_TOKEN,
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.connection.close()

    def request(self, method: str, path: str, data: Any = None, headers: dict[str, str] | None = None) -> Reply:
        body = data if data is None or isinstance(data, bytes) else json.dumps(data).encode()
        self.connection.request(method, path, body, self.headers | (headers or {}))
        response = self.connection.getresponse()
        content = response.read()
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        return Reply(response.status, response.headers, content)

    def api(self, method: str, path: str, data: Any = None) -> Any:
        """Call a route that is expected to succeed."""
        reply = self.request(method, f"/api/v1/{path}", data)
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path} gave {reply.status}: {reply.body[:500]!r}")
        return None if reply.status == 204 else reply.json()

    def upload(self, path: str, name: str, content: bytes) -> Reply:
        boundary = uuid.uuid4().hex
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
        return self.request(
            "POST", f"/api/v1/{path}", body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        )

    def wait_for_job(self, job_id: int) -> Any:
        deadline = time.monotonic() + 900
        while (job := self.api("GET", f"jobs/{job_id}/"))["status"] not in ("done", "failed"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the job never ended: {job}")
            time.sleep(0.1)
        return job
