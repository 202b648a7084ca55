"""The insides of parsel's Selector, and how it and Scrapy's choose what their input is."""

import json
import re
from collections.abc import Mapping
from inspect import signature
from typing import Any, TypeVar

import parsel
import scrapy

from scrapy_streamhtml._engine import is_utf8

S = TypeVar("S", bound=parsel.Selector)

#: The slots of a result that compiled code fills in place of parsel's constructor. They hold the
#: query, the text of a "text" selector, and the huge_tree argument.
QUERY_SLOT, TEXT_SLOT, HUGE_TREE_SLOT = "_expr", "_text", "_huge_tree"
#: The constructor's keywords, other than `text`, `type` and `root`, whose meaning we know.
KNOWN_KEYWORDS = {QUERY_SLOT, "base_url", "body", "encoding", "huge_tree", "namespaces"}
PARSEL_PARAMETERS = list(signature(parsel.Selector.__init__).parameters)[1:]

#: The messages of errors that the engine raises in lxml's and parsel's place.
NOT_AN_ELEMENT = "Input object is not an XML element: HtmlComment"
NO_PARENT = (
    "The node you're trying to remove has no parent, are you trying to remove a root element?"
)

#: It skips whatever may be Unicode whitespace or a byte order mark.
_XML_OR_JSON = re.compile(rb"(?:[\s\x1c-\x1f]|[\x80-\xff])*(?:<\?xml|[{[])")
_JSON_VALUE = re.compile(rb"""(?:\xef\xbb\xbf)?\s*[-\d"{[tfnNI]""")


def _default_root(cls: type[parsel.Selector]) -> Any:
    return getattr(signature(cls.__init__).parameters.get("root"), "default", None)


#: The defaults of `root`. A subclass written for parsel passes parsel's on to Scrapy's
#: constructor, which then leaves it to parsel to detect the type.
NO_ROOT, NO_ROOT_IN_PARSEL = _default_root(scrapy.Selector), _default_root(parsel.Selector)


def stock(cls: type[S], *args: Any, **kwargs: Any) -> S:
    """An instance of exactly this class, which is on lxml even while STREAMHTML_PATCH applies."""
    selector = object.__new__(cls)
    cls.__init__(selector, *args, **kwargs)
    return selector


#: Before 1.12, parsel takes any valid JSON for JSON, even when it is told that it is HTML. It also
#: has lxml decode `body`, where later versions use Python's codecs, and it runs queries on a
#: comment, which later versions refuse.
IS_BEFORE_1_12 = stock(parsel.Selector, text="1", type="html").type == "json"


def may_not_be_html(utf8: bytes, start: int, *, is_declared: bool) -> bool:
    """Whether parsel might read `utf8[start:]` as XML or JSON.

    The page `is_declared` if parsel is told that its type is "html".
    """
    if not is_declared and _XML_OR_JSON.match(utf8, start):
        return True
    if not (IS_BEFORE_1_12 and _JSON_VALUE.match(utf8, start)):
        return False
    try:
        json.loads(utf8[start:].decode("utf-8-sig", "replace"))
    except ValueError:
        return False
    return True


def is_plain_body(keywords: Mapping[str, Any], *, like_lxml: bool) -> bool:
    """Whether parsel accepts the `body` keyword, and Python's codecs may decode it.

    They always may unless the results have to be `like_lxml`.
    """
    body = keywords.get("body")
    if not (IS_BEFORE_1_12 and like_lxml):
        return bool(body) and isinstance(body, bytes | bytearray)
    if not isinstance(body, bytes) or keywords.get("encoding", "utf-8") != "utf-8":
        return False
    return bool(body.strip(b"\0 \t\n\r\v\f")) and is_utf8(body)


def type_of_result(value: object) -> str:
    """The `type` of a result that is no node. Before 1.12, a text such as "12" is "json"."""
    return stock(parsel.Selector, root=value, type="html").type if IS_BEFORE_1_12 else "html"


def new_result(cls: type[S], root: object, query: str | None, namespaces: dict[str, str]) -> S:
    """Calls a subclass's constructor as parsel does for each result."""
    return cls(root=root, _expr=query, namespaces=namespaces, type="html")


def wants_smart_strings(selector: parsel.Selector) -> bool:
    """Whether a subclass asks for lxml's string results, which know their parent element."""
    return selector._lxml_smart_strings


class SmartStrings:
    __slots__ = ()
    _lxml_smart_strings = True


class SelectorHooks(parsel.Selector):
    """Gives names of our own to the slots and private methods of parsel's that we override."""

    __slots__ = ()
    _value: Any = vars(parsel.Selector).get("root")
    _namespaces: Any = vars(parsel.Selector).get("namespaces")
    _type: Any = vars(parsel.Selector).get("type")

    def _translate_css(self, query: str) -> str:
        return super()._css2xpath(query)

    def _css2xpath(self, query: str) -> str:
        return self._translate_css(query)
