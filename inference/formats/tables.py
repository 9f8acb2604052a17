"""Tables with a document in each row: finding the header, and reading what is under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from inference.errors import InputError
from inference.formats.columns import choose, text_candidates
from inference.formats.findings import Findings
from inference.formats.plain_text import add_text, unify_line_ends

# How far down the header may be, under titles and empty rows.
HEADER_ROWS = 30


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    @property
    def width(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


def find_header(rows: Sequence[Row], chosen: str | None) -> int | None:
    """The first row that names a text column and is wider than any title above it.

    A lone cell is a header only if it is the very name wanted, since “Report” may as well be a title.
    """
    widest = 0
    for index, row in enumerate(rows):
        if row.width == 1 and widest <= 1:
            if text_candidates(row.cells, chosen or "text"):
                return index
        elif row.width > widest and text_candidates(row.cells, chosen):
            return index
        widest = max(widest, row.width)
    return None


def read_table(rows: Iterable[Row], default_ids: Iterator[str], findings: Findings) -> None:
    """`default_ids` serve where there is no id column."""
    rows = (row for row in rows if row.width)
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        raise InputError("it is empty")
    found = find_header(top, findings.options.text_column)
    # Failing that, the first of the widest rows is the likeliest, and its names are offered for choice.
    position = max(range(len(top)), key=lambda index: top[index].width) if found is None else found
    header = top[position]
    names = _names(header.cells)
    text_name, id_name = choose(names, findings)
    if len(text_candidates([cell.strip() for cell in header.cells], text_name)) > 1:
        raise InputError(f"two columns are named “{text_name}”; rename one")
    for row in chain(top[position + 1 :], rows):
        if row.cells == header.cells:
            continue
        with findings.attempt(row.place):
            default_id = next(default_ids)
            if any(cell.strip() for cell in row.cells[len(names) :]):
                raise InputError(
                    f"it has more cells than the header's {len(names)}; a text with a separator in it needs quotes"
                )
            fields = {name: unify_line_ends(cell).strip() for name, cell in zip(names, row.cells, strict=False)}
            text, identifier = fields.pop(text_name, ""), fields.pop(id_name, "") if id_name else default_id
            add_text(identifier, text, {name: value for name, value in fields.items() if value}, row.place, findings)


def _names(cells: Sequence[str]) -> list[str]:
    """A distinct name for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
