"""End to end against people: do proposals order events as MACCROBAT's BEFORE and AFTER links do?

python -m benchmarks.maccrobat BRAT_FOLDER [--model M]

An event takes the proposed segment that holds its trigger. Links are local, so only linked events are judged.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from inference import Annotation, load_model
from inference.learning.evaluation.measures import percent

OUTCOMES = {"forward": "agrees", "backward": "reversed", "null": "unordered"}


def links(standoff: str) -> Iterator[tuple[int, int]]:
    """The offsets of the earlier and the later event of each link."""
    rows = {
        name: fields.split() for name, fields, *_ in (line.split("\t") for line in standoff.split("\n") if "\t" in line)
    }

    def offset(argument: str) -> int:
        name = argument.partition(":")[2]
        return int(rows[name][1]) if name.startswith("T") else offset(rows[name][0])

    for name, (kind, *arguments) in rows.items():
        if name.startswith("R") and kind in ("BEFORE", "AFTER"):
            first, second = map(offset, arguments)
            yield (first, second) if kind == "BEFORE" else (second, first)


def outcome(proposal: Annotation, earlier: int, later: int) -> str:
    first, second = proposal.index_at(earlier), proposal.index_at(later)
    return "same_segment" if first == second else OUTCOMES[proposal.relation(first, second).value]


def summary(counts: Counter[str]) -> dict[str, float | None]:
    return {
        "links": counts.total(),
        **{name: counts[name] for name in (*OUTCOMES.values(), "same_segment")},
        "agreement": percent(counts["agrees"], counts.total()),
        "agreement_where_ordered": percent(counts["agrees"], counts["agrees"] + counts["reversed"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    model = load_model(options.model)
    along, against = Counter[str](), Counter[str]()
    for path in sorted(options.folder.glob("*.ann")):
        proposal = model.annotate(path.with_suffix(".txt").read_bytes().decode())
        for earlier, later in links(path.read_text(encoding="utf-8")):
            (along if earlier < later else against)[outcome(proposal, earlier, later)] += 1
    groups = {"all": along + against, "along_the_text": along, "against_the_text": against}
    print(json.dumps({name: summary(counts) for name, counts in groups.items()}, indent=1))


if __name__ == "__main__":
    main()
