"""An element's direction: https://html.spec.whatwg.org/multipage/dom.html#the-directionality"""

import re
import unicodedata

from streamhtml._css.states.inputs import TEXT_TYPES, type_of
from streamhtml._css.states.tree import Element, Tree, html_name
from streamhtml._css.writing import ascii_lower

_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_DIRECTED_BY_VALUE = TEXT_TYPES | {"hidden", "submit", "reset", "button"}
#: Their text does not count for an ancestor with dir=auto.
_ISOLATED = frozenset(["bdi", "script", "style", "textarea", "template"])

# A character that this Python's Unicode lacks has the direction of its block: right-to-left for
# those scripts, none for symbols, emoji and invisible characters, and otherwise left-to-right.
_RIGHT_TO_LEFT_BLOCKS = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufeff"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_NEUTRAL_BLOCKS = re.compile(
    "[\u2060-\u206f\u20a0-\u20cf\ufdd0-\ufdef\ufff0-\ufff8"
    "\U0001cc00-\U0001ceff\U0001f300-\U0001fbff\U000e0000-\U000e0fff]"
)
_NONCHARACTER_BITS = 0xFFFE


def own_direction(tree: Tree, element: Element) -> str | None:
    """Either "ltr" or "rtl", or None if the element inherits its direction."""
    name, written = html_name(tree, element), _dir_attribute(tree, element)
    if written == "auto" or (name == "bdi" and not written):
        if name == "input":
            has_text = type_of(tree, element) in _DIRECTED_BY_VALUE
            return _of_text((has_text and tree.attribute(element, "value")) or "") or "ltr"
        return "ltr" if name == "template" else _of_content(tree, element) or "ltr"
    return written or ("ltr" if name == "input" and type_of(tree, element) == "tel" else None)


def _dir_attribute(tree: Tree, element: Element) -> str | None:
    written = ascii_lower(tree.attribute(element, "dir") or "")
    return written if written in ("ltr", "rtl", "auto") and html_name(tree, element) else None


def _of_content(tree: Tree, element: Element) -> str | None:
    """Skips descendants with their own direction, so no text is read for two elements."""
    pending = list(reversed(tree.children(element)))
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            if direction := _of_text(node):
                return direction
        elif html_name(tree, node) not in _ISOLATED and not _dir_attribute(tree, node):
            pending += reversed(tree.children(node))
    return None


def _of_text(text: str) -> str | None:
    """The direction of the first character that has a strong one."""
    for character in dict.fromkeys(text):
        if unicodedata.category(character) != "Cn":
            if direction := _STRONG.get(unicodedata.bidirectional(character)):
                return direction
        elif ord(character) & _NONCHARACTER_BITS == _NONCHARACTER_BITS:
            continue
        elif not _NEUTRAL_BLOCKS.match(character):
            return "rtl" if _RIGHT_TO_LEFT_BLOCKS.match(character) else "ltr"
    return None
