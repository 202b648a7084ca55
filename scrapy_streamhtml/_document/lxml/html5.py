"""Rebuilds the html5 tree with lxml's objects, since lxml's own parser would nest it otherwise.

What lxml's API refuses gets a substitute: docs/trees.md lists them.
"""

import re
from typing import Any

from lxml import etree, html

from scrapy_streamhtml._document.lxml.html5_forms import tie_controls
from scrapy_streamhtml._engine import (
    RAW_TEXT_ELEMENTS,
    VOID_ELEMENTS,
    Arena,
    attributes_of,
    kind_of,
    name_of,
    parent_of,
    text_of,
)

_NOT_XML = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
REFUSED_IN_TEXT = re.compile(f"[{_NOT_XML}]")
# lxml reads a name that starts with "{" as one with a namespace.
_REFUSED_IN_NAME = re.compile(f"""[{_NOT_XML}&<>"']|^{{""")
_TEXT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\xa0": "&nbsp;"})
_ATTRIBUTE_ESCAPES = {**_TEXT_ESCAPES, ord('"'): "&quot;"}
FOREIGN_ROOTS = ("svg", "math")
HOLD_HTML = ("foreignObject", "desc", "title", "mi", "mo", "mn", "ms", "mtext", "annotation-xml")


class Html5Origin(html.HTMLParser):
    """Parses nothing. lxml keeps a tree's parser, so any element can tell where it came from."""

    def __init__(self, arena: Arena) -> None:
        super().__init__()
        self.in_quirks_mode = arena.in_quirks_mode
        self.raw_text = RAW_TEXT_ELEMENTS + ["noscript"] * arena.scripting
        #: Keeps the forms that tie_controls() has changed alive as long as their tree.
        self.forms: list[Any] = []


def origin_of(value: object) -> Html5Origin | None:
    """None for anything but a node of an html5 tree that lxml has been given."""
    parser = value.getroottree().parser if isinstance(value, etree._Element) else None
    return parser if isinstance(parser, Html5Origin) else None


def rebuild(arena: Arena, base_url: str | None) -> dict[int, etree._Element]:
    """The counterpart of every node but texts and the doctype.

    The lxml tree is rebuilt too where the installed libxml2 nests a page otherwise.
    """
    top = arena.root_element
    origin = Html5Origin(arena) if arena.tree == "html5" else html.HTMLParser()
    root: Any = origin.makeelement("html", _attributes(arena, top))
    root.getroottree().docinfo.clear()
    root.getroottree().docinfo.URL = base_url
    made = {top: root}
    last_child: dict[int, Any] = {0: root}
    for node in range(1, len(arena)):
        kind, parent = kind_of(arena, node), parent_of(arena, node)
        if kind == "text":
            text = _text(text_of(arena, node))
            if parent in last_child:
                last_child[parent].tail = text
            else:
                made[parent].text = text
        elif kind == "element" and node != top:
            name = _name(name_of(arena, node) or "")
            # lxml's API has no place for the second root that its parser can make.
            made[node] = etree.SubElement(made[parent or top], name, _attributes(arena, node))
            last_child[parent] = made[node]
        elif kind in ("comment", "processing_instruction"):
            made[node] = _comment_or_instruction(arena, node)
            if node < top:
                root.addprevious(made[node])
                continue
            (made[parent].append if parent else last_child[0].addnext)(made[node])
            last_child[parent] = made[node]
    if isinstance(origin, Html5Origin):
        origin.forms = tie_controls(arena, made)
    # To release an element, lxml climbs to an ancestor that is still held. So children go first.
    return dict(reversed(made.items()))


def _text(text: str) -> str:
    return REFUSED_IN_TEXT.sub(lambda found: " " if found[0] == "\f" else "\ufffd", text)


def _name(name: str) -> str:
    return _REFUSED_IN_NAME.sub(lambda found: f"_x{ord(found[0]):04X}_", name)


def _attributes(arena: Arena, element: int) -> dict[str, str]:
    return {_name(name): _text(value) for name, value in attributes_of(arena, element).items()}


def _comment_or_instruction(arena: Arena, node: int) -> Any:
    target, data = name_of(arena, node), _text(text_of(arena, node))
    if target is None:
        return html.HtmlComment(re.sub(r"-(?=-|\Z)", "- ", data))
    return html.HtmlProcessingInstruction(target, data)


def serialize(top: Any, origin: Html5Origin) -> str:
    """The standard's serialization, so that get() gives what it gave before the handover."""
    foreign = [False]  # whether the children of each open element are SVG or MathML
    for ancestor in reversed(list(top.iterancestors())):
        foreign[0] = _holds_foreign(ancestor.tag, foreign[0])
    parts = []
    # Every element is held until the end, and children are released first, as in rebuild().
    nodes = list(top.iter())
    open_elements: list[Any] = []

    def write(text: str | None) -> None:
        is_raw = open_elements[-1].tag in origin.raw_text and not foreign[-2]
        parts.append(text if text and is_raw else (text or "").translate(_TEXT_ESCAPES))

    def close() -> None:
        element = open_elements.pop()
        foreign.pop()
        if isinstance(element.tag, str) and (element.tag not in VOID_ELEMENTS or foreign[-1]):
            parts.append(f"</{element.tag}>")
        if open_elements:
            write(element.tail)

    for node in nodes:
        while open_elements and open_elements[-1] is not node.getparent():
            close()
        open_elements.append(node)
        foreign.append(_holds_foreign(node.tag, foreign[-1]))
        parts.append(_opening(node))
        if isinstance(node.tag, str):
            write(node.text)
    while open_elements:
        close()
    return "".join(parts)


def _holds_foreign(name: object, is_foreign: bool) -> bool:
    return name in FOREIGN_ROOTS or (is_foreign and name not in HOLD_HTML)


def _opening(node: Any) -> str:
    if node.tag is etree.Comment:
        return f"<!--{node.text}-->"
    if node.tag is etree.PI:
        return f"<?{node.target} {node.text}?>"
    attributes = (
        f' {name}="{(value or "").translate(_ATTRIBUTE_ESCAPES)}"' for name, value in node.items()
    )
    return f"<{node.tag}{''.join(attributes)}>"
