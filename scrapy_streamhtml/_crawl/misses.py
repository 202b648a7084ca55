"""The selectors that have never matched in a crawl, which is how a changed site shows."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from scrapy.statscollectors import StatsCollector

from scrapy_streamhtml._crawl.call_sites import find_place
from scrapy_streamhtml._crawl.ledger import Ledger
from scrapy_streamhtml._engine import Found, is_miss
from streamhtml import Field

#: Takes a selector and whether it is CSS. Names the other tree, if only that one has a match.
OtherTree = Callable[[str, bool], str | None]

_STAT = "streamhtml/selectors_never_matched"
_SHOWN = 10
_SHOWN_CHARACTERS = 200
#: A line that builds its selectors with an f-string must not crowd out the others.
_MOST, _MOST_FOR_A_LINE = 1000, 100
#: The other tree is tried on these pages of a selector. The first is for a crawl's first ones only.
_CHECKED_PAGES = (1, 4, 16, 64, 256)
_CHECKED_AT_ONCE = 50


@dataclass
class _Miss:
    place: str
    field: str | None
    pages: int = 0
    other_tree: str | None = None


class Misses(Ledger):
    def __init__(self, stats: StatsCollector) -> None:
        self._stats = stats
        self._by_place: Counter[str] = Counter()
        self._ever = 0
        self._is_incomplete = False

    def note_miss(
        self, selector: str, is_css: bool, other_tree: OtherTree | None, field: str | None = None
    ) -> None:
        """Call it once for each page."""
        miss = self.unmatched.get(selector) or self._add(selector, field)
        if miss is None:
            return
        miss.pages += 1
        is_due = miss.pages in _CHECKED_PAGES[self._ever > _CHECKED_AT_ONCE :]
        if is_due and other_tree and not miss.other_tree:
            miss.other_tree = other_tree(selector, is_css)

    def note_fields(
        self,
        fields: Mapping[str, Field],
        rows: list[Found],
        missed_here: set[str],
        other_tree: OtherTree | None = None,
        prefix: str = "",
    ) -> None:
        """`rows` has what those fields found in each row, or in the page as the only one."""
        for index, (name, field) in enumerate(fields.items()):
            selector: str = field.selector
            if not self.has_matched(selector):
                if not all(is_miss(selector, row[index]) for row in rows):
                    self.note_match(selector)
                elif selector not in missed_here:
                    missed_here.add(selector)
                    self.note_miss(selector, field.css is not None, other_tree, prefix + name)
            if field.fields and (inner := [*chain.from_iterable(row[index] for row in rows)]):
                path = f"{prefix}{name}."
                self.note_fields(dict(field.fields), inner, missed_here, other_tree, path)

    def forget(self, selector: str) -> None:
        if miss := self.unmatched.pop(selector, None):
            self._by_place[miss.place] -= 1
            self._stats.set_value(_STAT, len(self.unmatched))

    def _add(self, selector: str, field: str | None) -> _Miss | None:
        if (
            len(self.unmatched) >= _MOST
            or self._by_place[place := find_place()] >= _MOST_FOR_A_LINE
        ):
            self._is_incomplete = True
            return None
        self._ever += 1
        self._by_place[place] += 1
        miss = self.unmatched[selector] = _Miss(place, field)
        self._stats.set_value(_STAT, len(self.unmatched))
        return miss

    def report(self) -> Iterator[str]:
        misses = sorted(self.unmatched.items(), key=lambda pair: -pair[1].pages)
        for selector, miss in misses[:_SHOWN]:
            shown = (
                selector
                if len(selector) <= _SHOWN_CHARACTERS
                else f"{selector[:_SHOWN_CHARACTERS]}..."
            )
            field = f" (field {miss.field})" if miss.field else ""
            pages = f"{miss.pages} page{'s' * (miss.pages != 1)}"
            hint = f" It would have matched in the {miss.other_tree} tree." * bool(miss.other_tree)
            yield f"{shown!r}{field} at {miss.place} never matched, on {pages}.{hint}"
        if more := misses[_SHOWN:]:
            yield f"{'Over ' * self._is_incomplete}{len(more)} more selectors never matched."
