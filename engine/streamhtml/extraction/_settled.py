"""The items of a page that was cut short, as far as the lost rest could not have changed them.

The page is parsed with a mark at its end. That lands inside every element that is still open, so
the elements that precede it have ended.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any

from streamhtml._dom.arena import Arena
from streamhtml._xpath.compiler import checked_expression, compile_xpath
from streamhtml._xpath.contents import without_content
from streamhtml._xpath.syntax import Expression
from streamhtml.errors import IncompleteDocument
from streamhtml.extraction._reach import reach_of
from streamhtml.extraction._selectors import xpath_of
from streamhtml.extraction._tree_lane import read_tree
from streamhtml.extraction.fields import Field
from streamhtml.limits import DEFAULT_LIMITS

if TYPE_CHECKING:
    from streamhtml.extraction.query import Query

_NAME = "streamhtml-cut-here"
_XML_MARK = f"<!--{_NAME}-->".encode()
#: The end tag closes nothing. It reopens a body that has ended, as later markup could.
_HTML_MARK = b"</col>" + _XML_MARK
#: Ends a comment, or the value of an attribute and its tag.
_END_OF_TOKEN = f"\"' {_NAME} -->".encode()
#: In a script, a textarea or CDATA, the mark is text.
_MARKS = f"//comment()[. = '{_NAME}'] | //text()[contains(., '{_NAME}')] | //*[@{_NAME}]"
#: In the html5 tree, their end tags can rearrange all that is inside them.
_FORMATTING = " or ".join(
    f"self::{name}" for name in "a b big code em font i nobr s small strike strong tt u".split()
)


def find_settled(query: Query, utf8: bytes, parse: Callable[[bytes], Arena]) -> list[Any]:
    """What a query of one list field finds, up to the first item that is not certain.

    For XML, `parse` must accept a root that does not close.
    """
    is_xml = query.tree == "xml"
    [(_, field)] = query._fields
    budget = (query.limits or DEFAULT_LIMITS).budget or inf

    def count(xpath: str) -> int:
        plan = compile_xpath(f"count({xpath})", is_xml=is_xml)
        return int(plan.evaluate(arena, arena.root_element, budget, None))

    def expression_of(each: Field) -> Expression:
        xpath = xpath_of(each, arena, is_xml=is_xml, in_row=each is not field)
        return checked_expression(xpath, is_xml=is_xml)

    page, ending = utf8[: utf8.rfind(b">") + 1], _XML_MARK if is_xml else _HTML_MARK
    try:
        arena = parse(page + ending)
    except IncompleteDocument:  # No root has begun.
        return []
    if not count(_MARKS):
        arena = parse(page + _END_OF_TOKEN + ending)
    [found] = read_tree(query._fields, arena, arena.root_element, query.limits)
    is_html5 = arena.tree == "html5"
    if not count(f"({_MARKS})/ancestor::*"):
        # Either no element has begun, or the root has ended, and with it lxml's tree.
        return found if is_xml or (count("*") and not is_html5) else []
    mark = f"({_MARKS})"
    if is_html5:
        mark = f"({mark} | {mark}/ancestor::*[{_FORMATTING}])"
    has_open_table = is_html5 and count(f"({_MARKS})/ancestor::table | {mark}/following::table") > 0
    reach = reach_of(field, expression_of, has_open_table=has_open_table)
    if reach == inf:
        return []
    items = without_content(xpath_of(field, arena, is_xml=is_xml, in_row=False))
    uncertain = f"set:difference({items}, {_certain(f'{mark}[1]', int(reach))})"
    return found[: count(f"set:leading({items}, {uncertain})")]  # type: ignore[no-any-return]


def _certain(mark: str, reach: int) -> str:
    """The nodes whose ancestor has ended, `reach` levels up."""
    ended = f"{mark}/preceding::*"
    if reach:
        parents = ended + "/*" * (reach - 1)
        return f"{parents}/node() | {parents}/@*"
    # A text can grow until an element that has ended comes after it.
    leaves = f"{ended}/node() | {ended}/preceding-sibling::node()"
    return f"{ended} | {leaves} | ({ended} | {mark}/ancestor::*)/@*"
