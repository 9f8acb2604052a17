"""The flags with which `predict` and `evaluate` use a chat server."""

import os
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotator.paths import FIXTURES
from inference.chat.server import CONTEXT_TOKENS, TIMEOUT_SECONDS, ChatServer
from inference.corpus import Document
from inference.errors import InputError
from inference.formats import read_documents
from inference.learning.examples import text_fingerprint
from inference.learning.model import load_model

if TYPE_CHECKING:
    from inference.chat.proposer import ChatProposer

# Not a flag, which other users of the machine could read in the list of processes.
KEY_VARIABLE = "TDAG_CHAT_KEY"
CHAT_HELP = f"send the texts to this OpenAI-compatible server; its key is read from {KEY_VARIABLE}"
_SERVER_SETTINGS = {"chat_context": "context_tokens", "chat_answer": "answer_tokens", "chat_timeout": "timeout"}


def add_chat_arguments(parser: ArgumentParser) -> None:
    """All but `--chat` itself, which each command sets against its other sources of proposals."""
    group = parser.add_argument_group("with --chat")
    group.add_argument("--chat-model", metavar="NAME", help="as the server calls it")
    group.add_argument("--chat-guidelines", metavar="PATH", type=Path, help="Markdown; default: a new project's")
    group.add_argument("--chat-examples", metavar="PATH", type=Path, help="annotated documents; three are shown")
    group.add_argument("--chat-context", metavar="TOKENS", type=int, help=f"the server's; default: {CONTEXT_TOKENS}")
    group.add_argument("--chat-answer", metavar="TOKENS", type=int, help="kept for the answer; default: a quarter")
    group.add_argument("--chat-timeout", metavar="SECONDS", type=float, help=f"default: {TIMEOUT_SECONDS}")
    group.add_argument("--chat-parallel", metavar="N", type=int, help="requests at once; default: 1")


def server_of(options: dict[str, Any]) -> ChatServer | None:
    given = [name for name, value in options.items() if name.startswith("chat_") and value is not None]
    if options["chat"] is None:
        if given:
            raise InputError(f"--{given[0].replace('_', '-')} goes with --chat ADDRESS")
        return None
    if not options["chat_model"]:
        raise InputError("--chat needs --chat-model NAME")
    if "chat_parallel" in given and options["chat_parallel"] < 1:
        raise InputError("--chat-parallel must be at least 1")
    settings = {setting: options[name] for name, setting in _SERVER_SETTINGS.items() if name in given}
    return ChatServer(options["chat"], options["chat_model"], os.environ.get(KEY_VARIABLE, ""), **settings)


def proposer_of(server: ChatServer, options: dict[str, Any], *, held_out: Iterable[Document] = ()) -> "ChatProposer":
    """No text that is `held_out` becomes an example."""
    from inference.chat.prompt import ranked_for_examples
    from inference.chat.proposer import ChatProposer

    examples = []
    if path := options["chat_examples"]:
        scored = {text_fingerprint(document.text) for document in held_out}
        examples = [each for each in read_documents([path]) if text_fingerprint(each.text) not in scored]
        if not ranked_for_examples(examples):
            apart = ", apart from those being scored" if scored else ""
            raise InputError(f"{path}: no document has a gold or submitted order to serve as an example{apart}")
    (guidelines,) = read_documents([options["chat_guidelines"] or FIXTURES / "guidelines.md"], format="text")
    return ChatProposer(server, guidelines=guidelines.text, examples=examples, second_opinion=load_model())
