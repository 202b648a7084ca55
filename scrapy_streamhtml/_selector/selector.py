"""Selector and SelectorList, which stand in for Scrapy's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, cast, overload

import parsel
import scrapy.selector
from scrapy.http import HtmlResponse, TextResponse
from w3lib.html import HTML5_WHITESPACE

from scrapy_streamhtml._compat.responses import FOLLOWED_TAGS, cache_selector, url_to_follow
from scrapy_streamhtml._compat.selectors import NO_ROOT, NO_ROOT_IN_PARSEL
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.source import BLANK_URL
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import DEFAULT_NAMESPACES
from scrapy_streamhtml._selector import fast
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.base import BaseSelector, ListMethods, Place

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from scrapy.selector.unified import SelectorType

    class _ListMethods(ListMethods, Sequence["Selector"]):
        """Comes first, so that a type checker takes the items for our selectors."""

else:
    _ListMethods = ListMethods

#: What parsel takes as its second argument.
_TYPES = ("html", "json", "text", "xml")


class SelectorList(_ListMethods, scrapy.selector.SelectorList):
    """A list of selectors, with the methods of parsel's."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, pos: SupportsIndex) -> Selector: ...
        @overload
        def __getitem__(self, pos: slice) -> SelectorList: ...
        def __getitem__(self, pos: SupportsIndex | slice) -> Selector | SelectorList: ...

        def __iter__(self) -> Iterator[Selector]: ...

        def __add__(self, other: list[Selector] | SelectorList, /) -> list[Selector]: ...  # type: ignore[override]

        def __reversed__(self) -> Iterator[Selector]: ...

        def pop(self, index: SupportsIndex = -1, /) -> Selector: ...

        def css(self, query: str) -> SelectorList: ...

        def xpath(
            self, xpath: str, namespaces: Mapping[str, str] | None = None, **kwargs: Any
        ) -> SelectorList: ...


class Selector(BaseSelector, scrapy.Selector):
    """Scrapy's Selector, with HTML parsed and queried by the engine.

    It takes Scrapy's arguments, and `tree` to name the shape of the tree. A str in place of the
    response is parsel's `text`, whose type is then detected as parsel does. The page is parsed by
    the first query.

    Reading `root` hands the document over to lxml, where all later queries on it then run.
    """

    __slots__ = ("_document",)
    selectorlist_cls = SelectorList

    #: For the `text` argument, the body of the response that Scrapy makes, until someone asks.
    _response: Any = vars(scrapy.Selector).get("response")

    def __init__(
        self,
        response: TextResponse | str | None = None,
        text: str | None = None,
        type: SelectorType | None = None,
        root: Any = NO_ROOT,
        *,
        tree: str | None = None,
        **kwargs: Any,
    ) -> None:
        self._document = self._response = None
        if isinstance(response, bytes):
            raise TypeError("text argument should be of type str; pass bytes as body=")
        if isinstance(response, str) and (text is None or (type is None and text in _TYPES)):
            response, text, type = None, response, cast("SelectorType", text or type)
            root = NO_ROOT_IN_PARSEL if root is NO_ROOT else root
        is_parsels_call = root is NO_ROOT_IN_PARSEL and response is None
        has_no_root = root is NO_ROOT or root is NO_ROOT_IN_PARSEL
        given = Arguments(response, text, type, tree, kwargs, is_parsels_call)
        if has_no_root and (found := find_page(given)):
            source, page = found
            self._response = source.utf8 if page is None and source.url else page
            root = Place(Document.open(source, page, kwargs.get("base_url")), ROOT)
        if isinstance(root, Place):
            self._stand_for(root, kwargs)
        elif is_parsels_call:
            parsel.Selector.__init__(self, text, type, **kwargs)
        else:
            super().__init__(response, text, type, root, **kwargs)  # type: ignore[arg-type]

    if TYPE_CHECKING:

        def css(self, query: str) -> SelectorList: ...  # type: ignore[override]

        def xpath(  # type: ignore[override]
            self, query: str, namespaces: Mapping[str, str] | None = None, **kwargs: Any
        ) -> SelectorList: ...

    @property
    def response(self) -> TextResponse | None:
        """The response that this selector was made from. The results of a query have none."""
        response = getattr(self, "_response", None)
        if isinstance(response, bytes):
            response = self._response = HtmlResponse(BLANK_URL, body=response, encoding="utf-8")
        return response

    @response.setter
    def response(self, response: TextResponse | None) -> None:
        self._response = response

    def _note_new_root(self) -> None:
        """A response must then hold on to its selector, which it could not make again."""
        reference = self._document and self._document.root_selector
        if reference and reference() is self and self.response:
            cache_selector(self.response, self)


def is_root(selector: object) -> bool:
    """Whether it stands for a whole page of the engine's."""
    return (
        isinstance(selector, Selector)
        and selector._document is not None
        and selector._value == ROOT
    )


def urls_to_follow(selectors: parsel.SelectorList[Any]) -> Any:
    """The URLs that follow_all() takes from the selectors, or selectors if Scrapy has to tell."""
    links = []
    for each in selectors:
        backend = each._backend() if isinstance(each, BaseSelector) else None
        if backend is None:
            links.append(each.root if type(each.root) is str else each)
        elif backend.name(each._value) in FOLLOWED_TAGS:
            links.append(backend.attributes(each._value).get("href"))
    links = [link for link in links if link is not None]
    if all(type(link) is str for link in links):
        return [link.strip(HTML5_WHITESPACE) for link in links]
    return parsel.SelectorList(_as_selector(x) if type(x) is str else x for x in links)


def link_to_follow(link: Any) -> Any:
    """Scrapy's follow() reads a selector's `root`, so a node is replaced with its href."""
    backend = link._backend() if isinstance(link, BaseSelector) else None
    if backend is None:
        return link
    href = url_to_follow(backend.name(link._value), link.attrib.get("href"), link)
    return _as_selector(href)


def _as_selector(text: str) -> Any:
    return fast.new_selector(Selector, None, text, DEFAULT_NAMESPACES, None)
