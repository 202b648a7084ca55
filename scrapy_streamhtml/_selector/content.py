"""The methods with which a selector reads content, whichever library holds its tree."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scrapy_streamhtml import _engine as engine
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._document.backend import Reading
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.lxml import content
from scrapy_streamhtml._document.state import ROOT
from streamhtml import Article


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
        """Return the "json-ld", "microdata", "opengraph" and "twitter" at or below the element.

        The first three have the shapes that extruct gives them. A JSON-LD block that cannot be read
        is left out, with a warning in the log.
        """
        return dict(_logged(self._read(_STRUCTURED_DATA), self._options()))

    def schema_objects(self, *types: str) -> list[dict[str, Any]]:
        """Return each object of one of those schema.org types, or of any if none is named.

        JSON-LD comes first, then microdata in the same shape. References by `@id` are filled in.
        """
        return list(_logged(self._read(_schema_objects(types)), self._options()))

    def script_data(self, name: str) -> Any:
        """Return the JSON of the `<script>` with this id, or the first literal of this name.

        It runs no code. It returns `None` if there is neither, and raises `ValueError` if the name
        is assigned only things that are not literals.
        """
        return self._read(_script_data(name))

    def article(self, *, links: bool = True, images: bool = True) -> Article:
        """Estimate the main content at and below the element, and the whole page's metadata.

        `links` and `images` apply to the Markdown, as they do in `markdown()`.
        """
        article: Article = self._read(_article_reading(links, images))
        return article

    def _read(self, reading: Reading) -> Any:
        return content.read(self.root, reading)

    def _options(self) -> PageOptions:
        return DEFAULT_OPTIONS


def structured_data_in(document: Document) -> dict[str, list[Any]]:
    return dict(_logged(_read_page(document, _STRUCTURED_DATA), document.source.options))


def schema_objects_in(document: Document, types: tuple[str, ...]) -> list[dict[str, Any]]:
    return list(_logged(_read_page(document, _schema_objects(types)), document.source.options))


def script_data_in(document: Document, name: str) -> Any:
    return _read_page(document, _script_data(name))


def article_in(document: Document, links: bool, images: bool) -> Article:
    article: Article = _read_page(document, _article_reading(links, images))
    return article


def _read_page(document: Document, reading: Reading) -> Any:
    return document.backend_of(ROOT).read(ROOT, reading)


def _schema_objects(types: tuple[str, ...]) -> Reading:
    read = partial(_with_problems, partial(engine.schema_objects_of, types=types))
    return Reading("schema_objects", read, looks_outside=True)


def _script_data(name: str) -> Reading:
    return Reading("script_data", partial(engine.script_data_of, name=name), looks_outside=True)


def _article_reading(links: bool, images: bool) -> Reading:
    read = partial(engine.article_of, links=links, images=images)
    return Reading("article", read, reads_page=True)


def _with_problems(
    read: Callable[..., Any], arena: engine.Arena, node: int, budget: float
) -> tuple[Any, ...]:
    """Logs nothing, since STREAMHTML_VERIFY reads a page twice."""
    problems: list[str] = []
    data = read(arena, node, budget, lambda url, found: problems.extend(found))
    return data, arena.url, problems


def _logged(found: tuple[Any, ...], options: PageOptions) -> Any:
    data, url, problems = found
    if problems:
        engine.log_problems(url, problems)
        options.count("json_ld_skipped", len(problems))
    return data


_STRUCTURED_DATA = Reading(
    "structured_data", partial(_with_problems, engine.structured_data_of), looks_outside=True
)
