"""The functions of function_names.py in Python, for lxml to call after a handover."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from streamhtml._base.characters import HTML_SPACES
from streamhtml._css import function_names
from streamhtml._css.states.page import PageStates
from streamhtml._css.states.tree import Element, Tree

_CALL = re.compile(r"streamhtml-[a-z-]+\(")


def calls_css_functions(xpath: str) -> bool:
    return _CALL.search(xpath) is not None


def css_functions(tree: Tree, scope: Element) -> dict[str, Callable[..., Any]]:
    """The functions for one query, by name. Each takes the context element and its arguments."""
    states, types = PageStates(tree, scope), _SiblingsOfType(tree)
    return {
        function_names.EARLIER_OF_TYPE: lambda element: types.around(element)[0],
        function_names.HAS_WORD: lambda _, text, word: word in HTML_SPACES.split(text),
        function_names.LATER_OF_TYPE: lambda element: types.around(element)[1],
        function_names.NAMESPACE: tree.namespace,
        function_names.STATE: states.holds,
        function_names.TAG_STATE: states.holds,
        function_names.UNQUOTE: lambda _, text: unquote(text),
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
