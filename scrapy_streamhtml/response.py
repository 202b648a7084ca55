"""The response class that the middleware swaps in."""

from __future__ import annotations

import weakref
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import parsel
from scrapy.http import HtmlResponse, Response

from scrapy_streamhtml._engine import DEFAULT_LIMITS, DEFAULT_NAMESPACES, element_name
from scrapy_streamhtml._extraction import extract_from_response
from scrapy_streamhtml._hints import watched_text
from scrapy_streamhtml._links.urls import join
from scrapy_streamhtml._opening import base_url_of
from scrapy_streamhtml._selector import Selector, fast
from scrapy_streamhtml._selector.options import PageOptions
from scrapy_streamhtml._selector.page import Page
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._selector.verified_page import open_page
from streamhtml import Limits, Query

if TYPE_CHECKING:
    from collections.abc import Iterable

    import scrapy
    from scrapy import Request


class StreamHtmlResponse(HtmlResponse):
    """An HtmlResponse whose selectors run on the engine. Nothing is parsed until the first query.

    `tree` names the shape of the tree and `limits` bounds the parse and each query. With
    `scripting`, the content of <noscript> is raw text in the html5 tree.
    """

    # A selector refers to its response, so the response may only refer to it weakly. What the
    # selector must remember is in the page. Thus no cycle keeps a document in memory.
    __slots__ = (
        "_page",
        "_source",
        "_streamhtml_base_url",
        "_streamhtml_options",
        "_weak_selector",
    )

    def __init__(
        self,
        *args: Any,
        tree: str = "lxml",
        limits: Limits | None = None,
        scripting: bool = False,
        **kwargs: Any,
    ) -> None:
        limits = DEFAULT_LIMITS if limits is None else limits
        self._streamhtml_options = PageOptions(tree, limits, scripting=scripting)
        self._streamhtml_base_url: str | None = None
        self._source: Source | None = None
        self._page: Page | None = None
        self._weak_selector: weakref.ref[Selector] | None = None
        super().__init__(*args, **kwargs)

    @classmethod
    def _adopt(cls, response: HtmlResponse, options: PageOptions) -> StreamHtmlResponse:
        """The same response as this class. replace() would have Scrapy detect its encoding."""
        fields = {name: getattr(response, name) for name in Response.attributes}
        headers = fields.pop("headers")
        adopted = cls(**fields, encoding=response._encoding)
        adopted.headers = headers  # which the constructor would copy and normalize again
        adopted._streamhtml_options = options
        adopted._cached_benc = response._cached_benc
        adopted._cached_ubody = response._cached_ubody
        return adopted

    if not TYPE_CHECKING:
        text = watched_text

    @property
    def tree(self) -> str:
        return self._streamhtml_options.tree

    @property
    def limits(self) -> Limits:
        return self._streamhtml_options.limits

    @property
    def scripting(self) -> bool:
        return self._streamhtml_options.scripting

    def _streamhtml_source(self) -> Source:
        if self._source is None:
            self._source = Source.of_response(self, self._streamhtml_options)
        return self._source

    @property
    def selector(self) -> scrapy.Selector:
        if self._cached_selector is not None:
            return self._cached_selector
        selector = self._weak_selector() if self._weak_selector else None
        if selector is None:
            page = self._page
            if page is None:
                page = self._page = open_page(self._streamhtml_source(), self)
            selector = fast.new_selector(page, page.arena.root_element, page.namespaces, None, self)
            self._weak_selector = weakref.ref(selector)
        return selector

    def _keep_selector(self, selector: scrapy.Selector) -> None:
        """Holds on, as Scrapy does, to a selector that could not be made again from the page."""
        selector.response = self
        self._cached_selector = selector

    def extract(self, query: Query) -> dict[str, Any]:
        """The query's fields, from the page as it was downloaded.

        The document is used if there is an unedited one. Otherwise none is built, if the query
        can do without.
        """
        return extract_from_response(query, self)

    def replace(self, *args: Any, cls: Any = None, **kwargs: Any) -> Any:
        if not issubclass(cls or type(self), StreamHtmlResponse):
            return super().replace(*args, cls=cls, **kwargs)
        kwargs = {"tree": self.tree, "limits": self.limits, "scripting": self.scripting, **kwargs}
        replaced = super().replace(*args, cls=cls, **kwargs)
        chosen = {name: getattr(replaced, name) for name in ("tree", "limits", "scripting")}
        replaced._streamhtml_options = replace(self._streamhtml_options, **chosen)
        return replaced

    def to_dict(self) -> dict[str, Any]:
        options = {"tree": self.tree, "limits": asdict(self.limits), "scripting": self.scripting}
        return {**super().to_dict(), **options}

    @classmethod
    def from_dict(cls, d: dict[str, Any]) -> Any:
        return super().from_dict({**d, "limits": Limits(**d.get("limits", {}))})

    def __copy__(self) -> StreamHtmlResponse:
        """Shares the document and its edits, as a shallow copy of Scrapy's response does."""
        copied = self._adopt(self, self._streamhtml_options)
        copied._source, copied._page = self._source, self._page
        copied._cached_selector = self._cached_selector
        getattr(copied, "__dict__", {}).update(getattr(self, "__dict__", {}))
        return copied

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves out the document and the crawler's stats."""
        slots = {"request": self.request, "certificate": self.certificate}
        state = (getattr(self, "__dict__", None), slots)
        return _restore, (type(self), self.to_dict()), state

    def urljoin(self, url: str) -> str:
        return join(base_url_of(self), url)

    def follow(self, url: Any, *args: Any, **kwargs: Any) -> Request:
        return super().follow(_without_lxml(url), *args, **kwargs)

    def follow_all(
        self,
        urls: Any = None,
        *args: Any,
        css: str | None = None,
        xpath: str | None = None,
        **kwargs: Any,
    ) -> Iterable[Request]:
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


def _restore(cls: type[StreamHtmlResponse], fields: dict[str, Any]) -> Any:
    """Twisted changes how methods are pickled, after which class methods cannot be loaded."""
    return cls.from_dict(fields)


def _without_lxml(link: Any) -> Any:
    """Scrapy reads a link's `root`, so an element of ours is replaced with its href."""
    page = link._native_page() if isinstance(link, Selector) else None
    if page is None:
        return link
    name = element_name(page.arena, link._value)
    if name not in ("a", "link"):
        raise ValueError(f"Only <a> and <link> elements are supported; got <{name or '!--'}>")
    href = link.attrib.get("href")
    if href is None:
        raise ValueError(f"<{name}> element has no href attribute: {link}")
    return fast.new_selector(None, href, DEFAULT_NAMESPACES, None, None)
