"""Puts blocks into their quotes and list items, with the blank lines between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from example_project.convert.plain_text import PlainText

#: Deeper quotes and lists are not indented further, or the output could grow quadratically.
_MAX_DEPTH = 9


@dataclass(eq=False)
class _List:
    #: The next item's, or None for bullets.
    number: int | None
    #: The bullet or what follows a number, once an item is written.
    symbol: str = ""
    item: "_Margin | None" = None


@dataclass(eq=False)
class _Margin:
    """A quote, or an item of the list `owner`."""

    indent: str = ""
    owner: _List | None = None
    number: int | None = None


class Layout:
    """A quote or an item is written with its first block, so an empty one leaves no trace."""

    def __init__(self, dialect: PlainText) -> None:
        self._dialect = dialect
        self._containers: list[_Margin | _List] = []
        #: Those of the last block, or None before the first.
        self._written: list[_Margin] | None = None
        self._output: list[str] = []

    @property
    def in_list(self) -> bool:
        return any(margin.owner for margin in self._margins())

    def open_quote(self) -> None:
        self._containers.append(_Margin(self._dialect.quote))

    def open_list(self, first_number: int | None) -> None:
        self._containers.append(_List(first_number))

    def open_item(self) -> None:
        """An item lasts until the next, since pages often put a sublist after its </li>."""
        if self._containers and isinstance(owner := self._containers[-1], _List):
            owner.item = _Margin(owner=owner, number=owner.number)
            if owner.number is not None:
                owner.number += 1

    def close_container(self) -> None:
        self._containers.pop()

    def start_block(self, first_line: str, *more_lines: str) -> None:
        margins, before = self._margins(), self._written or []
        pairs = zip(margins, before, strict=False)
        kept = [margin for margin, _ in takewhile(lambda pair: pair[0] is pair[1], pairs)]
        opened, closed = margins[len(kept) :], before[len(kept) :]
        if self._written is not None:
            self._output.append("\n")
            if not _follows_closely(kept, opened, closed):
                self._output.append(_indent(kept).rstrip() + "\n")
        self._output.append(_indent(kept))
        for margin in opened:
            self._output.append(self._marker(margin, closed[0].owner if closed else None))
            closed = []
        self._written = margins
        self._output.append(first_line)
        for line in more_lines:
            self.add_line(line)

    def add_line(self, line: str) -> None:
        indent = _indent(self._written or [])
        self._output.append(f"\n{indent}{line}" if line else f"\n{indent.rstrip()}")

    def extend_line(self, text: str) -> None:
        self._output.append(text)

    def finish(self) -> None:
        if self._written is not None:
            self._output.append("\n")
            self._written = None

    def take_output(self) -> str:
        output, self._output = self._output, []
        return "".join(output)

    def _margins(self) -> list[_Margin]:
        outermost = self._containers[:_MAX_DEPTH]
        margins = (each.item if isinstance(each, _List) else each for each in outermost)
        return [margin for margin in margins if margin]

    def _marker(self, margin: _Margin, list_before: _List | None) -> str:
        if margin.owner is None:
            return margin.indent
        if not margin.owner.symbol or list_before not in (None, margin.owner):
            symbols = self._dialect.bullets if margin.number is None else self._dialect.number_ends
            is_taken = list_before is not None and list_before.symbol == symbols[0]
            margin.owner.symbol = symbols[-1 if is_taken else 0]
        marker = f"{'' if margin.number is None else margin.number}{margin.owner.symbol} "
        margin.indent = " " * len(marker)
        return marker


def _indent(margins: Sequence[_Margin]) -> str:
    return "".join(margin.indent for margin in margins)


def _follows_closely(kept: list[_Margin], opened: list[_Margin], closed: list[_Margin]) -> bool:
    """Whether the block needs no blank line: it is a list's next item, or starts a sublist."""
    if not opened or not opened[0].owner:
        return False
    if closed:
        return closed[0].owner is opened[0].owner
    return bool(kept and kept[-1].owner) and opened[0].number in (None, 1)
