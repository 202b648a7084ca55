"""Tells the element that stands for a whole page from one that is a part of it."""

from streamhtml._dom.arena import Arena
from streamhtml._dom.inspection import element_name
from streamhtml._dom.navigation import parent_of

DOCUMENT = 0


def stands_for_page(arena: Arena, node: int) -> bool:
    """Whether it is the <html> element, for which the whole document has to be read.

    lxml puts what follows a premature </html> in a second <html>, so the first is not enough.
    """
    return parent_of(arena, node) == DOCUMENT and element_name(arena, node) == "html"
