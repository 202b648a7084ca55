"""Selector and SelectorList. Whatever is not a node of an HTML page is left to parsel."""

from __future__ import annotations

from collections.abc import Mapping
from operator import attrgetter, methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import parsel
import scrapy.selector
from scrapy.http import TextResponse

from scrapy_streamhtml._engine import (
    DEFAULT_NAMESPACES,
    Matched,
    Namespaces,
    ascii_text,
    attributes_of,
    bind_variables,
    compile_xpath,
    css_to_xpath,
    element_name,
    html5_css_to_xpath,
    leading_text,
    naming,
    outer_html,
    types_of,
    with_names_in_any_case,
)
from scrapy_streamhtml._selector import arguments, fast, handover, html5_handover
from scrapy_streamhtml._selector.page import Page
from scrapy_streamhtml._selector.verified_page import VerifiedPage, open_page

if TYPE_CHECKING:
    from scrapy.selector.unified import SelectorType

_NOT_SET: Any = scrapy.selector.unified._NOT_SET
#: What parsel takes as its second argument.
_TYPES = ("html", "json", "text", "xml")
#: A subclass written for parsel passes this on as `root`. Scrapy then leaves the type to parsel.
_NOT_SET_IN_PARSEL: Any = parsel.selector._NOT_SET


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
        get = extract_first = fast.list_get


class Selector(scrapy.selector.Selector):
    """Scrapy's Selector, with HTML parsed and queried by the engine.

    It takes Scrapy's arguments, and `tree` to name the shape of the tree. A str in place of the
    response is parsel's `text`, whose type is then detected as parsel does.

    Reading `root` hands the document over to lxml, where all later queries on it then run.
    """

    # _value is the index of a node of _page or, if that is None, parsel's root. _namespaces is a
    # tuple shared with other selectors until someone asks for the dictionary.
    __slots__ = ("_namespaces", "_page", "_value")
    selectorlist_cls = SelectorList

    _page: Page | None
    _value: Any
    _namespaces: Namespaces | dict[str, str]

    def __init__(
        self,
        response: TextResponse | str | None = None,
        text: str | None = None,
        type: SelectorType | None = None,
        root: Any = _NOT_SET,
        *,
        tree: str | None = None,
        **kwargs: Any,
    ) -> None:
        self._page = None
        self.response = None
        if isinstance(response, bytes):
            raise TypeError("text argument should be of type str; pass bytes as body=")
        if isinstance(response, str) and (text is None or (type is None and text in _TYPES)):
            response, text, type = None, response, cast("SelectorType", text or type)
            root = _NOT_SET_IN_PARSEL if root is _NOT_SET else root
        if root is _NOT_SET_IN_PARSEL:
            if response is None and not (type or tree) and arguments.may_be_detected(text, kwargs):
                parsel.Selector.__init__(self, text, **kwargs)
                return
            root = _NOT_SET
        found = (
            arguments.find_page(response, text, type, tree, kwargs) if root is _NOT_SET else None
        )
        if found is not None:
            source, self.response = found
            page = open_page(source, self.response, kwargs.pop("base_url", None))
            kwargs.pop("body", None)
            root = _Node(page, page.arena.root_element)
        if isinstance(root, _Node):
            parsel.Selector.__init__(self, root=root, type="html", **kwargs)
            if self._namespaces == dict(DEFAULT_NAMESPACES):
                self._namespaces = DEFAULT_NAMESPACES
        else:
            super().__init__(response, text, type, root, **kwargs)  # type: ignore[arg-type]

    @property
    def root(self) -> Any:
        return self._value if self._page is None else self._page.element(self._value)

    @root.setter
    def root(self, root: Any) -> None:
        self._page, self._value = root if isinstance(root, _Node) else (None, root)
        response: Any = getattr(self, "response", None)
        held = getattr(response, "_weak_selector", None)
        if held is not None and held() is self:
            response._keep_selector(self)

    @property
    def namespaces(self) -> dict[str, str]:
        if not isinstance(self._namespaces, dict):
            self.namespaces = dict(self._namespaces)
        return self._namespaces  # type: ignore[return-value]

    @namespaces.setter
    def namespaces(self, namespaces: dict[str, str]) -> None:
        self._namespaces = namespaces
        if self._page is not None and self.response is not None:
            self._page.namespaces = namespaces

    def _native_page(self) -> Page | None:
        """The page, if this is one of its nodes and the engine still answers for it."""
        page = self._page
        if page is None or self.type != "html" or page.is_in_lxml(self._value):
            return None
        return page

    def _verified_page(self) -> VerifiedPage | None:
        page = self._native_page()
        return page if isinstance(page, VerifiedPage) else None

    if not TYPE_CHECKING:
        css = fast.css
        xpath = fast.xpath
        get = extract = fast.get
        attrib = property(fast.attrib)

    def _css(self, query: str) -> Any:
        # A subclass's css() goes through its xpath(), and is checked there.
        if type(self) is Selector and (page := self._verified_page()):
            return page.select(self, f"css({query!r})", methodcaller("css", query))
        return super().css(query)

    def _css2xpath(self, query: str) -> str:
        if page := self._native_page():
            return css_to_xpath(query, page.arena)
        if origin := html5_handover.origin_of(self.root):
            return html5_css_to_xpath(query, quirks=origin.in_quirks_mode)
        return super()._css2xpath(query)

    def _xpath(
        self, query: str, namespaces: Mapping[str, str] | None, variables: dict[str, Any]
    ) -> Any:
        page = self._native_page()
        if page is None or self._lxml_smart_strings or handover.has_elements(variables):
            return self._xpath_in_lxml(query, namespaces, variables)
        if isinstance(page, VerifiedPage):
            call = f"xpath({query!r}{''.join(f', {k}={v!r}' for k, v in variables.items())})"
            return page.select(self, call, methodcaller("xpath", query, namespaces, **variables))
        if not isinstance(query, str | bytes):
            raise TypeError(f"Argument must be bytes or unicode, got {type(query).__name__!r}")
        text = query if isinstance(query, str) else ascii_text(query)
        with naming(text):
            values = bind_variables(variables)
        prefixes = dict(self._namespaces) | dict(namespaces or ())
        plan = compile_xpath(text, tuple(prefixes.items()), types_of(values))
        if element_name(page.arena, self._value) is None:
            raise ValueError("Input object is not an XML element: HtmlComment")
        if any(map(handover.is_lxml_function, plan.functions)):
            return self._xpath_in_lxml(query, namespaces, variables)

        found = plan.evaluate(page.arena, self._value, page.budget, values)
        page.has_results = True
        items = found if isinstance(found, list) else [found]
        return self.selectorlist_cls([self._result(page, item, query) for item in items])

    def _xpath_in_lxml(
        self, query: str, namespaces: Mapping[str, str] | None, variables: dict[str, Any]
    ) -> Any:
        if not (isinstance(query, str) and html5_handover.origin_of(self.root)):
            return super().xpath(query, namespaces, **variables)
        found = super().xpath(with_names_in_any_case(query), namespaces, **variables)
        for result in found:
            result._expr = query
        return found

    def _result(self, page: Page, item: Any, query: str) -> Any:
        is_node = type(item) is int
        if isinstance(item, Matched):
            item = handover.match_element(item)
        namespaces = self._namespaces
        if type(self) is Selector:
            shared = tuple(namespaces.items()) if isinstance(namespaces, dict) else namespaces
            return fast.new_selector(page if is_node else None, item, shared, query, None)
        root = _Node(page, item) if is_node else item
        return type(self)(root=root, _expr=query, namespaces=dict(namespaces), type="html")

    def _get(self) -> Any:
        if verified := self._verified_page():
            return verified.read(self, f"get() of {self._expr!r}", methodcaller("get"))
        if page := self._native_page():
            return outer_html(page.arena, self._value)
        if origin := html5_handover.origin_of(self.root):
            return html5_handover.serialize(self.root, origin)
        return super().get()

    def _attrib(self) -> Any:
        if verified := self._verified_page():
            return verified.read(self, f"attrib of {self._expr!r}", attrgetter("attrib"))
        page = self._native_page()
        return super().attrib if page is None else attributes_of(page.arena, self._value)

    def jmespath(self, query: str, **kwargs: Any) -> Any:
        """Apply a JMESPath to JSON, or to the JSON in an element's text."""
        page = self._native_page()
        if page is None:
            return super().jmespath(query, **kwargs)
        text = type(self)(root=leading_text(page.arena, self._value) or "", type="html")
        return text.jmespath(query, **kwargs)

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


fast.install(Selector, SelectorList)
