"""The behaviour that StreamHtmlResponse shares with other plugins' responses on the engine."""

from __future__ import annotations

import weakref
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import parsel
from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml._call_sites import CallSite, find_call_site, is_called_by_stock_selector
from scrapy_streamhtml._compat import parts, responses
from scrapy_streamhtml._compat.links.urls import join
from scrapy_streamhtml._compat.opening import find_base_url
from scrapy_streamhtml._compat.selectors import IS_BEFORE_1_12
from scrapy_streamhtml._compat.text import STOCK_TEXTS
from scrapy_streamhtml._engine import DEFAULT_NAMESPACES, element_name
from scrapy_streamhtml._extraction import extract_from_response
from scrapy_streamhtml._selector import Selector, crawls, fast, lxml_content
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._selector.structured import structured_data_in
from scrapy_streamhtml._selector.verified_page import open_page
from scrapy_streamhtml._streaming.buffered import chunks_of, rows_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Iterable

    import scrapy
    from scrapy import Request

    from scrapy_streamhtml._selector.page import Page
    from streamhtml import Limits, Query

Self = TypeVar("Self", bound="EngineResponse")

#: The options that a response shows as attributes, and takes as keywords.
OPTION_NAMES = ("tree", "limits", "scripting")
_MAY_BE_XML = (
    "The page starts like XML or JSON and is no HtmlResponse, so parsel chose how to read it. "
    'To read it as HTML on the engine, use scrapy_streamhtml.Selector(response, type="html").'
)


class EngineResponse(TextResponse):
    """A TextResponse whose selectors run on the engine.

    It is mixed into other plugins' classes. So it has no slots, which could conflict with theirs,
    and its attributes have a prefix.
    """

    _streamhtml_options: PageOptions = DEFAULT_OPTIONS
    _streamhtml_base_url: str | None = None
    _streamhtml_text: str | None = None
    _streamhtml_kept_source: Source | None = None
    # A selector refers to its response, so the response may only refer to it weakly. What the
    # selector must remember is in the page. Thus no cycle keeps a document in memory.
    _streamhtml_page: Page | None = None
    _streamhtml_selector: weakref.ref[Selector] | None = None

    @classmethod
    def _adopt(cls: type[Self], response: TextResponse, options: PageOptions) -> Self:
        """The same response as this class, not yet parsed by the engine."""
        adopted = responses.recast(response, cls)
        forget_engine(adopted)
        adopted._streamhtml_options = options
        if (selector := responses.cached_selector(adopted)) is not None:
            # An earlier middleware made it, and may have edited its tree.
            if options.tree == "lxml":
                selector.response = adopted
            else:
                responses.cache_selector(adopted, None)
        return adopted

    @property
    def tree(self) -> str:
        """The shape of the tree that selectors see: "lxml" or "html5"."""
        return self._streamhtml_options.tree

    @property
    def limits(self) -> Limits:
        """The limits on the parse and on each query."""
        return self._streamhtml_options.limits

    @property
    def scripting(self) -> bool:
        """Whether the content of `<noscript>` is raw text in the html5 tree."""
        return self._streamhtml_options.scripting

    @property
    def text(self) -> str:
        """The body as a str."""
        text = super().text
        if self._streamhtml_options.usage is not None:
            self._streamhtml_text = text
            crawls.note_text_read(self)
            if is_called_by_stock_selector():
                self._streamhtml_options.note_lxml_parse()
        return text

    def _streamhtml_source(self) -> Source:
        if self._streamhtml_kept_source is None:
            self._streamhtml_kept_source = Source.of_response(self, self._streamhtml_options)
        return self._streamhtml_kept_source

    @property
    def selector(self) -> scrapy.Selector:
        """The selector of the whole page, which css() and xpath() use."""
        if not parts.RESPONSE_SELECTOR.works and self._streamhtml_options.tree == "lxml":
            return super().selector
        selector: Any = responses.cached_selector(self)
        if selector is None and self._streamhtml_selector is not None:
            selector = self._streamhtml_selector()
        if selector is None:
            selector = self._streamhtml_new_selector()
        return selector  # type: ignore[no-any-return]

    def _streamhtml_new_selector(self) -> Selector:
        page = self._streamhtml_page
        if page is None:
            if not (parts.SELECTOR.works and self._streamhtml_is_html()):
                selector = Selector(self)
                responses.cache_selector(self, selector)
                self._streamhtml_note_stock_parse(selector)
                return selector
            page = self._streamhtml_page = open_page(self._streamhtml_source(), self)
        root: Selector = fast.new_selector(Selector, page, fast.ROOT, page.namespaces, None)
        root._response = self
        self._streamhtml_selector = weakref.ref(root)
        return root

    def _streamhtml_is_html(self) -> bool:
        """Whether Scrapy's selector would read this response as HTML."""
        if isinstance(self, HtmlResponse) and not IS_BEFORE_1_12:
            return True
        return find_page(Arguments(self, None, None, None, {})) is not None

    def _streamhtml_note_stock_parse(self, selector: Selector) -> None:
        options = self._streamhtml_options
        if options.usage is not None and options.tree == "lxml" and selector.type != "json":
            options.count("lxml_handovers")
            options.usage.note_lxml_parse(CallSite(find_call_site().place, _MAY_BE_XML))

    def _streamhtml_keep_if_own(self, selector: Selector) -> None:
        """Holds on to a selector with a new root, which could not be made again from the page."""
        if self._streamhtml_selector is not None and self._streamhtml_selector() is selector:
            responses.cache_selector(self, selector)

    def extract(self, query: Query) -> dict[str, Any]:
        """The query's fields, from the page as it was downloaded.

        The page's tree is used if it has been built and not edited. Otherwise none is built, if
        the query can do without.
        """
        return extract_from_response(query, self)

    def structured_data(self) -> dict[str, list[Any]]:
        """The page's "json-ld", "microdata" and "opengraph", in the shapes that extruct gives.

        It reads the tree that selectors see, so what has been dropped is left out.
        """
        selector = self.selector
        if not isinstance(selector, Selector):  # An earlier middleware made it.
            lxml_content.remember_page(selector.root, self.url, self._streamhtml_options.limits)
        return structured_data_in(selector)

    def aiter_rows(self, query: Query, name: str) -> AsyncIterator[Any]:
        """Yields the items of the query's rows() or every() field `name`, for `async for`.

        If the request has meta `streamhtml_stream`, each comes as soon as it has been downloaded.
        """
        return rows_of(self, query, name, self._streamhtml_options)

    def aiter_chunks(self) -> AsyncIterator[bytes]:
        """Yields the decompressed body in pieces, for `async for`.

        If the request has meta `streamhtml_stream`, each comes as soon as it has been downloaded.
        """
        return chunks_of(self.body)

    def __copy__(self: Self) -> Self:
        """Shares the document and its edits, as a shallow copy of Scrapy's response does."""
        copied = responses.recast(self, type(self))
        copied._streamhtml_selector = None
        return copied

    def urljoin(self, url: str) -> str:
        """Makes a URL absolute, using the page's `<base>` if it has one."""
        if parts.BASE_URL.works or self._streamhtml_options.tree == "html5":
            return join(base_url_of(self), url)
        return super().urljoin(url)

    def follow(self, url: Any, *args: Any, **kwargs: Any) -> Request:
        """A request for a URL, a Link or a selector, with the arguments of Scrapy's follow()."""
        return super().follow(_without_lxml(url), *args, **kwargs)

    def follow_all(
        self,
        urls: Any = None,
        *args: Any,
        css: str | None = None,
        xpath: str | None = None,
        **kwargs: Any,
    ) -> Iterable[Request]:
        """A request for each link, with the arguments of Scrapy's follow_all()."""
        if parts.FOLLOW.works:
            if urls is None and css and xpath is None:
                urls, css = self.css(css), None
            elif urls is None and xpath and css is None:
                urls, xpath = self.xpath(xpath), None
            if isinstance(urls, parsel.SelectorList):
                selectors, urls = urls, parsel.SelectorList()
                for selector in selectors:
                    with suppress(ValueError):
                        urls.append(_without_lxml(selector))
        return super().follow_all(urls, *args, css=css, xpath=xpath, **kwargs)  # type: ignore[misc]


STOCK_TEXTS.append(vars(EngineResponse)["text"])


def base_url_of(response: TextResponse) -> str:
    """Scrapy's `get_base_url(response)`, or a browser's on the html5 tree. Ours remember it."""
    if not isinstance(response, EngineResponse):
        return find_base_url(response)
    if response._streamhtml_base_url is None:
        is_html5 = response._streamhtml_options.tree == "html5"
        in_tree = response._streamhtml_source().base_url() if is_html5 else None
        response._streamhtml_base_url = in_tree or find_base_url(response)
    return response._streamhtml_base_url


def inherit_options(response: EngineResponse, origin: EngineResponse, **changes: Any) -> None:
    """For a response that replace() made: it stays in the crawl of the one that it came from."""
    response._streamhtml_options = replace(origin._streamhtml_options, **changes)


def forget_engine(response: TextResponse) -> None:
    """Removes the attributes that an EngineResponse adds."""
    attributes = getattr(response, "__dict__", {})
    for name in [name for name in attributes if name.startswith("_streamhtml_")]:
        del attributes[name]


def _without_lxml(link: Any) -> Any:
    """Scrapy reads a link's `root`, so an element of ours is replaced with its href."""
    is_ours = parts.FOLLOW.works and parts.SELECTOR.works and isinstance(link, Selector)
    page = link._native_page() if is_ours else None
    if page is None:
        return link
    name = element_name(page.arena, page.index_of(link._value))
    href = responses.url_to_follow(name, link.attrib.get("href"), link)
    return fast.new_selector(Selector, None, href, DEFAULT_NAMESPACES, None)
