import socket
from itertools import repeat

import pytest

from benchmarks.chat.loopback import Response, completion
from inference import ChatProposer, ChatServer, InputError
from inference.chat.server import ChatError, TooLongError, UnavailableError, base_address
from tests.chat_server import KEY, newest_first, prompt_of, refusal, standing_in, trickle

TEXT = "The pump failed. The valve was replaced."
GOOD = '{"segments": [{"clause": 1, "time": null}, {"clause": 2, "time": null}], "central": 1, "order": [[2, 1]]}'


def ask(stand_in, **settings):
    return ChatProposer(ChatServer(stand_in.address, "big", **settings)).ask(TEXT, [17])


def test_the_request_has_the_nested_schema_that_llama_server_needs(stand_in):
    assert ask(stand_in, key=KEY).annotation.edges == ((1, 0),)
    (request,) = stand_in.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (request.body["model"], request.body["max_tokens"], request.body["temperature"]) == ("big", 4096, 0)
    shape = request.body["response_format"]
    assert (shape["type"], shape["json_schema"]["strict"]) == ("json_schema", True)
    assert shape["json_schema"]["schema"]["required"] == ["segments", "central", "order"]


@pytest.mark.parametrize(
    ("pasted", "base"),
    [
        (" http://GPU:8080/ ", "http://gpu:8080/v1"),
        ("http://gpu:8080/v1/", "http://gpu:8080/v1"),
        ("http://gpu:8080/v1/chat/completions", "http://gpu:8080/v1"),
        ("https://example.org/llm", "https://example.org/llm/v1"),
        ("https://example.org/v1beta/openai/", "https://example.org/v1beta/openai"),
        ("https://example.org/api/chat/completions", "https://example.org/api"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(pasted, base):
    assert base_address(pasted) == base


@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"address": bad}
            for bad in ("", "gpu:8080", "file:///a", "http://", "http://a b", "http://a:x", "http://a..b")
        ),
        {"address": f"http://user:{KEY}@gpu"},
        {"address": f"http://gpu/v1?key={KEY}"},
        {"key": f"{KEY}\nHost: other"},
        {"model": " "},
        {"context_tokens": 100},
        {"answer_tokens": 16_000},
        {"timeout": float("nan")},
    ],
)
def test_bad_settings_are_refused_without_showing_a_key(settings):
    with pytest.raises(InputError) as refused:
        ChatServer(**{"address": "http://gpu", "model": "big"} | settings)
    assert KEY not in str(refused.value)


def test_what_is_set_for_another_server_is_not_sent(stand_in, monkeypatch):
    with standing_in() as proxy:
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
            monkeypatch.setenv(name, KEY)
        monkeypatch.setenv("http_proxy", proxy.address)
        ask(stand_in)
    assert KEY not in str(stand_in.requests[0].headers)
    assert not proxy.requests


def test_a_redirect_is_not_followed(stand_in):
    with standing_in() as other:
        stand_in.usually = Response([], 307, {"Location": f"{other.address}/v1/chat/completions"})
        with pytest.raises(UnavailableError, match="redirects"):
            ask(stand_in)
    assert not other.requests


@pytest.mark.parametrize(
    ("misbehaviour", "kind", "message", "requests"),
    [
        (refusal(401, f"Incorrect key {KEY[:12]}"), UnavailableError, r"refuses the key \(HTTP 401\)$", 1),
        (refusal(404, "model 'big' not found"), UnavailableError, "address or model .*'big' not found", 1),
        (refusal(429), UnavailableError, "is busy", 3),
        (refusal(503, "Loading model"), UnavailableError, "is busy .*Loading model", 3),
        (refusal(500, f"Bearer {KEY} broke it"), UnavailableError, "failed .*Bearer … broke it", 3),
        (refusal(400, "no such grammar"), ChatError, "refused the request .*no such grammar", 1),
        (refusal(400, "request exceeds the available context size"), TooLongError, "too long", 1),
        (completion(GOOD[:40], finish_reason="length"), TooLongError, "cut off", 1),
        (completion(GOOD, prompt_tokens=50), TooLongError, "read only 50 tokens", 1),
        (completion(None, finish_reason="content_filter"), ChatError, "content filter", 1),
        (Response([b"<html>Sign in</html>"]), UnavailableError, "not a chat completion", 1),
        (Response([b'{"choices": []}']), UnavailableError, "not a chat completion", 1),
        (Response([b'{"cho'], headers={"Content-Length": "900"}), UnavailableError, "cannot be reached", 1),
        (Response(repeat(b" " * 65_536)), UnavailableError, "does not end", 1),
        (completion("As a language model, I cannot."), ChatError, "is not JSON", 2),
        (completion(None), ChatError, "is not JSON", 2),
        (completion('{"segments": "all"}'), ChatError, "does not follow the schema", 2),
        (completion('{"a": ' + "[" * 100_000 + "}"), ChatError, "is not JSON", 2),
        (completion('{"segments": [], "central": null, "order": []}'), ChatError, "no segments", 2),
        (completion(GOOD.replace("[2, 1]", "[9, 1]")), ChatError, "names clause 9, but the clauses run from 1 to 2", 2),
    ],
)
def test_each_fault_is_named_after_a_bounded_number_of_requests(stand_in, misbehaviour, kind, message, requests):
    stand_in.usually = misbehaviour
    with pytest.raises(ChatError, match=message) as fault:
        ask(stand_in, key=KEY)
    assert (type(fault.value), len(stand_in.requests)) == (kind, requests)
    assert KEY[:12] not in str(fault.value) + repr(ChatServer(stand_in.address, "big", KEY))


def test_a_server_that_hangs_trickles_or_hangs_up_is_given_up(stand_in):
    for misbehaviour, message in [
        (stand_in.hang, "no answer within 0.3 s"),
        (trickle, "does not end|no answer"),
        (None, "reached"),
    ]:
        stand_in.usually = misbehaviour
        with pytest.raises(UnavailableError, match=message):
            ask(stand_in, timeout=0.3 if misbehaviour else 30, retries=0)


def test_a_closed_port_cannot_be_reached():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        server = ChatServer(f"http://127.0.0.1:{unheard.getsockname()[1]}", "big", retries=0)
        with pytest.raises(UnavailableError, match="cannot be reached"):
            ChatProposer(server).annotate(TEXT)


def test_a_busy_server_is_asked_again_and_nonsense_is_corrected(stand_in):
    stand_in.script = [refusal(503), completion("Sure!")]
    assert ask(stand_in).annotation.edges == ((1, 0),)
    assert ["refused: the answer is not JSON" in prompt_of(each) for each in stand_in.requests] == [False, False, True]


@pytest.mark.parametrize(
    "content", [f"<think>{{1}}?</think>\n{GOOD}", f"Hm {{}}</think>{GOOD}", f"```json\n{GOOD}\n```"]
)
def test_thinking_and_code_fences_are_passed_over(stand_in, content):
    stand_in.usually = completion(content)
    assert (ask(stand_in).annotation.edges, len(stand_in.requests)) == (((1, 0),), 1)


def test_a_reasoning_model_gets_the_parameters_that_it_takes(stand_in):
    unsupported = refusal(400, "Use max_completion_tokens", param="max_tokens", code="unsupported_parameter")
    stand_in.usually = lambda request: unsupported if "max_tokens" in request.body else newest_first(request)
    ask(stand_in)
    assert set(stand_in.requests[-1].body) == {"model", "messages", "response_format", "max_completion_tokens"}
