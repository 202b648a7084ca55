"""The methods with which a selector reads content, whichever library holds its tree."""

from typing import Any

from scrapy_streamhtml import _engine as engine
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._document.backend import Reading
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.lxml import content
from scrapy_streamhtml._document.state import ROOT


class ContentMethods:
    """A base of our selectors. By itself, it reads lxml's tree."""

    __slots__ = ()
    root: Any

    def inner_text(self) -> str:
        """Return the text as a browser lays it out, with its default styles and no scripts.

        Blocks are separated, white space is collapsed, and scripts and hidden elements are left
        out. The selected element itself is read even if it is hidden.
        """
        return str(self._read(Reading("inner_text", engine.inner_text_of)))

    def markdown(self) -> str:
        """Return the element as CommonMark, with GitHub's tables and strikethrough.

        Links and images are made absolute by the response's URL and the page's `<base>`.
        """
        return str(self._read(Reading("markdown", engine.markdown_of)))

    def table(self) -> list[list[str]]:
        """Return a table's rows, all of one length, with each cell's inner text in every slot.

        On another element it reads the first table inside, or raises `ValueError` for lack of one.
        """
        return list(self._read(Reading("table", engine.table_of)))

    def records(self) -> list[dict[str, str]]:
        """Return the rows of `table()` other than the header, as dicts keyed by the header.

        Each column gets a key of its own, even if its header is empty or repeated.
        """
        return list(self._read(Reading("records", engine.records_of)))

    def structured_data(self) -> dict[str, list[Any]]:
        """Return what is at or below the element, under "json-ld", "microdata" and "opengraph".

        Each list has the shape that extruct gives it. A JSON-LD block that cannot be read is left
        out, with a warning in the log.
        """
        return _logged(self._read(_STRUCTURED_DATA), self._options())

    def _read(self, reading: Reading) -> Any:
        return content.read(self.root, reading)

    def _options(self) -> PageOptions:
        return DEFAULT_OPTIONS


def structured_data_in(document: Document) -> dict[str, list[Any]]:
    return _logged(document.backend_of(ROOT).read(ROOT, _STRUCTURED_DATA), document.source.options)


def _data_and_problems(arena: engine.Arena, node: int, budget: float) -> tuple[Any, ...]:
    """Logs nothing, since STREAMHTML_VERIFY reads a page twice."""
    problems: list[str] = []
    data = engine.structured_data_of(arena, node, budget, lambda url, found: problems.extend(found))
    return data, arena.url, problems


def _logged(found: tuple[Any, ...], options: PageOptions) -> dict[str, list[Any]]:
    data, url, problems = found
    if problems:
        engine.log_problems(url, problems)
        options.count("json_ld_skipped", len(problems))
    return dict(data)


_STRUCTURED_DATA = Reading("structured_data", _data_and_problems, looks_outside=True)
