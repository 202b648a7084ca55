"""The methods with which a selector reads content, whichever library holds its tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from scrapy_streamhtml._engine import inner_text_of, markdown_of, records_of, table_of
from scrapy_streamhtml._selector import lxml_content
from scrapy_streamhtml._selector.structured import structured_data_in

if TYPE_CHECKING:
    from scrapy_streamhtml._engine import Arena

T = TypeVar("T")
#: Takes a tree, a node of it and a budget.
Read = Callable[["Arena", int, float], T]


class ContentMethods:
    """A base of our selectors. As it stands, it reads lxml's tree."""

    __slots__ = ()
    root: Any

    def inner_text(self) -> str:
        """Return the text as a browser lays it out, with its default styles and no scripts.

        Blocks are separated, white space is collapsed, and scripts and hidden elements are left
        out. The selected element itself is read even if it is hidden.
        """
        return self._read_content("inner_text", inner_text_of)

    def markdown(self) -> str:
        """Return the element as CommonMark, with GitHub's tables and strikethrough.

        Links and images are made absolute by the response's URL and the page's `<base>`.
        """
        return self._read_content("markdown", markdown_of)

    def table(self) -> list[list[str]]:
        """Return a table's rows, all of one length, with each cell's inner text in every slot.

        On another element it reads the first table inside, or raises `ValueError` for lack of one.
        """
        return self._read_content("table", table_of)

    def records(self) -> list[dict[str, str]]:
        """Return the rows of `table()` other than the header, as dicts keyed by the header.

        Each column gets a key of its own, even if its header is empty or repeated.
        """
        return self._read_content("records", records_of)

    def structured_data(self) -> dict[str, list[Any]]:
        """Return what is at or below the element, under "json-ld", "microdata" and "opengraph".

        Each list has the shape that extruct gives it. A JSON-LD block that cannot be read is left
        out, with a warning in the log.
        """
        return structured_data_in(self)

    def _read_content(self, method: str, read: Read[T]) -> T:
        return read(*lxml_content.copy_of(self.root, method))
