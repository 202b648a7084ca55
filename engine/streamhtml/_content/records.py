"""Finds the records in a table's rows, and names its columns so that none of them is lost.

Rows are told apart by their *shape*, which has a character for each slot up to the last cell: "H"
where a <th> starts and "D" where a <td> does, in lower case if the cell is blank, "-" where the
cell to the left goes on, and "." where there is none.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

_BLANK = re.compile(r"[hd.-]*").fullmatch
_ONE_CELL = re.compile(r"[HD]-*").fullmatch
_ONE_TEXT = re.compile(r"[HD](?:-*|[hd][hd-]*)").fullmatch
_INDENTED_TEXT = re.compile(r"d[d-]*D[d-]*").fullmatch
#: Only <th>, apart from a blank corner before them.
_HEADER = re.compile(r"[d.-]*[Hh][Hh.-]*").fullmatch
_PROPERTIES = re.compile(r"(?:[Hh]-*[Dd]-*)+").fullmatch
#: The shapes of all the rows, with spaces between them.
_ONE_COLUMN_WITH_TITLE = re.compile(r"(?:D-*|H-+) H(?: D)+").fullmatch
#: More such rows than this are data with blank cells.
_MOST_TITLES = 3


class _Row(NamedTuple):
    texts: list[str]
    shape: str
    is_in_head: bool

    def cells(self) -> list[str]:
        return [text for text, slot in zip(self.texts, self.shape, strict=False) if slot != "-"]


def to_records(texts: list[list[str]], shapes: list[tuple[str, bool]]) -> list[dict[str, str]]:
    every_row = [_Row(row, *shape) for row, shape in zip(texts, shapes, strict=True)]
    filled = [row for row in every_row if not _BLANK(row.shape)]
    rows = filled[_count_titles(filled) :]
    if not rows:
        return []
    if _holds_properties(rows):
        return [_properties(rows)]
    header = _find_header(rows, every_row)
    # A title or a blank row may span more columns than there are.
    widths = [len(row.shape) for row in rows if not _ONE_CELL(row.shape)]
    width = max(widths or [len(row.shape) for row in rows])
    names = column_names([row.texts for row in rows[header.start : header.stop]], width)
    # A long table may repeat its header, between its pages or at its foot.
    repeats = {(*row.texts,) for row in rows[header.start : header.stop]}
    body = [
        row
        for row in rows[: header.start] + rows[header.stop :]
        if not (_HEADER(row.shape) and (*row.texts,) in repeats)
    ]
    return [dict(zip(names, row.texts, strict=False)) for row in body]


def _count_titles(rows: list[_Row]) -> int:
    """Titles are leading rows with one text each, above a row of several."""
    candidates = list(
        takewhile(lambda row: _ONE_TEXT(row.shape) or _INDENTED_TEXT(row.shape), rows)
    )
    rest = rows[len(candidates) :]
    if not rest:
        return int(_ONE_COLUMN_WITH_TITLE(" ".join(row.shape for row in rows)) is not None)
    if len(candidates) > _MOST_TITLES:
        return 0
    return len(list(takewhile(lambda row: _is_title(row, rest), candidates)))


def _is_title(row: _Row, rest: list[_Row]) -> bool:
    below = rest[0]
    if _INDENTED_TEXT(row.shape):  # Above <td>, it may be the only name in a header.
        return not row.is_in_head and bool(_HEADER(below.shape) or below.is_in_head)
    is_no_header = (row.shape[0] == "D" and not row.is_in_head) or bool(
        _HEADER(below.shape) or below.is_in_head
    )
    if _ONE_CELL(row.shape):
        return is_no_header or len(rest) > 1 or bool(_PROPERTIES(below.shape))
    # Beside blank cells, as a spreadsheet writes it. It may be the first column's name instead.
    has_other_name = below.shape[0] in "HD" and below.texts[0] != row.texts[0]
    return has_other_name and (is_no_header or (len(rest) > 1 and len(row.cells()) > 2))


def _holds_properties(rows: list[_Row]) -> bool:
    first, last = rows[0], rows[-1]
    if first.shape[0] != "H" or _ONE_CELL(first.shape) or first.is_in_head != last.is_in_head:
        return False
    return all(_PROPERTIES(row.shape) or _ONE_CELL(row.shape) for row in rows)


def _properties(rows: list[_Row]) -> dict[str, str]:
    """A <th> across the table heads a section, and is a key only for a <td> across the table."""
    keys, values, heading = [], [], ""
    for row in rows:
        cells = row.cells()
        if len(cells) > 1:
            keys += cells[::2]
            values += cells[1::2]
        elif row.shape[0] == "D":
            keys.append(heading)
            values += cells
        heading = cells[0] if len(cells) == 1 and row.shape[0] == "H" else ""
    return dict(zip(column_names([keys], len(keys)), values, strict=True))


def _find_header(rows: list[_Row], every_row: list[_Row]) -> range:
    """The <thead>, or the leading rows of <th>, or the first row. It is empty if it is blank."""
    start = end = next((number for number, row in enumerate(rows) if row.is_in_head), 0)
    while end < len(rows) and rows[end].is_in_head:
        end += 1
    # A <thead> that was left open holds the data too.
    if 0 < end - start < len(rows) or (end > start and all(_HEADER(row.shape) for row in rows)):
        return range(start, end)
    end = 0
    # A heading across the table, below the columns' names, starts a section of the body.
    while end < len(rows) and _HEADER(rows[end].shape):
        if end and _ONE_CELL(rows[end].shape) and not _ONE_CELL(rows[end - 1].shape):
            break
        end += 1
    if end:
        return range(end if end < len(rows) else 1)
    above = takewhile(lambda row: row is not rows[0], every_row)
    return range(0 if any(row.shape == "h" * len(rows[0].shape) for row in above) else 1)


def column_names(header: Sequence[Sequence[str]], width: int) -> list[str]:
    """Distinct names: "Price / Net" from two rows, "column 3" for none, "Price (2)" if repeated."""
    written = [_joined(row[x] for row in header) or f"column {x + 1}" for x in range(width)]
    reserved = set(written)
    last_number: dict[str, int] = {}
    names = []
    for name in written:
        if name not in last_number:
            last_number[name] = 1
            names.append(name)
            continue
        number = last_number[name] + 1
        while f"{name} ({number})" in reserved:
            number += 1
        last_number[name] = number
        names.append(f"{name} ({number})")
    return names


def _joined(cells: Iterable[str]) -> str:
    """A cell that spans several rows is named once."""
    texts = (" ".join(text.split()) for text, _ in groupby(cells))
    return " / ".join(filter(None, texts))
