"""Names a table's columns, so that each row can be a dict and no column is lost."""

from collections.abc import Iterable, Sequence
from itertools import groupby


def to_records(rows: list[list[str]], header: range) -> list[dict[str, str]]:
    """The rows outside `header`, keyed by those in it."""
    names = column_names(rows[header.start : header.stop])
    body = rows[: header.start] + rows[header.stop :]
    return [dict(zip(names, row, strict=True)) for row in body]


def column_names(header: Sequence[Sequence[str]]) -> list[str]:
    """Distinct names: "Price / Net" from two rows, "column 3" for none, "Price (2)" if repeated."""
    written = [
        _joined(cells) or f"column {number}"
        for number, cells in enumerate(zip(*header, strict=True), start=1)
    ]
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
