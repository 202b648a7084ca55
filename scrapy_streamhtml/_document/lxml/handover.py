"""Gives a document to lxml, for code that needs lxml's own objects."""

from collections.abc import Iterable, Mapping
from typing import Any

import parsel
from lxml import etree
from parsel.xpathfuncs import has_class

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._document.lxml import html5, pairing
from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import Function, Matched, attributes_of, is_utf8, long_tags
from scrapy_streamhtml.errors import SlowHandover

#: The EXSLT modules that lxml has beyond the two that parsel enables.
_LXML_EXSLT = {f"http://exslt.org/{name}" for name in ("dates-and-times", "math", "strings")}
#: For each second of the budget. Ten seconds allow one tag with 50,000 attributes.
_SQUARED_ATTRIBUTES = 250_000_000
#: The bytes of a tag whose attributes are worth counting.
_LONG_TAG = 2048
#: Below this many bytes, parsel's checks of bytes take longer than decoding and encoding them.
_SHORT_PAGE = 4096
#: A temporary element's name. No parsed element has a name in upper case.
_HOLDER = "DROPPED"


def hand_over(
    source: Source, base_url: str | None, nodes: list[int], dropped: list[int]
) -> dict[int, etree._Element]:
    """lxml's element for ROOT and for at least `nodes`, less any that lxml loses."""
    _check_attributes(source)
    elements = None
    if source.options.tree == "lxml":
        root = parse(source, base_url)
        if not nodes:
            return {ROOT: root}
        elements = pairing.pair(source.arena, root, nodes)
    if elements is None:
        elements = html5.rebuild(source.arena, base_url)
    _replay_drops(elements[node] for node in dropped if node in elements)
    elements[ROOT] = elements[source.arena.root_element]
    return elements


def _check_attributes(source: Source) -> None:
    """lxml's time grows with the square of a tag's attributes, and it cannot be interrupted."""
    if budget := source.options.limits.budget:
        allowed = budget * _SQUARED_ATTRIBUTES
        # Most pages are too short to have that many attributes, and need not be parsed to tell.
        if (len(source.utf8) / len(" abc")) ** 2 > allowed:
            tags = long_tags(source.arena, _LONG_TAG)
            if sum(len(attributes_of(source.arena, tag)) ** 2 for tag in tags) > allowed:
                raise SlowHandover(budget, 0)


def parse(source: Source, base_url: str | None) -> etree._Element:
    given = {"body": source.utf8} if _is_ready_for_lxml(source) else {"text": source.text()}
    selector = selectors.stock(parsel.Selector, **given, type="html", base_url=base_url)
    root: etree._Element = selector.root
    return root


def _is_ready_for_lxml(source: Source) -> bool:
    """Whether lxml may have the bytes as they are, which saves about a tenth of a handover."""
    if not source.strip:
        return bool(source.utf8)
    if source.start or len(source.utf8) < _SHORT_PAGE:
        return False
    # parsel strips more kinds of whitespace from a str than from bytes.
    ends = source.utf8[:64].lstrip()[:1] + source.utf8[-64:].rstrip()[-1:]
    return ends == b"<>" and is_utf8(source.utf8)


def _replay_drops(elements: Iterable[etree._Element]) -> None:
    for element in elements:
        previous, parent = element.getprevious(), element.getparent()
        assert parent is not None
        before = parent.text if previous is None else previous.tail
        if element.tail and html5.REFUSED_IN_TEXT.search(f"{before}{element.tail}"):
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
