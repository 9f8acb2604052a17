"""Annotators who do the whole job, with the requests that the editor makes and at a person's pace."""

import json
import random
import re
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NamedTuple

from benchmarks.site.annotators import Saved, Tally, running
from benchmarks.site.client import Client

PAGE_DATA = re.compile(rb'<script id="editor-data" type="application/json">(.*?)</script>', re.DOTALL)
# The share of the edits that answer the review's first question, while it has one.
ANSWERS = 0.5
# People arrive over this many pauses, each part of the way through a first document.
PAUSES_TO_ARRIVE = 3


class Pace(NamedTuple):
    """The edits for each document, and the mean time between two of them in seconds."""

    edits: int
    pause: float


class _Stop(BaseException):
    """The run is over."""


@contextmanager
def doing_the_job(port: int, project: int, sessions: Sequence[str], pace: Pace) -> Iterator[Tally]:
    """Keep each signed-in person at work for as long as the block lasts."""
    tally, stop = Tally(), threading.Event()
    people = [
        _Annotator(Client(port, session), project, pace, random.Random(index), tally, stop)
        for index, session in enumerate(sessions)
    ]
    with running([person.work for person in people], stop):
        yield tally


@dataclass
class _Annotator:
    client: Client
    project: int
    pace: Pace
    chance: random.Random
    tally: Tally
    stop: threading.Event

    def work(self) -> None:
        with self.client, suppress(_Stop):
            self._wait(self.chance.uniform(0, PAUSES_TO_ARRIVE * self.pace.pause))
            for edits in chain([self.chance.randint(1, self.pace.edits)], repeat(self.pace.edits)):
                try:
                    self._do_document(edits)
                except Exception as error:  # noqa: BLE001  (Whatever stops an annotator must show in the result.)
                    self.tally.errors.append(f"{type(error).__name__}: {error}")
                    self.client.connection.close()
                    self._wait(1)

    def _do_document(self, edits: int) -> None:
        with self.tally.timed("next_document"):
            annotation = self.client.api("POST", f"projects/{self.project}/next/", {})["annotation"]
        if annotation is None:
            raise RuntimeError("The queue has run out of documents.")
        with self.tally.timed("page"):  # It carries the text and the state.
            page = self.client.request("GET", annotation["url"])
        if not (found := PAGE_DATA.search(page.body)):
            raise RuntimeError(f"The editor's page gave {page.status}.")
        data, routes = json.loads(found[1]), f"annotations/{annotation['id']}"
        if not data["settings"]["assisted"]:
            raise RuntimeError("The document came without a proposal.")
        state, began = data["state"], time.monotonic()
        questions = self._review("first_review", routes)
        for _ in range(edits):
            self._wait(self.pace.pause * self.chance.uniform(0.5, 1.5))
            if questions and self.chance.random() < ANSWERS:
                kind, operation = "answer", self.chance.choice(questions[0]["choices"])["operation"]
            else:
                kind, operation = "edit", _correction(state, data["text"]["candidates"], self.chance)
            edit = {"id": uuid.uuid4().hex, "version": state["version"], "operation": operation}
            with self.tally.timed(kind):
                state = self.client.api("POST", f"{routes}/edits/?layout=folded", edit)
            self.tally.saved.append(Saved(annotation["id"], edit["id"], state["version"], state["edges"]))
            questions = self._review("review", routes)
        spent = min(round(time.monotonic() - began) + 1, 300)
        with self.tally.timed("active_time"):
            self.client.api("POST", f"{routes}/active-time/", {"seconds": spent})
        with self.tally.timed("submit"):
            self.client.api("POST", f"{routes}/submit/", {"version": state["version"]})

    def _review(self, kind: str, routes: str) -> list[Any]:
        with self.tally.timed(kind):
            review = self.client.api("GET", f"{routes}/review/")
        if review["fault"]:
            raise RuntimeError(review["fault"])
        return list(review["questions"])

    def _wait(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise _Stop


def _correction(state: dict[str, Any], candidates: list[int], chance: random.Random) -> dict[str, Any]:
    """Half change a cut, after which the model must score every pair again. The others move a segment."""
    starts = [segment["start"] for segment in state["segments"]]
    uncut, draw = [offset for offset in candidates if offset not in starts], chance.random()
    if len(starts) < 2 or (draw < 0.25 and uncut):
        return {"type": "split", "offset": chance.choice(uncut)}
    if draw < 0.5:
        return {"type": "merge", "offset": chance.choice(starts[1:])}
    moved, anchor = chance.sample(starts, 2)
    placement = chance.choice(["after", "after", "before", "before", "same_time", "background"])
    return {"type": "move", "segments": [moved], "placement": placement, "anchor": anchor}
