"""Annotators who edit as fast as the site answers, and a check of what they were told had been saved."""

import http.client
import json
import random
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from benchmarks.site.client import Client
from benchmarks.site.documents import SENTENCE_LENGTH
from benchmarks.site.server import Site

# An annotator moves on after this many edits, as a real one would.
EDITS_PER_DOCUMENT = 30


class Saved(NamedTuple):
    annotation: int
    key: str
    version: int
    edges: list[list[int]]


@dataclass
class Tally:
    saved: list[Saved] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # How long each answered request took, by its kind.
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @contextmanager
    def timed(self, kind: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[kind].append(time.perf_counter() - began)


@contextmanager
def at_work(people: Sequence[tuple[int, dict[str, Any]]], seed: int = 0) -> Iterator[Tally]:
    """Keep each (port, person) editing for as long as the block lasts."""
    tally, stop = Tally(), threading.Event()
    tasks = [
        partial(_work, port, person, random.Random(f"{seed}/{index}"), tally, stop)
        for index, (port, person) in enumerate(people)
    ]
    with running(tasks, stop):
        yield tally


@contextmanager
def running(tasks: Sequence[Callable[[], None]], stop: threading.Event) -> Iterator[None]:
    """Each task in a thread. At the end of the block, set `stop` and wait for them."""
    threads = [threading.Thread(target=task) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def count_lost(site: Site, saved: Sequence[Saved]) -> int:
    """Acknowledged edits that the log lacks or holds differently, or that the annotation has fallen behind."""
    rows = site.query("SELECT annotation_id, key, version, CAST(snapshot AS TEXT) FROM annotator_edit")
    logged = {
        (annotation, key): (version, json.loads(snapshot)["edges"]) for annotation, key, version, snapshot in rows
    }
    rows = site.query("SELECT id, version, CAST(snapshot AS TEXT) FROM annotator_annotation WHERE version > 0")
    present = {annotation: (version, json.loads(snapshot)["edges"]) for annotation, version, snapshot in rows}

    def is_kept(edit: Saved) -> bool:
        told, stored = (edit.version, edit.edges), present.get(edit.annotation, (0, []))
        return logged.get((edit.annotation, edit.key)) == told and (stored == told or stored[0] > edit.version)

    return sum(not is_kept(edit) for edit in saved)


def _work(port: int, person: dict[str, Any], chance: random.Random, tally: Tally, stop: threading.Event) -> None:
    with Client(port, person["session"]) as client:
        while not stop.is_set():
            try:
                _edit_document(client, chance.choice(person["annotations"]), chance, tally, stop)
            except (OSError, http.client.HTTPException, RuntimeError) as error:
                tally.errors.append(f"{type(error).__name__}: {error}")
                client.connection.close()
                stop.wait(0.05)


def _edit_document(client: Client, annotation: int, chance: random.Random, tally: Tally, stop: threading.Event) -> None:
    state = client.api("GET", f"annotations/{annotation}/state/?layout=folded")
    for _ in range(EDITS_PER_DOCUMENT):
        if stop.is_set():
            return
        key = uuid.uuid4().hex
        edit = {"id": key, "version": state["version"], "operation": _choose(state, chance)}
        with tally.timed("edit"):
            state = client.api("POST", f"annotations/{annotation}/edits/?layout=folded", edit)
        tally.saved.append(Saved(annotation, key, state["version"], state["edges"]))


def _choose(state: dict[str, Any], chance: random.Random) -> dict[str, Any]:
    """Mostly moves. A merge or split keeps the document near its 25 segments."""
    segments = state["segments"]
    starts = [segment["start"] for segment in segments]
    draw = chance.random()
    if draw < 0.25 and len(starts) >= 25:
        return {"type": "merge", "offset": chance.choice(starts[1:])}
    if draw < 0.25:
        longest = max(segments, key=lambda segment: segment["end"] - segment["start"])
        return {"type": "split", "offset": longest["start"] + SENTENCE_LENGTH}
    if draw < 0.35 and state["edges"]:
        earlier, later = chance.choice(state["edges"])
        return {"type": "unorder", "earlier": starts[earlier], "later": starts[later]}
    moved, anchor = chance.sample(starts, 2)
    placement = chance.choice(["after", "after", "before", "before", "same_time", "background"])
    return {"type": "move", "segments": [moved], "placement": placement, "anchor": anchor}
