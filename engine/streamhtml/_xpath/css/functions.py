"""The functions of expressions/css_functions.pxi in Python, for lxml to call after a handover."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from streamhtml._xpath import signatures
from streamhtml._xpath.css.states.page import PageStates
from streamhtml._xpath.css.states.tree import Element, Tree
from streamhtml._xpath.regex import HTML_SPACES

_CALL = re.compile(r"streamhtml-[a-z-]+\(")


def calls_css_functions(xpath: str) -> bool:
    return _CALL.search(xpath) is not None


def css_functions(tree: Tree, scope: Element) -> dict[str, Callable[..., Any]]:
    """The functions for one query, by name. Each takes the context element and its arguments."""
    states, types = PageStates(tree, scope), _SiblingsOfType(tree)
    return {
        signatures.EARLIER_OF_TYPE: lambda element: types.around(element)[0],
        signatures.HAS_WORD: lambda _, text, word: word in HTML_SPACES.split(text),
        signatures.LATER_OF_TYPE: lambda element: types.around(element)[1],
        signatures.NAMESPACE: tree.namespace,
        signatures.STATE: states.holds,
        signatures.TAG_STATE: states.holds,
        signatures.UNQUOTE: lambda _, text: unquote(text),
    }


class _SiblingsOfType:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._counts: dict[Element, tuple[int, int]] = {}

    def around(self, element: Element) -> tuple[int, int]:
        """How many earlier and later siblings have its name. All siblings are counted at once."""
        if element not in self._counts:
            parent = self._tree.parent(element)
            nodes = [element] if parent is None else self._tree.children(parent)
            names = {node: self._tree.name(node) for node in nodes if not isinstance(node, str)}
            totals, seen = Counter(names.values()), Counter[str]()
            for sibling, name in names.items():
                self._counts[sibling] = (seen[name], totals[name] - seen[name] - 1)
                seen[name] += 1
        return self._counts[element]
