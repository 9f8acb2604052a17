"""A chat server's settings, and the one function that sends anything to it."""

import ipaddress
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit, urlunsplit

import msgspec

from inference.chat.tokens import was_truncated
from inference.errors import InputError

if TYPE_CHECKING:
    import openai

    from inference.chat.prompt import Message

CONTEXT_TOKENS, FEWEST_CONTEXT_TOKENS = 16_384, 2_048
TIMEOUT_SECONDS = 600
CONNECT_SECONDS = 10
MAX_REPLY_BYTES = 8 * 1024**2
# Every server says it in its own words, under the same status as any other bad request.
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum.*(tokens|length)|too (long|many tokens)", re.IGNORECASE)


class ChatError(InputError):
    """A chat server gave no usable answer for one text."""


class UnavailableError(ChatError):
    """The server is down or busy, or refuses these settings. No other text would fare better."""


class TooLongError(ChatError):
    """The prompt or the answer did not fit. A smaller part of the text may."""


class _Content(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Content
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


@dataclass(frozen=True)
class ChatServer:
    """Where a model is served. `context_tokens` is what the server allows for a prompt and its answer together.

    `answer_tokens` of them are kept for the answer, thinking included; a quarter, unless given. A request that finds
    the server down or busy, or takes more than `timeout` seconds, is sent again up to `retries` times.
    """

    address: str
    model: str
    key: str = field(default="", repr=False)
    context_tokens: int = CONTEXT_TOKENS
    answer_tokens: int | None = None
    timeout: float = TIMEOUT_SECONDS
    retries: int = 2

    def __post_init__(self) -> None:
        base_address(self.address)
        object.__setattr__(self, "key", checked_key(self.key))
        if not self.model.strip():
            raise InputError("name the model that the chat server is to use")
        if self.context_tokens < FEWEST_CONTEXT_TOKENS:
            raise InputError(f"the context must be at least {FEWEST_CONTEXT_TOKENS:,} tokens")
        if not 256 <= self.answer_limit <= self.context_tokens - 1_024:
            raise InputError("the answer needs at least 256 tokens, and must leave 1,024 of the context for the prompt")
        if not self.timeout > 0 or self.retries < 0:
            raise InputError("the timeout must be above 0, and the retries at least 0")

    @property
    def answer_limit(self) -> int:
        return min(self.context_tokens // 4, 16_384) if self.answer_tokens is None else self.answer_tokens

    def complete(self, messages: Sequence["Message"], schema: dict[str, Any]) -> str:
        """What the model wrote, whole and to the whole prompt, or else a `ChatError`."""
        try:
            completion = msgspec.json.decode(self._post(messages, schema), type=_Completion)
            choice = completion.choices[0]
        except ChatError:
            raise
        except (ValueError, IndexError, RecursionError):
            raise UnavailableError("the reply is not a chat completion; check the address") from None
        read = completion.usage and completion.usage.prompt_tokens
        if read and was_truncated(read, [message["content"] for message in messages]):
            raise TooLongError(f"the server read only {read:,} tokens of the prompt; raise its context length")
        if choice.finish_reason == "length":
            raise TooLongError(f"the answer was cut off; it was allowed {self.answer_limit:,} tokens")
        if choice.finish_reason == "content_filter":
            raise ChatError("the server's content filter withheld the answer")
        return choice.message.content or ""

    def _post(self, messages: Sequence["Message"], schema: dict[str, Any]) -> bytes:
        import httpx2
        import openai

        shape = {"type": "json_schema", "json_schema": {"name": "annotation", "strict": True, "schema": schema}}
        request = {"model": self.model, "messages": messages, "response_format": shape}
        try:
            with self._client() as client:
                try:
                    return self._read(client, request | {"max_tokens": self.answer_limit, "temperature": 0})
                except openai.BadRequestError as error:
                    if error.param not in ("max_tokens", "temperature"):
                        raise
                    # Hosted reasoning models refuse both, and Ollama knows no other limit.
                    return self._read(client, request | {"max_completion_tokens": self.answer_limit})
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            if isinstance(cause, httpx2.ReadTimeout):
                raise UnavailableError(f"the server gave no answer within {self.timeout:g} seconds") from None
            raise UnavailableError(f"the server cannot be reached: {self._shown(str(cause))}") from None

    def _client(self) -> "openai.OpenAI":
        import openai

        # Unless told, the client takes these from OPENAI_* variables, which are meant for another server.
        headers: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        headers["Authorization"] = f"Bearer {self.key or 'none'}"
        # Texts go to this address only: not where it redirects, nor through a proxy if it is this machine.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local(self.address))
        return openai.OpenAI(
            base_url=base_address(self.address),
            api_key=self.key or "none",
            default_headers=headers,
            timeout=openai.Timeout(self.timeout, connect=CONNECT_SECONDS),
            max_retries=self.retries,
            http_client=http,
        )

    def _read(self, client: "openai.OpenAI", request: dict[str, Any]) -> bytes:
        """The client's timeout starts again with every byte, so a reply that trickles or never ends is stopped here."""
        body = bytearray()
        with client.chat.completions.with_streaming_response.create(**request) as response:
            deadline = time.monotonic() + self.timeout
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline or len(body) > MAX_REPLY_BYTES:
                    raise UnavailableError("the server's reply does not end")
        return bytes(body)

    def _refusal(self, error: "openai.APIStatusError") -> ChatError:
        status = error.status_code
        if status in (401, 403):
            # What the server says may hold a part of the key.
            return UnavailableError(f"the server {'refuses the key' if self.key else 'wants a key'} (HTTP {status})")
        if status < 400:
            return UnavailableError(f"the server redirects elsewhere (HTTP {status}); give its final address")
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = "" if not body or str(body).lstrip().startswith("<") else f": {self._shown(str(body))}"
        if status == 413 or (status == 400 and _TOO_LONG.search(str(body))):
            return TooLongError(f"the prompt is too long for the server (HTTP {status}){said}")
        if status in (400, 422):
            return ChatError(f"the server refused the request (HTTP {status}){said}")
        what = {404: "does not know this address or model", 429: "is busy", 503: "is busy"}.get(status, "failed")
        return UnavailableError(f"the server {what} (HTTP {status}){said}")

    def _shown(self, said: str) -> str:
        without_key = said.replace(self.key, "…") if self.key else said
        return " ".join("".join(each if each.isprintable() else " " for each in without_key[:240]).split()).rstrip(".")


def base_address(given: str) -> str:
    """An address as people paste it, in the form that the client wants.

    >>> base_address("http://gpu:8080"), base_address("https://example.org/openai/v1/chat/completions/")
    ('http://gpu:8080/v1', 'https://example.org/openai/v1')
    """
    try:
        url = urlsplit(given.strip())
        is_web = url.scheme in ("http", "https") and url.hostname and url.port != 0 and url.hostname.encode("idna")
    except ValueError:
        is_web = False
    if not is_web or not given.strip().isprintable() or " " in given.strip():
        raise InputError("the address of a chat server looks like http://127.0.0.1:8080 or https://example.org/v1")
    if "@" in url.netloc or url.query or url.fragment:
        raise InputError("the address cannot hold a password, “?” or “#”; give a key apart from it")
    path = url.path.rstrip("/")
    base = path.removesuffix("/chat/completions")
    is_base = base != path or re.search(r"/v\d", base)
    return urlunsplit((url.scheme, url.netloc.lower(), base if is_base else f"{base}/v1", "", ""))


def checked_key(given: str) -> str:
    if not re.fullmatch(r"[!-~]*", key := given.strip()):
        raise InputError("a key has only ASCII letters, digits and marks, and no spaces")
    return key


def is_local(address: str) -> bool:
    """Whether the address is this machine's own.

    >>> is_local("http://[::1]:8080/v1"), is_local("http://localhost.example.org/v1")
    (True, False)
    """
    host = urlsplit(address.strip()).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
