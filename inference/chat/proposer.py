"""A chat server as a proposer."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from inference.chat import prompt
from inference.chat.answers import Answer, answer_schema, read_answer
from inference.chat.assembly import Answered, assemble, central_clause
from inference.chat.server import ChatError, ChatServer, TooLongError
from inference.chat.tokens import message_tokens
from inference.chat.windows import FEWEST_TEXT_TOKENS, Layout
from inference.corpus import Document, Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.times import Date
from inference.learning.examples import text_fingerprint
from inference.proposing.imported import ImportedProposer
from inference.proposing.proposer import Proposal, Proposer, check_request
from inference.proposing.times import ProposedTimes
from inference.text.clauses import find_candidates

EXAMPLES = 3
# How often the prompt is halved, for as long as it or its answer does not fit.
HALVINGS = 2
# What an answer takes for a segment, and for a clause of the usual five to a segment, with room to spare.
_TOKENS_A_SEGMENT, _TOKENS_A_CLAUSE = 24, 8
_FEWEST_CLAUSES = 8
# For the line that opens a question, and for a correction.
_MARGIN_TOKENS = 150


class Reply(NamedTuple):
    """`remarks` say what had to be mended, and what had to give way for the text to fit."""

    annotation: Annotation
    remarks: tuple[str, ...]


class ChatProposer(Proposer):
    """It asks `server` to annotate each text, by `guidelines` and a few of the labelled documents in `examples`.

    A text is never its own example. `second_opinion` orders what an answer is silent on, and the review asks where
    it disagrees. Every method may raise `InputError`, with what went wrong at the server.
    """

    def __init__(
        self,
        server: ChatServer,
        *,
        guidelines: str = "",
        examples: Iterable[Document] = (),
        second_opinion: Proposer | None = None,
    ) -> None:
        self.server, self._second_opinion = server, second_opinion
        self._instructions = prompt.instructions(guidelines)
        ranked = prompt.ranked_for_examples(examples)[: EXAMPLES + 1]
        self._examples = {text_fingerprint(document.text): prompt.example_of(document) for document in ranked}
        self._room = server.context_tokens - server.answer_limit - _MARGIN_TOKENS
        self._room -= message_tokens(self._instructions["content"])
        if self._room < FEWEST_TEXT_TOKENS:
            raise InputError(
                f"the guidelines and the answer leave no room for a text in a context of {server.context_tokens:,} "
                f"tokens; it needs about {FEWEST_TEXT_TOKENS - self._room:,} more"
            )
        # Scoring and the review come back to one text several times, and each request is slow or costs money.
        self._reply = lru_cache(maxsize=32)(self.ask)

    @property
    def name(self) -> str:
        return self.server.model

    @property
    def opening(self) -> list[prompt.Message]:
        """What a prompt begins with, if there is room and the text is none of the examples."""
        examples = islice(self._examples.values(), EXAMPLES)
        return [self._instructions, *(message for example in examples for message in example.messages)]

    def second_opinion(self, layer: Layers) -> Proposer | None:
        return self._second_opinion

    def cut_offsets(self, text: str, candidates: Sequence[int]) -> tuple[int, ...]:
        return self._answered(text).cut_offsets(text, candidates)

    def cut_probabilities(self, text: str, candidates: Sequence[int]) -> ArrayLike:
        return self._answered(text).cut_probabilities(text, candidates)

    def pair_probabilities(self, annotation: Annotation) -> ArrayLike:
        return self._answered(annotation.text).pair_probabilities(annotation)

    def propose_times(self, draft: Draft, *, written: Date | None = None, day_first: bool = False) -> ProposedTimes:
        answered = self._answered(draft.annotation.text, written=written, day_first=day_first)
        return answered.propose_times(draft, written=written, day_first=day_first)

    def propose(
        self,
        text: str,
        *,
        candidates: Iterable[int] | None = None,
        draft: Draft | None = None,
        keep_segments: bool = False,
        **options: Any,
    ) -> Proposal:
        """With `keep_segments`, the server is shown the draft's segments and asked only for their order and times."""
        check_request(text, draft, keep_segments)
        offered = None if candidates is None else tuple(candidates)
        offsets = draft.annotation.cuts if draft and keep_segments else offered
        answered = self._answered(text, offsets, keep_segments, options.get("written"), options.get("day_first", False))
        return answered.propose(text, candidates=offered, draft=draft, keep_segments=keep_segments, **options)

    def ask(
        self,
        text: str,
        offsets: Sequence[int] | None = None,
        *,
        given_segments: bool = False,
        written: Date | None = None,
        day_first: bool = False,
        before_request: Callable[[list[str]], None] = lambda examples: None,
    ) -> Reply:
        """Send the text, as clauses that begin at `offsets`. With `given_segments`, those are the cuts.

        `before_request` is told the ids of the examples that are about to be sent with it.
        """
        offsets = find_candidates(text) if offsets is None else offsets
        own = text_fingerprint(text)
        examples = list(islice((each for key, each in self._examples.items() if key != own), EXAMPLES))
        most_clauses = self.server.answer_limit // (_TOKENS_A_SEGMENT if given_segments else _TOKENS_A_CLAUSE)
        remarks: list[str] = []
        room, said = self._room, prompt.remark(given_segments=given_segments, written=written, day_first=day_first)
        for halved in range(HALVINGS + 1):
            layout = Layout(
                text, offsets, examples, max(room, FEWEST_TEXT_TOKENS), max(most_clauses >> halved, _FEWEST_CLAUSES)
            )
            try:
                parts = self._ask_by_window(layout, said, before_request)
                break
            except TooLongError as error:
                is_smallest = layout.tokens <= FEWEST_TEXT_TOKENS and len(layout.clauses) <= _FEWEST_CLAUSES
                if halved == HALVINGS or is_smallest:
                    raise
                remarks = [f"It was asked again in smaller parts, because {error}."]
                room = layout.tokens // 2
        if len(parts) > 1:
            remarks.append(f"The text was sent in {len(parts):,} windows.")
        if len(layout.examples) < len(examples):
            remarks.append(f"There was room for {len(layout.examples)} of {len(examples)} examples.")
        cuts = offsets if given_segments else None
        try:
            annotation, repairs = assemble(text, layout.starts, parts, cuts, self._second_opinion)
        except InputError as error:
            raise ChatError(f"the answer cannot be used: {error}") from None
        return Reply(annotation, (*remarks, *repairs))

    def _answered(
        self,
        text: str,
        offsets: tuple[int, ...] | None = None,
        given: bool = False,
        written: Date | None = None,
        day_first: bool = False,
    ) -> ImportedProposer:
        offsets = find_candidates(text) if offsets is None else offsets
        reply = self._reply(text, offsets, given_segments=given, written=written, day_first=day_first)
        return ImportedProposer(reply.annotation, self.name, self._second_opinion)

    def _ask_by_window(self, layout: Layout, said: str, before_request: Callable[[list[str]], None]) -> list[Answered]:
        opening = [self._instructions, *(message for example in layout.examples for message in example.messages)]

        def answer_to(asked: prompt.Message, clauses: int, may_correct: bool = True) -> Answer:
            before_request([example.id for example in layout.examples])
            content = self.server.complete([*opening, asked], answer_schema(clauses))
            try:
                return read_answer(content, clauses)
            except InputError as error:
                if not may_correct:
                    raise ChatError(str(error)) from None
                return answer_to(prompt.corrected(asked, str(error)), clauses, may_correct=False)

        parts: list[Answered] = []
        while (first := parts[-1].window.own.stop if parts else 0) < len(layout.clauses):
            window = layout.window(first, central := central_clause(parts))
            asked = prompt.question(layout.clauses, window.shown, remark=said, central=central)
            parts.append(Answered(window, answer_to(asked, len(window.shown))))
        return parts
