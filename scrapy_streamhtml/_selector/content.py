"""The methods with which a selector reads content, whichever library holds its tree."""

from functools import partial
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

    def inner_text(self, *, include_hidden: bool = False) -> str:
        """Return the text as a browser lays it out, with its default styles and no scripts.

        Blocks are separated, white space is collapsed, and scripts are left out. Hidden elements
        other than the selected one are left out too, unless `include_hidden` is set.
        """
        read = partial(engine.inner_text_of, include_hidden=include_hidden)
        return str(self._read(Reading("inner_text", read)))

    def markdown(
        self, *, include_hidden: bool = False, links: bool = True, images: bool = True
    ) -> str:
        """Return the element as CommonMark, with GitHub's tables and strikethrough.

        Links and images are made absolute by the response's URL and the page's `<base>`.
        `links=False` keeps only a link's text, and `images=False` leaves images out.
        """
        read = partial(
            engine.markdown_of, include_hidden=include_hidden, links=links, images=images
        )
        return str(self._read(Reading("markdown", read)))

    def table(self, *, include_hidden: bool = False) -> list[list[str]]:
        """Return a table's rows, all of one length, with each cell's inner text in every slot.

        Hidden rows and cells are kept, and `include_hidden` keeps what is hidden inside a cell.
        On another element it reads the first table inside, or raises `ValueError` for lack of one.
        """
        read = partial(engine.table_of, include_hidden=include_hidden)
        return list(self._read(Reading("table", read)))

    def records(self, *, include_hidden: bool = False) -> list[dict[str, str]]:
        """Return the rows of `table()` other than the header, as dicts keyed by the header.

        Each column gets a key of its own, even if its header is empty or repeated.
        """
        read = partial(engine.records_of, include_hidden=include_hidden)
        return list(self._read(Reading("records", read)))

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
