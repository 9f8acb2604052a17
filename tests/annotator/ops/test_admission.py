import asyncio
import json
import threading

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse, StreamingHttpResponse

from annotator.accounts import tokens
from annotator.core.middleware import REFUSAL
from annotator.ops import admission, buffering, request_gate

pytestmark = pytest.mark.django_db(transaction=True)


class Server:
    """The real site behind admission control, with routes added that wait, echo and break off."""

    def __init__(self):
        self.site, self.release, self.inside = WSGIHandler(), threading.Event(), []
        self.front = admission.Admission(self.application)

    def application(self, environ, start_response):
        name = environ["PATH_INFO"].removeprefix("/api/v1/").removesuffix("/review/")
        if REFUSAL in environ or not hasattr(self, name):
            return self.site(environ, start_response)
        start_response("200 OK", [])
        return getattr(self, name)(environ)

    def slow(self, environ):
        self.inside.append(environ)
        assert self.release.wait(60)
        return HttpResponse()

    def echo(self, environ):
        seen = [environ.get(name) for name in ("CONTENT_LENGTH", "QUERY_STRING", "HTTP_X_FORWARDED_FOR")]
        return HttpResponse(json.dumps([environ["wsgi.input"].read().decode(), *seen]))

    def broken(self, environ):
        return StreamingHttpResponse(str(1 // divisor) for divisor in (1, 0))

    async def ask(self, name, headers=(), chunks=(), whole=True, query=b""):
        incoming, sent = asyncio.Queue(), []
        for number, chunk in enumerate(chunks, 1):
            incoming.put_nowait({"type": "http.request", "body": chunk, "more_body": number < len(chunks) or not whole})

        async def send(message):
            sent.append(message)

        encoded = [(key.encode(), value.encode()) for key, value in dict(headers).items()]
        scope = {"method": "POST", "path": f"/api/v1/{name}", "query_string": query, "http_version": "1.1"}
        await self.front(scope | {"headers": encoded}, incoming.get, send)
        return sent[0]["status"], json.loads(b"".join(message["body"] for message in sent[1:]) or "null")

    async def until_inside(self, count):
        while len(self.inside) < count:
            await asyncio.sleep(0.01)


@pytest.fixture
def server():
    server = Server()
    yield server
    server.release.set()


def run(coroutine):
    """In a thread of its own: the browser tests leave an event loop running in this one."""
    with admission.ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 60)).result()


def token_of(user):
    return {"authorization": f"Bearer {tokens.create(user=user, name='script')[1]}"}


def test_one_person_gets_two_threads_however_many_tokens_and_sessions_they_have(server, cast, signed_in):
    anns = [token_of(cast.ann) for _ in range(6)]
    anns += [{"cookie": f"tdag_session={signed_in(cast.ann).session.session_key}"} for _ in range(6)]
    bobs = token_of(cast.bob)

    async def scenario():
        slow = asyncio.gather(*(server.ask("slow", headers) for headers in anns))
        await server.until_inside(2)
        assert ((await server.ask("echo", bobs))[0], len(server.inside)) == (200, 2)
        server.release.set()
        return await slow

    assert run(scenario()) == [(200, None)] * 12


def test_requests_run_one_at_a_time_but_none_waits_for_a_review(server, cast, monkeypatch):
    monkeypatch.setattr(request_gate, "HEAD_START_SECONDS", 60)
    ann, bob = token_of(cast.ann), token_of(cast.bob)

    async def scenario():
        review = asyncio.ensure_future(server.ask("slow/review/", ann))
        await server.until_inside(1)
        assert (await server.ask("echo", bob))[0] == 200
        slow = asyncio.ensure_future(server.ask("slow", ann))
        await server.until_inside(2)
        behind = asyncio.ensure_future(server.ask("echo", bob))
        assert not (await asyncio.wait([behind], timeout=0.3))[0]
        server.release.set()
        return [status for status, _ in await asyncio.gather(review, slow, behind)]

    assert run(scenario()) == [200] * 3


def test_made_up_cookies_earn_no_more_threads_and_a_request_waits_only_so_long(server, monkeypatch):
    async def scenario():
        slow = asyncio.gather(*(server.ask("slow", {"cookie": f"tdag_session=made-up-{name}"}) for name in "ab"))
        await server.until_inside(2)
        monkeypatch.setattr(admission, "LONGEST_WAIT_SECONDS", 0.01)
        late = await server.ask("echo", {"cookie": "tdag_session=made-up-c"})
        monkeypatch.setattr(admission, "REQUESTS_PER_SENDER", 2)
        surplus = await server.ask("echo")
        server.release.set()
        await slow
        return late, surplus

    assert [(status, body["error"]["code"]) for status, body in run(scenario())] == [
        (503, "busy"),
        (429, "too_many_requests"),
    ]


def test_a_body_that_stalls_gets_408_and_never_reaches_the_site(server, monkeypatch):
    monkeypatch.setattr(buffering, "TIMEOUT_SECONDS", 0.01)
    status, body = run(server.ask("slow", {"content-length": "9"}, [b"user"], whole=False))
    assert (status, body["error"]["code"], server.inside) == (408, "timeout", [])


def test_the_site_gets_a_chunked_body_whole_and_no_header_that_a_proxy_would_miss(server):
    headers = {"transfer-encoding": "chunked", "x_forwarded_for": "192.0.2.1"}
    answer = run(server.ask("echo", headers, [b"She ", b"fell"], query="q=é&r=%41".encode()))
    assert answer == (200, ["She fell", "8", "q=%C3%A9&r=%41", None])


def test_a_chunked_body_is_held_to_the_limit(server, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert run(server.ask("projects/", {"transfer-encoding": "chunked"}, [b"12345678"] * 2, whole=False))[0] == 413


def test_a_download_that_breaks_off_is_an_error_and_not_half_a_file(server):
    status, body = run(server.ask("broken"))
    assert (status, body["error"]["code"]) == (500, "server_error")
