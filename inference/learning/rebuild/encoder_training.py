"""Fine-tuning the encoder on cuts and order together, with each segment's roles as a further task."""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import CompiledTokenizer, Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from inference.graph.annotation import Annotation
from inference.graph.matrices import relation_codes
from inference.learning.encoder.inputs import HIDDEN, WINDOW, WordPieces, order_columns, word_pieces
from inference.learning.features import segments
from inference.learning.features.roles import roles_in
from inference.learning.rebuild.encoder_network import Network
from inference.text.analysis import analyse
from inference.text.clauses import find_candidates

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 6
BODY_RATE, HEAD_RATE, WARM_UP = 1.6e-4, 1e-3, 0.03
PIECES_PER_STEP = 800
HIDDEN_SHARE = 0.06
# The weights that ship are a running average, which is steadier than those of any one step.
AVERAGE_EVERY, AVERAGE_DECAY = 8, 0.985


class Lesson(NamedTuple):
    """One annotation, as the network's inputs and targets."""

    pieces: WordPieces
    clauses: Tensor
    junctions: Tensor
    clause_roles: Tensor
    segments: Tensor
    columns: list[Tensor]
    relations: Tensor
    roles: Tensor


def pretrained_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(PRETRAINED, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer


def lesson_of(tokenizer: CompiledTokenizer, annotation: Annotation) -> Lesson:
    analysed, candidates = analyse(annotation.text), find_candidates(annotation.text)
    codes = relation_codes(annotation.order).astype(np.int64)
    roles = roles_in(codes).astype(np.float32)
    within = np.array([0, *map(annotation.index_at, candidates)])
    junctions = np.where(np.isin(candidates, annotation.cuts), 1 + codes[within[1:] - 1, within[1:]], 0)
    return Lesson(
        word_pieces(tokenizer, analysed),
        torch.tensor(analysed.pieces(candidates)),
        torch.tensor(junctions),
        torch.tensor(roles[within]),
        torch.tensor(analysed.pieces(annotation.cuts)),
        [torch.tensor(table) for table in order_columns(segments.extract(analysed, annotation.cuts))],
        torch.tensor(codes),
        torch.tensor(roles),
    )


def token_vectors(network: Network, lessons: Sequence[Lesson]) -> Iterator[Tensor]:
    """In training, windows vary in size and some words are hidden, so that no text looks the same twice."""
    size = random.randint(WINDOW - 50, WINDOW + 30) if network.training else WINDOW
    windows = [window for lesson in lessons for window in lesson.pieces.windows(size)]
    ids, marks = (torch.tensor(np.concatenate(part)) for part in zip(*windows, strict=True))
    inner = torch.tensor(np.concatenate([np.pad(np.ones(len(own) - 2, bool), 1) for own, _ in windows]))
    if network.training:
        ids = torch.where(inner & (torch.rand(len(ids)) < HIDDEN_SHARE), HIDDEN, ids)
    # Matrix products are compiled for each size, so one more window makes the size a round one.
    filling = -len(ids) % 32 or 32
    ids, marks = functional.pad(ids, (0, filling)), functional.pad(marks, (0, 0, 0, filling))
    lengths = [*(len(own) for own, _ in windows), filling]
    # Twice as fast where the processor has such numbers, and far slower where it has not.
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        vectors = network.body(ids, marks, lengths)[:-filling][inner]
    for lesson, own in zip(lessons, vectors.split([len(lesson.pieces.ids) for lesson in lessons]), strict=True):
        yield own[lesson.pieces.first]


def loss_of(network: Network, lesson: Lesson, tokens: Tensor) -> Tensor:
    junctions, clause_roles = network.cuts(tokens, lesson.clauses)
    revised, judged, roles = network.order(tokens, lesson.segments, *lesson.columns)
    first, second = torch.triu_indices(len(roles), len(roles), 1)
    cut_odds = junctions[:, 1:].logsumexp(1) - junctions[:, 0]

    def of_choice(log_odds: Tensor, truth: Tensor) -> Tensor:
        return functional.cross_entropy(log_odds, truth, reduction="sum")

    def of_yes_or_no(log_odds: Tensor, truth: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(log_odds, truth.float(), reduction="sum")

    of_cuts = 0.6 * of_yes_or_no(cut_odds, lesson.junctions > 0) + 0.4 * of_choice(junctions, lesson.junctions)
    of_revised, of_judged = (
        of_choice(odds[first, second], lesson.relations[first, second]) for odds in (revised, judged)
    )
    of_roles = of_yes_or_no(roles, lesson.roles) + 0.2 * of_yes_or_no(clause_roles, lesson.clause_roles)
    # A segment's pairs say much the same, so they are counted by the segment.
    return of_cuts / 40 + (0.7 * of_revised + 0.3 * of_judged) / (10 * len(roles)) + of_roles / 600


def steps_of(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    step: list[Lesson] = []
    for lesson in random.sample(lessons, len(lessons)):
        step.append(lesson)
        if sum(len(own.pieces.ids) for own in step) >= PIECES_PER_STEP:
            yield step
            step = []
    if step:
        yield step


class Training:
    """Saved to `checkpoint` after each epoch, and taken up from there."""

    def __init__(self, checkpoint: Path) -> None:
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        self.checkpoint, self.epoch, self.network = checkpoint, 0, Network()
        self.network.body.load_pretrained(load_file(hf_hub_download(PRETRAINED, "model.safetensors")))
        pretrained = [*self.network.body.blocks.parameters(), *self.network.body.norm.parameters()]
        known = set(pretrained)
        new = [weights for weights in self.network.parameters() if weights.requires_grad and weights not in known]
        self.optimizer = torch.optim.AdamW([{"params": pretrained}, {"params": new}], weight_decay=0.05, fused=True)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
        self._parts = {"network": self.network, "optimizer": self.optimizer, "average": self.average}
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self.epoch = saved["epoch"]
            for name, part in self._parts.items():
                part.load_state_dict(saved[name])

    def run_epoch(self, lessons: Sequence[Lesson]) -> None:
        random.seed(self.epoch)
        torch.manual_seed(self.epoch)
        steps, started, total = list(steps_of(lessons)), time.monotonic(), 0.0
        for number, step in enumerate(steps, 1):
            done = (self.epoch + number / len(steps)) / EPOCHS
            for group, rate in zip(self.optimizer.param_groups, (BODY_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * min(done / WARM_UP, 1.05 - done)
            vectors = token_vectors(self.network, step)
            loss = torch.stack([loss_of(self.network, *pair) for pair in zip(step, vectors, strict=True)]).sum()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimizer.step()
            self.optimizer.zero_grad()
            total += loss.item()
            if number % AVERAGE_EVERY == 0:
                self.average.update_parameters(self.network)
            if number % 50 == 0:
                place = f"Epoch {self.epoch + 1} of {EPOCHS}, step {number} of {len(steps)}"
                print(f"{place}: loss {total / number:.3f}, {time.monotonic() - started:.0f} s", file=sys.stderr)
        self.epoch += 1
        unfinished = self.checkpoint.with_suffix(".unfinished")
        torch.save({"epoch": self.epoch} | {name: part.state_dict() for name, part in self._parts.items()}, unfinished)
        unfinished.replace(self.checkpoint)
