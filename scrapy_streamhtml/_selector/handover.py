"""Gives a document to lxml, for code that needs lxml's own objects."""

from __future__ import annotations

import re
import timeit
from functools import cache
from math import inf
from typing import TYPE_CHECKING, Any

import parsel
from lxml import etree
from parsel.xpathfuncs import has_class

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._compat.text import is_utf8
from scrapy_streamhtml._engine import attributes_of, long_tags
from streamhtml import BudgetExceeded, StreamHtmlError

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from scrapy_streamhtml._engine import Function, Matched
    from scrapy_streamhtml._selector.source import Source

#: The EXSLT modules that lxml has beyond the two that parsel enables.
_LXML_EXSLT = {f"http://exslt.org/{name}" for name in ("dates-and-times", "math", "strings")}
_SAMPLE_ATTRIBUTES = 1500
#: The bytes of a tag whose attributes are worth counting.
_LONG_TAG = 2048
#: Below this many bytes, parsel's checks of bytes take longer than decoding and encoding them.
_SHORT_PAGE = 4096
#: A temporary element's name. No parsed element has a name in upper case.
_HOLDER = "DROPPED"

NOT_XML = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
REFUSED_IN_TEXT = re.compile(f"[{NOT_XML}]")


class HandoverError(StreamHtmlError):
    """A node has no lxml object, because lxml lost it when it parsed the page."""

    def __str__(self) -> str:
        return (
            "this node has no .root, because lxml loses it: lxml drops everything after a depth "
            "of 2,048 elements, and the comments of a page that has nothing else. "
            "get(), css(), xpath() and attrib still work on it"
        )


class SlowHandover(BudgetExceeded):
    _problem = "a tag has so many attributes that lxml would take over {0.budget:g} s for .root"


def check_cost(source: Source, budget: float) -> None:
    """Refuses a page that would keep lxml busy for longer than the budget.

    lxml scans a tag's existing attributes each time it adds one, and cannot be interrupted. So its
    time grows with the square of a tag's attributes, and is estimated from a timed sample.
    """
    # Most pages are too short to have that many attributes, and need not be parsed to tell.
    most = len(source.utf8) / len(" abc")
    if most > _SAMPLE_ATTRIBUTES and _is_too_slow([most], budget):
        arena = source.arena
        counts = (len(attributes_of(arena, tag)) for tag in long_tags(arena, _LONG_TAG))
        if _is_too_slow(counts, budget):
            raise SlowHandover(budget, 0)


def _is_too_slow(counts: Iterable[float], budget: float) -> bool:
    samples = sum((count / _SAMPLE_ATTRIBUTES) ** 2 for count in counts)
    return samples > 1 and budget < inf and samples * _time_sample() > budget


@cache
def _time_sample() -> float:
    tag = "<p " + " ".join(f"a{number}" for number in range(_SAMPLE_ATTRIBUTES)) + ">"
    return min(timeit.repeat(lambda: etree.HTML(tag), repeat=3, number=1))


def parse(source: Source, base_url: str | None) -> etree._Element:
    given = {"body": source.utf8} if _is_ready_for_lxml(source) else {"text": source.text()}
    selector = selectors.stock(parsel.Selector, **given, type="html", base_url=base_url)
    root: etree._Element = selector.root
    return root


def _is_ready_for_lxml(source: Source) -> bool:
    """Whether lxml may have the bytes as they are, which saves decoding and encoding them."""
    if not source.strip:
        return bool(source.utf8)
    if len(source.utf8) < _SHORT_PAGE:
        return False
    # parsel strips more kinds of whitespace from a str than from bytes.
    has_plain_ends = source.utf8[:64].lstrip()[:1] + source.utf8[-64:].rstrip()[-1:] == b"<>"
    return has_plain_ends and is_utf8(source.utf8)


def replay_drops(elements: Iterable[etree._Element]) -> None:
    for element in elements:
        previous, parent = element.getprevious(), element.getparent()
        assert parent is not None
        before = parent.text if previous is None else previous.tail
        if element.tail and REFUSED_IN_TEXT.search(f"{before}{element.tail}"):
            _drop_without_joining(element, parent)
        else:
            parsel.Selector(root=element).drop()


def _drop_without_joining(element: etree._Element, parent: etree._Element) -> None:
    """lxml parses control characters, but refuses to set the joined text that has them."""
    holder = parent.makeelement(_HOLDER)
    element.addprevious(holder)
    holder.append(element)
    etree.strip_elements(holder, "*", etree.Comment, with_tail=False)
    etree.strip_tags(parent, _HOLDER)


def match_element(matched: Matched) -> etree._Element:
    """What lxml's re:match() returns. It belongs to no page."""
    parent = etree.Element("matches")
    for text in matched.texts:
        etree.SubElement(parent, "match").text = text
    return parent if matched.position is None else parent[matched.position]


def has_elements(variables: Mapping[str, Any]) -> bool:
    return any(
        isinstance(item, etree._Element)
        for value in variables.values()
        for item in (value if isinstance(value, list | tuple) else [value])
    )


def is_lxml_function(function: Function) -> bool:
    """Whether lxml would call a function that the engine does not have."""
    if function.prefix and function.namespace is None:
        return _is_global_prefix(function.prefix)
    if function.namespace in _LXML_EXSLT:
        return True
    registered = dict(etree.FunctionNamespace(function.namespace).items())
    is_has_class = function.name == "has-class" and not function.prefix
    return registered.get(function.name.encode()) is not (has_class if is_has_class else None)


def _is_global_prefix(prefix: str) -> bool:
    """lxml has no way to list the prefixes of its function namespaces, but it can be asked."""
    try:
        etree.Element("probe").xpath(f"{prefix}:probe")
    except etree.XPathError:
        return False
    return True
