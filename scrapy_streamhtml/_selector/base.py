"""What our Selector shares with the one that STREAMHTML_PATCH makes of parsel's.

A selector that stands for a node of an HTML page asks its document. Any other is left to parsel.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import parsel
from lxml import etree

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.backend import Backend, NameTest, Reading, Reference, Selection
from scrapy_streamhtml._document.document import LOOSE_ELEMENTS, Document
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import DEFAULT_NAMESPACES, Namespaces, is_miss, lxml_css_to_xpath
from scrapy_streamhtml._selector import fast
from scrapy_streamhtml._selector.content import ContentMethods


class Place(NamedTuple):
    """A node of a document, in the form of the constructor's `root` argument."""

    document: Document
    node: Any


class ListMethods:
    __slots__ = ()

    if not TYPE_CHECKING:
        __getitem__ = fast.list_item
        css = fast.list_css
        xpath = fast.list_xpath
        getall = extract = fast.list_getall
        re = fast.list_re
        get = extract_first = fast.list_get


class BaseSelector(ContentMethods, selectors.SelectorHooks):
    """Each subclass adds the slot `_document`. Here it would conflict with Scrapy's slot."""

    if not TYPE_CHECKING:
        __slots__ = ()

    _document: Document | None
    #: A node of the document or, without one, what parsel has as its `root`.
    _value: Any
    #: A tuple that is shared with other selectors, until someone asks for the dictionary.
    _namespaces: Namespaces | dict[str, str]
    #: None for a text or a number that a query gave, until someone asks.
    _type: str | None

    def _stand_for(self, place: Place, keywords: Mapping[str, Any]) -> None:
        """Does for a node what parsel's constructor does."""
        keywords = {name: value for name, value in keywords.items() if name != "body"}
        parsel.Selector.__init__(self, root=place, type="html", **keywords)
        if self._namespaces == dict(DEFAULT_NAMESPACES):
            self._namespaces = DEFAULT_NAMESPACES

    @property
    def root(self) -> Any:
        """The lxml element, or the text or number that a query gave. See the class's note."""
        return self._value if self._document is None else self._document.element(self._value)

    @root.setter
    def root(self, root: Any) -> None:
        if isinstance(root, Place):
            self._document, self._value = root
        else:
            self._note_new_root()
            self._document = LOOSE_ELEMENTS if isinstance(root, etree._Element) else None
            self._value = root

    def _note_new_root(self) -> None:
        pass

    @property
    def namespaces(self) -> dict[str, str]:
        """The prefixes that XPath queries on this selector may use."""
        if not isinstance(self._namespaces, dict):
            self.namespaces = dict(self._namespaces)
        return self._namespaces  # type: ignore[return-value]

    @namespaces.setter
    def namespaces(self, namespaces: dict[str, str]) -> None:
        self._namespaces = namespaces
        if self._document is not None and self._value == ROOT:
            self._document.namespaces = namespaces

    def _get_type(self) -> str:
        return self._type or selectors.type_of_result(self._value)

    def _set_type(self, kind: str) -> None:
        self._type = kind

    if not TYPE_CHECKING:
        type = property(_get_type, _set_type, doc='One of "html", "xml", "json" and "text".')
        css = fast.css
        xpath = fast.xpath
        get = extract = fast.get
        attrib = property(fast.attrib)

    def _backend(self) -> Backend | None:
        """Who answers for this node. None if this is no node of an HTML page."""
        is_node = self._document is not None and self._type == "html"
        return self._document.backend_of(self._value) if is_node else None  # type: ignore[union-attr]

    def _css(self, query: str) -> Any:
        # As in parsel, a subclass's css() goes through its xpath().
        if not (self._backend() and fast.is_plain(self)):
            return super().css(query)
        return self._select(self._translate_css(query), None, {}, css=query)

    def _translate_css(self, query: str) -> str:
        if backend := self._backend():
            return backend.translate(self._value, query)
        return lxml_css_to_xpath(query) if self.type == "html" else super()._translate_css(query)

    def _xpath(self, query: str, namespaces: Any, variables: dict[str, Any]) -> Any:
        if self._backend():
            return self._select(query, namespaces, variables)
        return super().xpath(query, namespaces, **variables)

    def _select(
        self, query: str, namespaces: Any, variables: dict[str, Any], css: str | None = None
    ) -> Any:
        document, own = self._document, self._namespaces
        assert document is not None
        prefixes = tuple((dict(own) | dict(namespaces or ())).items())
        selection = Selection(query, prefixes, variables, css, selectors.wants_smart_strings(self))
        shared = tuple(own.items()) if isinstance(own, dict) else own
        results = self.selectorlist_cls()
        items = document.select(self._value, selection)
        for item in items:
            home = document.home_of(item)
            if fast.is_plain(self):
                result = fast.new_selector(type(self), home, item, shared, query)
            else:
                root = Place(home, item) if home else item
                result = selectors.new_result(type(self), root, query, dict(own))
            results.append(result)
        document.note_query(css or query, css is not None, not is_miss(query, items))
        return results

    def _get(self) -> Any:
        backend = self._backend()
        return backend.html(self._value) if backend else super().get()

    def _attrib(self) -> Any:
        backend = self._backend()
        return backend.attributes(self._value) if backend else super().attrib

    def _read(self, reading: Reading) -> Any:
        backend = self._backend()
        return backend.read(self._value, reading) if backend else super()._read(reading)

    def _options(self) -> PageOptions:
        return self._document.source.options if self._document else super()._options()

    def _find_references(self, tags: NameTest, attributes: NameTest) -> list[Reference] | None:
        """For link extractors. None if the links have to be taken from lxml's tree."""
        backend = self._backend()
        return backend.references(self._value, tags, attributes) if backend else None

    def jmespath(self, query: str, **kwargs: Any) -> Any:
        """Apply a JMESPath to JSON, or to the JSON in an element's text."""
        if backend := self._backend():
            text = backend.leading_text(self._value) or ""
            return type(self)(root=text, type="json").jmespath(query, **kwargs)
        return super().jmespath(query, **kwargs)

    def remove_namespaces(self) -> None:
        """Remove all namespaces. A parsed HTML page has none."""
        if self._document is LOOSE_ELEMENTS or not self._backend():
            super().remove_namespaces()

    def drop(self) -> None:
        """Drop the matched node from its parent."""
        if backend := self._backend():
            backend.drop(self._value)
        else:
            super().drop()

    def __bool__(self) -> bool:
        return self._document is not None or super().__bool__()
