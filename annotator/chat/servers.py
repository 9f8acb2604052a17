"""The chat servers that a site admin has set up, their keys, and the test of one."""

import time
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.models import ChatKey, ChatServer
from inference.chat import server as library
from inference.errors import InputError

Test = ChatServer.Test
# Invented, so that a test sends nobody's text. It has one right answer for the order.
TEST_TEXT = "She was admitted on Monday. Two days earlier she had fallen. She went home on Friday."
TEST_CUTS = (28, 61)
TEST_EDGES = ((0, 2), (1, 0))
# A test that has run this much longer than its two requests may has lost its worker.
_TEST_MARGIN = timedelta(minutes=1)
NOT_SET_UP = "This site was restored from a backup, which holds no keys. A site admin must save the server again."


def client_settings(server: ChatServer, key: str) -> library.ChatServer:
    """Raises `InputError` for settings that cannot work."""
    # One quick retry, for a busy moment. Longer waits are the job's, so that a manager sees them.
    limits = server.context_tokens, server.answer_tokens, server.timeout
    return library.ChatServer(server.address, server.model, key, *limits, retries=1)


def with_key(server_id: int) -> tuple[ChatServer, library.ChatServer]:
    """Read in one query, so that a key never goes to the address that another was set for."""
    key = ChatKey.objects.select_related("server").filter(server=server_id).first()
    if key is None:
        raise InputError(NOT_SET_UP)
    return key.server, client_settings(key.server, key.value)


def key_state(server: ChatServer) -> bool | None:
    """Whether it has a key; None if it has not been saved since a restore."""
    keys = ChatKey.objects.filter(server=server.pk)
    return keys.exclude(value="").exists() if keys.exists() else None


@transaction.atomic
def save(*, server: ChatServer, key: str | None) -> None:
    """A `key` of None keeps the present one, but never for another address."""
    stored = ChatServer.objects.select_for_update().filter(pk=server.pk).first()
    if key is None and not (stored and stored.address == server.address):
        key = ""
    client_settings(server, key or "")
    server.test, server.test_message, server.tested = "", "", None
    server.save()
    changes = {} if key is None else {"value": library.checked_key(key)}
    ChatKey.objects.update_or_create(server=server, defaults=changes)
    server.choices.update(outages=0, outage="", resume_at=None)


def request_test(*, server: ChatServer) -> None:
    """A worker runs it: that is the machine that will call the server, and no page waits for the answer."""
    ChatServer.objects.filter(pk=server.pk).update(test=Test.WAITING, test_message="", tested=timezone.now())


def is_being_tested(server: ChatServer) -> bool:
    longest = timedelta(seconds=2 * server.timeout) + _TEST_MARGIN
    return server.test in (Test.WAITING, Test.RUNNING) and timezone.now() < (server.tested or timezone.now()) + longest


def run_test(server_id: int) -> None:
    waiting = ChatServer.objects.filter(pk=server_id, test=Test.WAITING)
    asked = waiting.values_list("tested", flat=True).first()
    if not waiting.filter(tested=asked).update(test=Test.RUNNING):
        return
    try:
        outcome, message = Test.PASSED, _test(with_key(server_id)[1])
    except InputError as error:
        outcome, message = Test.FAILED, as_sentence(error)
    # Unless it was saved again meanwhile: this result is about the settings before that.
    ChatServer.objects.filter(pk=server_id, tested=asked).update(test=outcome, test_message=message)


def as_sentence(error: InputError) -> str:
    text = str(error)
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def _test(settings: library.ChatServer) -> str:
    from inference.chat.proposer import ChatProposer

    proposer, started = ChatProposer(replace(settings, retries=0)), time.monotonic()
    reply = proposer.ask(TEST_TEXT, TEST_CUTS, given_segments=True)
    verdict = (
        "and ordered them rightly."
        if reply.annotation.edges == TEST_EDGES
        else "but ordered them wrongly. The connection works; the model may be too weak for this task."
    )
    took = f"It answered for three invented sentences in {time.monotonic() - started:.1f} seconds"
    return " ".join([f"{took}, {verdict}", *reply.remarks])
