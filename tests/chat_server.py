"""A stand-in for a chat server on the loopback address: sensible unless told how to misbehave."""

import json
import re
import threading
import time
from contextlib import contextmanager
from itertools import repeat

from benchmarks.chat.loopback import Response, completion, serving

KEY = "sk-stand-in-4f9c2e7b"


def clauses_of(request):
    return re.findall(r"^\d+: (.*)$", request.body["messages"][-1]["content"], re.MULTILINE)


def prompt_of(request):
    return "\n".join(message["content"] for message in request.body["messages"])


def answer(starts, order=(), central=None, times=None):
    segments = [{"clause": clause, "time": (times or {}).get(clause)} for clause in starts]
    return completion(json.dumps({"segments": segments, "central": central, "order": order}))


def newest_first(request):
    """Each sentence is a segment, and earlier than the one before it: right for diaries, and unlike any model."""
    clauses = clauses_of(request)
    starts = [number for number, before in enumerate([".", *clauses[:-1]], 1) if before.endswith(".")]
    return answer(starts, [starts[::-1]], central=1)


def refusal(status, message="No.", **error):
    body = json.dumps({"error": {"message": message, **error}}).encode()
    return Response([body], status, {"Retry-After-Ms": "1"})


def trickle(request):
    return Response(time.sleep(0.02) or space for space in repeat(b" "))


class StandIn:
    """It takes responses, or functions that give one, from `script`; when that is empty, it uses `usually`."""

    def __init__(self):
        self.requests, self.script, self.usually = [], [], newest_first
        self.address, self.released = "", threading.Event()

    def respond(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else self.usually
        return step(request) if callable(step) else step

    def hang(self, request):
        self.released.wait(60)
        return newest_first(request)


@contextmanager
def standing_in():
    stand_in = StandIn()
    with serving(stand_in.respond) as stand_in.address:
        try:
            yield stand_in
        finally:
            stand_in.released.set()
