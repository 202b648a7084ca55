"""Selector and SelectorList. Whatever is not a node of an HTML page is left to parsel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import parsel
import scrapy.selector
from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._compat.selectors import NO_ROOT, NO_ROOT_IN_PARSEL
from scrapy_streamhtml._engine import (
    DEFAULT_NAMESPACES,
    Matched,
    Namespaces,
    css_to_xpath,
    leading_text,
    with_names_in_any_case,
)
from scrapy_streamhtml._links.finder import find_references
from scrapy_streamhtml._selector import fast, handover, html5_handover, lxml_css
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.content import ContentMethods, Read, T
from scrapy_streamhtml._selector.page import Page
from scrapy_streamhtml._selector.source import BLANK_URL
from scrapy_streamhtml._selector.verified_page import open_page

if TYPE_CHECKING:
    from scrapy.selector.unified import SelectorType

#: What parsel takes as its second argument.
_TYPES = ("html", "json", "text", "xml")


class _Node(NamedTuple):
    """The `root` argument with which a subclass's constructor is called for a result."""

    page: Page
    node: int


class SelectorList(scrapy.selector.SelectorList):
    """A list of selectors, with the methods of parsel's."""

    if not TYPE_CHECKING:
        __getitem__ = fast.list_item
        css = fast.list_css
        xpath = fast.list_xpath
        getall = extract = fast.list_getall
        re = fast.list_re
        get = extract_first = fast.list_get


class Selector(ContentMethods, selectors.SelectorHooks):
    """Scrapy's Selector, with HTML parsed and queried by the engine.

    It takes Scrapy's arguments, and `tree` to name the shape of the tree. A str in place of the
    response is parsel's `text`, whose type is then detected as parsel does. The page is parsed by
    the first query.

    Reading `root` hands the document over to lxml, where all later queries on it then run.
    """

    __slots__ = ("_namespaces", "_page", "_response", "_type", "_value")
    selectorlist_cls = SelectorList

    _page: Page | None
    #: A node of the page or, without a page, what parsel has as its `root`.
    _value: Any
    #: A tuple that is shared with other selectors, until someone asks for the dictionary.
    _namespaces: Namespaces | dict[str, str]
    #: None for a text or a number that a query gave, until someone asks.
    _type: str | None
    #: For the `text` argument, the body of the response that Scrapy makes, until someone asks.
    _response: TextResponse | bytes | None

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
        self._page = self._response = None
        if isinstance(response, bytes):
            raise TypeError("text argument should be of type str; pass bytes as body=")
        if isinstance(response, str) and (text is None or (type is None and text in _TYPES)):
            response, text, type = None, response, cast("SelectorType", text or type)
            root = NO_ROOT_IN_PARSEL if root is NO_ROOT else root
        is_parsels_call = root is NO_ROOT_IN_PARSEL and response is None
        if root is NO_ROOT or root is NO_ROOT_IN_PARSEL:
            root = self._open(Arguments(response, text, type, tree, kwargs, is_parsels_call), root)
        if isinstance(root, _Node) and not kwargs and fast.is_plain(self):
            fast.initialize(self, root.page, root.node)
        elif isinstance(root, _Node):
            kwargs = {name: value for name, value in kwargs.items() if name != "body"}
            parsel.Selector.__init__(self, root=root, type="html", **kwargs)
            if self._namespaces == dict(DEFAULT_NAMESPACES):
                self._namespaces = DEFAULT_NAMESPACES
        elif is_parsels_call:
            parsel.Selector.__init__(self, text, type, **kwargs)
        else:
            super().__init__(response, text, type, root, **kwargs)  # type: ignore[arg-type]

    def _open(self, given: Arguments, otherwise: object) -> object:
        """The root of the page in the arguments, if there is one for the engine."""
        found = find_page(given)
        if found is None:
            return otherwise
        source, response = found
        self._response = source.utf8 if response is None and source.url else response
        return _Node(open_page(source, response, given.keywords.get("base_url")), fast.ROOT)

    @property
    def response(self) -> TextResponse | None:
        """The response that this selector was made from. The results of a query have none."""
        if isinstance(self._response, bytes):
            self._response = HtmlResponse(BLANK_URL, body=self._response, encoding="utf-8")
        return self._response

    @response.setter
    def response(self, response: TextResponse | None) -> None:
        self._response = response

    @property
    def root(self) -> Any:
        """The lxml element, or the text or number that a query gave. See the class's note."""
        return self._value if self._page is None else self._page.element(self._value)

    @root.setter
    def root(self, root: Any) -> None:
        self._page, self._value = root if isinstance(root, _Node) else (None, root)
        if keep := getattr(getattr(self, "_response", None), "_streamhtml_keep_if_own", None):
            keep(self)

    @property
    def namespaces(self) -> dict[str, str]:
        """The prefixes that XPath queries on this selector may use."""
        if not isinstance(self._namespaces, dict):
            self.namespaces = dict(self._namespaces)
        return self._namespaces  # type: ignore[return-value]

    @namespaces.setter
    def namespaces(self, namespaces: dict[str, str]) -> None:
        self._namespaces = namespaces
        if self._page is not None and self._value == fast.ROOT:
            self._page.namespaces = namespaces

    def _get_type(self) -> str:
        return self._type or selectors.type_of_result(self._value)

    def _set_type(self, kind: str) -> None:
        self._type = kind

    def _native_page(self) -> Page | None:
        """The page, if this is one of its nodes and the engine still answers for it."""
        page = self._page
        if page is None or self._type != "html" or page.is_in_lxml(self._value):
            return None
        return page

    if not TYPE_CHECKING:
        type = property(_get_type, _set_type, doc='One of "html", "xml", "json" and "text".')
        css = fast.css
        xpath = fast.xpath
        get = extract = fast.get
        attrib = property(fast.attrib)

    def _css(self, query: str) -> Any:
        page = self._native_page()
        # As in parsel, a subclass's css() goes through its xpath().
        return page.css(self, query) if page and fast.is_plain(self) else super().css(query)

    def _translate_css(self, query: str) -> str:
        if page := self._native_page():
            return css_to_xpath(query, page.arena)
        if self.type == "html":
            return lxml_css.translate(self.root, query)
        return super()._translate_css(query)

    def _xpath(
        self, query: str, namespaces: Mapping[str, str] | None, variables: dict[str, Any]
    ) -> Any:
        page = self._native_page()
        if page is None or selectors.wants_smart_strings(self) or handover.has_elements(variables):
            return self._xpath_in_lxml(query, namespaces, variables)
        return page.xpath(self, query, namespaces, variables)

    def _xpath_in_lxml(
        self, query: str, namespaces: Mapping[str, str] | None, variables: dict[str, Any]
    ) -> Any:
        if lxml_css.needs_functions(self, query):
            found = lxml_css.select(self, query, namespaces, variables)
        elif isinstance(query, str) and html5_handover.origin_of(self.root):
            found = super().xpath(with_names_in_any_case(query), namespaces, **variables)
        else:
            return super().xpath(query, namespaces, **variables)
        for result in found:
            selectors.set_query(result, query)
        return found

    def _result(self, page: Page, item: Any, query: str | None) -> Any:
        """A selector for one item of what a query found. An int is a node of the page."""
        is_node = type(item) is int
        if isinstance(item, Matched):
            item = handover.match_element(item)
        namespaces = self._namespaces
        if fast.is_plain(self):
            shared = tuple(namespaces.items()) if isinstance(namespaces, dict) else namespaces
            return fast.new_selector(type(self), page if is_node else None, item, shared, query)
        root = _Node(page, item) if is_node else item
        return selectors.new_result(type(self), root, query, dict(namespaces))

    def _get(self) -> Any:
        if page := self._native_page():
            return page.html(self)
        if origin := html5_handover.origin_of(self.root):
            return html5_handover.serialize(self.root, origin)
        return super().get()

    def _attrib(self) -> Any:
        page = self._native_page()
        return super().attrib if page is None else page.attributes(self)

    def _read_content(self, method: str, read: Read[T]) -> T:
        page = self._native_page()
        return page.content(self, method, read) if page else super()._read_content(method, read)

    def _find_references(
        self, scan_tag: Callable[[str], bool], scan_attr: Callable[[str], bool]
    ) -> list[tuple[str, str, str | None]] | None:
        """For link extractors. None if the links have to be taken from lxml's tree."""
        page = self._native_page()
        if page is None:
            return None
        node, limits = page.index_of(self._value), page.source.options.limits
        return find_references(page.arena, node, scan_tag, scan_attr, limits)

    def jmespath(self, query: str, **kwargs: Any) -> Any:
        """Apply a JMESPath to JSON, or to the JSON in an element's text."""
        page = self._native_page()
        if page is None:
            return super().jmespath(query, **kwargs)
        text = leading_text(page.arena, page.index_of(self._value)) or ""
        return type(self)(root=text, type="json").jmespath(query, **kwargs)

    def remove_namespaces(self) -> None:
        """Remove all namespaces, of which HTML has none."""
        if self._native_page() is None:
            super().remove_namespaces()

    def drop(self) -> None:
        """Drop the matched node from its parent."""
        page = self._native_page()
        if page is None:
            super().drop()
        else:
            page.drop(self._value)

    def __bool__(self) -> bool:
        return self._page is not None or super().__bool__()
