"""The questions that a document's back ends answer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from lxml import etree

from scrapy_streamhtml._engine import Arena, Found, Namespaces
from streamhtml import Query

#: An index in the engine's tree, or an element that only lxml has.
Node = int | etree._Element
#: An attribute that holds a link: its value, and the text and the `rel` of its element.
Reference = tuple[str, str, str | None]
#: Says whether a link extractor wants the elements or the attributes with a name.
NameTest = Callable[[str], bool]


class Selection(NamedTuple):
    """The arguments of one call of xpath(), or of css() once its selector is translated."""

    xpath: Any
    namespaces: Namespaces
    variables: Mapping[str, Any]
    css: str | None = None
    #: Whether strings are to be lxml's own kind, which know their parent element.
    has_smart_strings: bool = False

    def __str__(self) -> str:
        variables = "".join(f", {name}={value!r}" for name, value in self.variables.items())
        return f"xpath({self.xpath!r}{variables})" if self.css is None else f"css({self.css!r})"


class Reading(NamedTuple):
    """One way to read the content of a node, such as markdown()."""

    name: str
    #: Takes a tree, a node of it and a budget.
    read: Callable[[Arena, int, float], Any]
    #: Whether the result may depend on the rest of the page.
    looks_outside: bool = False
    #: Whether it always does.
    reads_page: bool = False


class Backend(Protocol):
    def translate(self, node: Any, css: str) -> str:
        """The XPath of a CSS selector, whose meaning depends on the tree."""

    def select(self, node: Any, selection: Selection) -> list[Any] | None:
        """The nodes and values that a query gives, or None if only lxml can run it."""

    def html(self, node: Any) -> str: ...

    def attributes(self, node: Any) -> dict[str, str]: ...

    def name(self, node: Any) -> str | None:
        """None for a comment."""

    def leading_text(self, node: Any) -> str | None:
        """The text before the node's first child element."""

    def drop(self, node: Any) -> None: ...

    def read(self, node: Any, reading: Reading) -> Any: ...

    def references(
        self, node: Any, wants_tag: NameTest, wants_attribute: NameTest
    ) -> list[Reference] | None:
        """The links at or below a node, or None if Scrapy's own code has to find them."""

    def find(self, query: Query) -> Found:
        """The values of a query's fields on the whole page, before they are converted."""
