"""Where to draw the learning curve's points and ticks. The template turns them into SVG."""

import math
from typing import Any

SERIES = {"boundary_f": "Boundary F", "pair_accuracy": "Pair accuracy"}
LEFT, RIGHT, TOP, BOTTOM = 44, 540, 14, 214


def draw(curve: list[dict[str, Any]]) -> dict[str, Any]:
    """`curve` has a point for each version: its number of `documents`, and its scores in percent."""
    points = sorted(curve, key=lambda point: point["documents"])
    values = [point[name] for point in points for name in SERIES if point[name] is not None]
    scores = ticks(max(min(values) - 2, 0), min(max(values) + 2, 100))
    counts = ticks(0, max(points[-1]["documents"], 1))

    def x(documents: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * documents / counts[-1])

    def y(score: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (score - scores[0]) / (scores[-1] - scores[0]))

    series = [
        {"name": name, "label": label, "points": [(x(point["documents"]), y(point[name])) for point in scored]}
        for name, label in SERIES.items()
        if (scored := [point for point in points if point[name] is not None])
    ]
    return {
        "points": points,
        "series": series,
        "x_ticks": [(count, x(count)) for count in counts],
        "y_ticks": [(score, y(score)) for score in scores],
        "left": LEFT,
        "right": RIGHT,
        "bottom": BOTTOM,
    }


def ticks(low: float, high: float) -> range:
    """A few round, whole numbers that span `low` to `high`."""
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= 5)
    return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)
