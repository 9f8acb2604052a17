"""A timeline as a figure for a paper: 170 mm wide, in vector form or at 300 dots to the inch, and legible in grey."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import graphviz

from inference.errors import InputError
from inference.formats.drawing import wrapped
from inference.graph.annotation import Annotation
from inference.graph.layout import run_dot
from inference.graph.timeline_chart import Chart, ChartRow, chart_of
from inference.text.direction import direction_of, embedded

FigureFormat = Literal["svg", "pdf", "png"]
FIGURE_FORMATS = ("svg", "pdf", "png")
# So many rows fill the largest page that a PDF can have.
MAX_ROWS = 250

# In points, from the top left corner.
_WIDTH, _MARGIN, _AXIS, _ROWS, _TEXT = 482, 8, 56, 92, 98
_FONT, _LINE, _ROW_GAP, _BREAK_GAP, _TICK_ROOM = 8, 10, 5, 12, 10
_LINE_CHARACTERS, _MOST_LINES = 84, 3
# Graphviz spaces letters by whole pixels, so the figure is drawn this much larger and then shrunk.
_ZOOM = 4
_DOTS_PER_INCH, _MOST_PIXELS = 300, 16_000
_INK, _GREY, _ACCENT, _WASH, _WHITE = "#1d2125", "#5a626b", "#0b6570", "#0b657016", "#ffffff"

Point = tuple[float, float]


def draw_timeline(
    annotation: Annotation, format: FigureFormat = "svg", *, title: str = "", untimed: bool = True
) -> bytes:
    """Draw the segments in time order beside an axis; without `untimed`, only those that have a time.

    >>> b"3 weeks before" in draw_timeline(Annotation.from_cuts("Seen. Ill.", [6], times={1: "-P3W"}, central=0))
    True
    """
    return draw_chart(chart_of(annotation, untimed=untimed), format, title=title)


def draw_chart(chart: Chart, format: FigureFormat, *, title: str = "") -> bytes:
    if format not in FIGURE_FORMATS:
        raise InputError(f"“{format}” is not a format for a timeline; they are {', '.join(FIGURE_FORMATS)}")
    if len(chart.rows) > MAX_ROWS:
        raise InputError(
            f"The timeline has {len(chart.rows):,} rows, and a figure holds {MAX_ROWS}. "
            "Leave out any untimed segments, or take it as CSV."
        )
    canvas, top = _Canvas(), float(_MARGIN)
    for line in wrapped(title, _LINE_CHARACTERS, 2):
        canvas.text((_MARGIN, top + _LINE / 2), line, _INK, bold=True, size=_FONT + 2)
        top += 2 * _LINE
    extents = _draw_rows(canvas, chart, top)
    bottom = extents[-1][1] if extents else top
    if chart.sections:
        _draw_axis(canvas, chart, extents, top, bottom)
    return canvas.render(format, bottom + _MARGIN)


def _draw_rows(canvas: "_Canvas", chart: Chart, top: float) -> list[Point]:
    """Gives the top and the bottom of each row."""
    openers = {section.marks[0].row for section in chart.sections[1:]}
    direction = direction_of(" ".join(row.text for row in chart.rows))
    extents = []
    for index, row in enumerate(chart.rows):
        top += _BREAK_GAP * (index in openers) + _ROW_GAP * bool(row.when and index)
        heading = wrapped(" · ".join(filter(None, [row.when, row.source])), _LINE_CHARACTERS, 2)
        words = wrapped(row.text, _characters_to_a_line(row), _MOST_LINES)
        lines = [*heading, *(embedded(line, direction) for line in words)]
        for number, line in enumerate(lines):
            is_heading = number < len(heading)
            colour = _GREY if not row.timed else _ACCENT if is_heading else _INK
            at = (_TEXT, top + (number + 0.5) * _LINE)
            canvas.text(at, line, colour, bold=is_heading and row.timed, italic=is_heading and not row.timed)
        extents.append((top, top + len(lines) * _LINE))
        if not row.timed:
            canvas.line([(_ROWS, top - 2 * (not row.when)), (_ROWS, extents[-1][1])], _GREY, 0.5)
        top = extents[-1][1] + 2
    return extents


def _characters_to_a_line(row: ChartRow) -> int:
    """Capitals are a third wider than other letters, and Chinese or Japanese characters twice as wide."""
    shown = row.text[: _LINE_CHARACTERS * _MOST_LINES]
    widths = [
        2 if unicodedata.east_asian_width(letter) in "WF" else 1.35 if letter.isupper() else 1 for letter in shown
    ]
    return int(_LINE_CHARACTERS * len(widths) / sum(widths))


def _draw_axis(canvas: "_Canvas", chart: Chart, extents: Sequence[Point], top: float, bottom: float) -> None:
    level = [row_top + _LINE / 2 for row_top, _ in extents]
    reaches = [(level[section.marks[0].row], level[section.marks[-1].row]) for section in chart.sections]
    marks = {
        row: low + share * (high - low)
        for section, (low, high) in zip(chart.sections, reaches, strict=True)
        for row, share in section.marks
    }
    for first, last, earliest, latest in chart.spans:
        upper, lower = extents[first][0], extents[last][1]
        ends = upper if earliest is None else marks[earliest], lower if latest is None else marks[latest]
        wedge = [(_AXIS, ends[0]), (_ROWS, upper), (_ROWS, lower), (_AXIS, ends[1])]
        canvas.polygon(wedge, _WASH)
    canvas.line([(_AXIS, top), (_AXIS, bottom)], _GREY, 0.4)
    for section, (low, high) in zip(chart.sections, reaches, strict=True):
        canvas.line([(_AXIS, low), (_AXIS, high)], _INK, 1.2)
        labelled = -float(_TICK_ROOM)
        for share, label in section.ticks:
            at = low + share * (high - low)
            canvas.line([(_AXIS - 5, at), (_AXIS, at)], _INK, 0.6)
            if at - labelled >= _TICK_ROOM:
                canvas.text((_AXIS - 8, at), label, _GREY, size=_FONT - 1, end=True)
                labelled = at
    for _, (start, _) in pairwise(reaches):
        above, below = ([(_AXIS - 5, start - rise + 2), (_AXIS + 5, start - rise - 2)] for rise in (16, 12))
        canvas.polygon([*above, *below[::-1]], _WHITE)
        canvas.line(above, _INK, 0.8)
        canvas.line(below, _INK, 0.8)
    for row, at in sorted(marks.items(), key=lambda mark: chart.rows[mark[0]].central):
        canvas.line([(_AXIS, at), (_ROWS - 6, level[row]), (_ROWS + 2, level[row])], _ACCENT, 0.6)
        canvas.mark((_AXIS, at), central=chart.rows[row].central)


class _Canvas:
    """Shapes as xdot operations and text as placed nodes, from which Graphviz writes all three formats."""

    def __init__(self) -> None:
        self._shapes: list[str] = []
        self._graph = graphviz.Graph("Timeline", node_attr={"fixedsize": "shape", "height": "0.1"})
        self._texts = 0

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self._shapes.append(
            f"{_words('S', f'setlinewidth({width * _ZOOM})')} {_words('c', colour)} L {_points(points)}"
        )

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        self._shapes.append(f"{_words('c', _WHITE + '00')} {_words('C', colour)} P {_points(points)}")

    def mark(self, at: Point, *, central: bool) -> None:
        x, y = at
        if central:
            self.polygon([(x - 5, y), (x, y - 5), (x + 5, y), (x, y + 5)], _INK)
        else:
            radius = 2.2 * _ZOOM
            self._shapes.append(f"{_words('c', _ACCENT)} {_words('C', _ACCENT)} E {_point(at)} {radius} {radius}")

    def text(
        self,
        at: Point,
        line: str,
        colour: str,
        *,
        size: int = _FONT,
        bold: bool = False,
        italic: bool = False,
        end: bool = False,
    ) -> None:
        """One line from `wrapped`, which begins at `at`, or with `end`, ends there."""
        left, right = (0, at[0]) if end else (at[0], _WIDTH)
        self._texts += 1
        self._graph.node(
            str(self._texts),
            graphviz.nohtml(line + ("\\r" if end else "\\l")),
            shape="box",
            color="transparent",
            margin="0",
            pos=_point(((left + right) / 2, at[1])).replace(" ", ","),
            width=f"{(right - left) * _ZOOM / 72:.4f}",
            fontname="Helvetica-Bold" if bold else "Helvetica-Oblique" if italic else "Helvetica",
            fontsize=str(size * _ZOOM),
            fontcolor=colour,
        )

    def render(self, format: FigureFormat, height: float) -> bytes:
        # Graphviz fits the page to what is on it.
        self.line([(0, 0), (0, height)], _WHITE, 0)
        self._graph.attr(notranslate="true", pad="0", margin="0", bgcolor="white", _background=" ".join(self._shapes))
        self._graph.attr(size=f"{_WIDTH / 72:.4f},{height / 72 + 1:.4f}")
        if format == "png":
            self._graph.attr(dpi=str(int(min(_DOTS_PER_INCH, _MOST_PIXELS * 72 / height))))
        return run_dot(self._graph.source, format, "nop2")


def _words(operation: str, value: str) -> str:
    return f"{operation} {len(value)} -{value}"


def _points(points: Sequence[Point]) -> str:
    return f"{len(points)} {' '.join(map(_point, points))}"


def _point(at: Point) -> str:
    """Graphviz's y axis points up."""
    return f"{at[0] * _ZOOM:.2f} {-at[1] * _ZOOM:.2f}"
