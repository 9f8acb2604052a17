"""The encoder in PyTorch: MiniLM gives a vector for each token, and two small heads read cuts and order from those."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.learning.encoder.inputs import MARKS, PAIR_COLUMNS, ROWS_PER_MARK, SEGMENT_COLUMNS, TOKEN_WIDTH
from inference.learning.features.roles import Role

WIDTH, LAYERS, ATTENTION_HEADS, VOCABULARY, POSITIONS = 384, 6, 12, 30_522, 512
SPAN_WIDTH, PAIR_WIDTH = 256, 96
# What a candidate is: no cut, or a cut whose two segments are forward, backward or null.
JUNCTIONS = 4


class Block(nn.Module):
    """One layer of BERT. Windows lie end to end with no padding, which on a CPU is much the quickest."""

    def __init__(self) -> None:
        super().__init__()
        self.query_key_value, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, pieces: Tensor, lengths: Sequence[int] | None) -> Tensor:
        projected = self.query_key_value(pieces).float()
        with torch.autocast("cpu", enabled=False):
            attended = torch.cat([_attend(window) for window in (projected.split(lengths) if lengths else [projected])])
        pieces = self.first_norm(pieces + self.mix(attended))
        change = self.narrow(functional.gelu(self.widen(pieces)))
        return self.second_norm(pieces + functional.dropout(change, 0.1, self.training))

    def load_pretrained(self, weights: Mapping[str, Tensor], prefix: str) -> None:
        names = {
            "query_key_value": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "first_norm": ["attention.output.LayerNorm"],
            "widen": ["intermediate.dense"],
            "narrow": ["output.dense"],
            "second_norm": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{own}.{kind}": torch.cat([weights[f"{prefix}.{part}.{kind}"] for part in parts])
                for own, parts in names.items()
                for kind in ("weight", "bias")
            }
        )


def _attend(window: Tensor) -> Tensor:
    query, key, value = window.reshape(1, -1, 3, ATTENTION_HEADS, WIDTH // ATTENTION_HEADS).permute(2, 0, 3, 1, 4)
    return functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).reshape(-1, WIDTH)


class Body(nn.Module):
    """From the word pieces of one window, or of several with the given lengths, a vector for each piece."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self.positions = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(POSITIONS, WIDTH)
        self.marks_in, self.marks_out = (nn.Embedding(MARKS * ROWS_PER_MARK, width) for width in (WIDTH, TOKEN_WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.project = nn.Linear(WIDTH, TOKEN_WIDTH)
        nn.init.zeros_(self.marks_in.weight)
        nn.init.normal_(self.marks_out.weight, std=0.05)
        # Most words are rare in the corpus, and moving only the common ones would set them apart.
        self.words.requires_grad_(False)
        self.positions.requires_grad_(False)

    def forward(self, ids: Tensor, marks: Tensor, lengths: Sequence[int] | None = None) -> Tensor:
        places = torch.cat([torch.arange(length) for length in lengths or [ids.shape[0]]])
        rows = marks + ROWS_PER_MARK * torch.arange(MARKS)
        pieces = self.norm(self.words(ids) + self.positions(places) + 0.2 * self.marks_in(rows).sum(1))
        for block in self.blocks:
            pieces = block(pieces, lengths)
        return self.project(functional.dropout(pieces, 0.1, self.training)).float() + self.marks_out(rows).sum(1)

    def load_pretrained(self, weights: Mapping[str, Tensor]) -> None:
        word, position, kind = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        self.words.load_state_dict({"weight": word})
        self.positions.load_state_dict({"weight": position + kind[0]})
        self.norm.load_state_dict({name: weights[f"embeddings.LayerNorm.{name}"] for name in ("weight", "bias")})
        for number, block in enumerate(self.blocks):
            block.load_pretrained(weights, f"encoder.layer.{number}")


class SpanReader(nn.Module):
    """A vector for each range of tokens, from its own tokens and then from the ranges on either side."""

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.salience = nn.Linear(TOKEN_WIDTH, 1)
        self.combine = nn.Linear(4 * TOKEN_WIDTH + 1 + columns, SPAN_WIDTH)
        self.context = nn.LSTM(SPAN_WIDTH, SPAN_WIDTH // 2, bidirectional=True)
        self.norm = nn.LayerNorm(SPAN_WIDTH)

    def forward(self, tokens: Tensor, ranges: Tensor, *columns: Tensor) -> tuple[Tensor, Tensor]:
        start, end = ranges[:, 0], ranges[:, 1]
        weight = torch.exp(3 * torch.tanh(self.salience(tokens)))
        running = functional.pad(torch.cat([tokens, weight * tokens, weight], 1).cumsum(0), (0, 0, 1, 0))
        plain, salient, total = (running[end] - running[start]).split([TOKEN_WIDTH, TOKEN_WIDTH, 1], 1)
        length = (end - start)[:, None].float()
        parts = [
            plain / length,
            salient / total.clamp(min=0.04),
            tokens[start],
            tokens[end - 1],
            length.log(),
            *columns,
        ]
        own = functional.dropout(self.norm(functional.gelu(self.combine(torch.cat(parts, 1)))), 0.15, self.training)
        return own, self.context(own[:, None])[0][:, 0]


class CutHead(nn.Module):
    """The log-odds of each junction between two clauses, and of each clause's roles."""

    def __init__(self) -> None:
        super().__init__()
        self.clauses = SpanReader(0)
        self.decide = nn.Sequential(
            nn.Linear(5 * SPAN_WIDTH, SPAN_WIDTH), nn.GELU(), nn.Dropout(0.15), nn.Linear(SPAN_WIDTH, JUNCTIONS)
        )
        self.roles = nn.Linear(SPAN_WIDTH, len(Role))

    def forward(self, tokens: Tensor, ranges: Tensor) -> tuple[Tensor, Tensor]:
        own, context = self.clauses(tokens, ranges)
        before, after = context[:-1], context[1:]
        return self.decide(torch.cat([own[:-1], own[1:], before, after, own[:-1] * own[1:]], 1)), self.roles(context)


class OrderHead(nn.Module):
    """For each pair i < j of a square, the log-odds of its relations: revised, then as first judged; and the roles.

    The revision sees what the first judgement says of both segments, and what it implies by way of a third.
    """

    def __init__(self) -> None:
        super().__init__()
        self.segments = SpanReader(SEGMENT_COLUMNS)
        self.norm, self.roles = nn.LayerNorm(SPAN_WIDTH), nn.Linear(SPAN_WIDTH, len(Role))
        self.ends, self.obstacles = nn.Linear(SPAN_WIDTH, 4 * PAIR_WIDTH), nn.Linear(SPAN_WIDTH, 32)
        self.between = nn.Linear(32 + PAIR_COLUMNS + 2, PAIR_WIDTH)
        self.hidden = nn.Sequential(nn.GELU(), nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.GELU())
        self.judge = nn.Linear(PAIR_WIDTH, 3)
        self.neighbours, self.paths = nn.Linear(2 * PAIR_WIDTH, 2 * PAIR_WIDTH), nn.Linear(9, PAIR_WIDTH)
        self.revise = nn.Sequential(nn.GELU(), nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.GELU(), nn.Linear(PAIR_WIDTH, 3))
        nn.init.constant_(self.obstacles.bias, -2)

    def forward(self, tokens: Tensor, ranges: Tensor, own: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        alone, context = self.segments(tokens, ranges, own)
        segments = functional.dropout(self.norm(alone + 2 * context), 0.15, self.training)
        index = torch.arange(ranges.shape[0])
        distance = (index[None] - index[:, None]).clamp(min=0)[..., None].float()
        ahead = distance.clamp(max=1)
        passed = functional.softplus(self.obstacles(segments)).cumsum(0)
        on_the_way = 1 - torch.exp((passed[:, None] - passed[None]).clamp(max=0))
        first, second, one, other = self.ends(segments).split(PAIR_WIDTH, 1)
        between = self.between(torch.cat([on_the_way, pairs, (1 + distance).log(), 1 / (1 + distance)], 2))
        hidden = self.hidden(first[:, None] + second[None] + one[:, None] * other[None] + between)
        judged = self.judge(hidden)

        seen = [(hidden * ahead).sum(axis) / (ahead.sum(axis) + 1) for axis in (1, 0)]
        of_first, of_second = self.neighbours(torch.cat(seen, 1)).split(PAIR_WIDTH, 1)
        forward, backward, null = (judged.softmax(2) * ahead).permute(2, 0, 1)
        relations = [forward + backward.T, backward + forward.T, null + null.T]
        paths = torch.stack([left @ right for left in relations for right in relations], 2)
        revised = self.revise(hidden + of_first[:, None] + of_second[None] + self.paths((1 + paths).log()))
        return judged + revised, judged, self.roles(segments)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body, self.cuts, self.order = Body(), CutHead(), OrderHead()
