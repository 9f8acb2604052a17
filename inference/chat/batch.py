"""A chat server's answers for many documents. One that fails costs none of the others."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from inference.chat.proposer import ChatProposer, Reply
from inference.chat.server import ChatError, UnavailableError
from inference.corpus import Document, Layers
from inference.errors import InputError
from inference.learning.evaluation import scoring
from inference.learning.examples import labelled, references
from inference.learning.scorer import Progress, no_progress

# After this many documents in a row found the server unavailable, the rest are not sent.
GIVE_UP_AFTER = 3


class Request(NamedTuple):
    """Given `cuts`, only the order and the times are asked for."""

    document: Document
    cuts: Sequence[int] | None = None
    day_first: bool = False


def replies(proposer: ChatProposer, requests: Iterable[Request], parallel: int = 1) -> Iterator[Reply | ChatError]:
    """One for each request, in order, with `parallel` of them under way at once."""
    outages: list[UnavailableError] = []
    given_up = threading.Event()

    def reply_to(request: Request) -> Reply | ChatError:
        if given_up.is_set():
            return UnavailableError(f"it was not sent, after {GIVE_UP_AFTER} others in a row had failed")
        document, cuts, day_first = request
        try:
            offsets = document.candidates if cuts is None else cuts
            reply = proposer.ask(
                document.text, offsets, given_segments=cuts is not None, written=document.date, day_first=day_first
            )
        except UnavailableError as error:
            outages.append(error)
            if len(outages) >= GIVE_UP_AFTER:
                given_up.set()
            return error
        except ChatError as error:
            return error
        outages.clear()
        return reply

    # Unlike an executor's, this pool's threads do not keep Ctrl-C waiting for a slow server.
    with ThreadPool(parallel) as pool:
        yield from pool.imap(reply_to, requests)


def examine(
    proposer: ChatProposer, documents: Iterable[Document], *, parallel: int = 1, progress: Progress = no_progress
) -> dict[str, Any]:
    """Score it as a model is scored: one request for its own cuts, and one to order the reference's segments.

    Documents without both answers are left out of the figures, and listed under `failed` with the reason.
    """
    usable = labelled(documents)
    requests = [
        [Request(document), *(Request(document, truth.cuts) for truth in references(document, Layers.ORDER)[:1])]
        for document in usable
    ]
    answers = replies(proposer, (request for own in requests for request in own), parallel)
    ids, counts, failed = [], [], {}
    for done, (document, own) in enumerate(zip(usable, requests, strict=True), 1):
        got = [next(answers) for _ in own]
        made = [reply.annotation for reply in got if isinstance(reply, Reply)]
        if len(made) < len(got):
            failed[document.id] = next(str(fault) for fault in got if isinstance(fault, ChatError))
        else:
            ids.append(document.id)
            counts.append(scoring.count(document, scoring.Attempt(made[0], made[1] if made[1:] else None)))
        progress(done / len(usable), "Asking the chat server")
    if not ids:
        raise InputError(f"no document could be scored: {next(iter(failed.values()))}")
    return {"model": proposer.name, "documents": len(ids), "failed": failed, **scoring.summary(ids, counts)}
