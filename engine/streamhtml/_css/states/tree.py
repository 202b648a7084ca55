"""How the states read a page."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar

#: Whatever a Tree uses for an element. It can be a dictionary's key, and may be false.
Element = Any
T = TypeVar("T")


class Tree(Protocol):
    """The elements of one page. Names are in lower case."""

    def name(self, element: Element) -> str: ...

    def namespace(self, element: Element) -> str:
        """One of "html", "svg" and "math"."""

    def attribute(self, element: Element, name: str) -> str | None: ...

    def parent(self, element: Element) -> Element | None:
        """None if the parent is not an element."""

    def children(self, element: Element) -> Sequence[Element | str]:
        """The child elements and texts, in order."""

    def find(self, name: str, attribute: str = "", value: str | None = None) -> Sequence[Element]:
        """The page's elements of a name, or of any for "*", in order. Costs a scan of the page.

        With `attribute`, only those that have it, and with `value`, only those where it is that.
        """


def html_name(tree: Tree, element: Element) -> str:
    """Empty for an SVG or MathML element."""
    return tree.name(element) if tree.namespace(element) == "html" else ""


class Inherited(Generic[T]):
    """A value that an element takes from its parent, unless `own` gives it one.

    Every answer is kept, so asking about all elements takes linear time however deep they nest.
    """

    def __init__(self, tree: Tree, own: Callable[[Element], T | None]) -> None:
        self._tree = tree
        self._own = own
        self._known: dict[Element, T | None] = {}

    def of(self, element: Element | None) -> T | None:
        """None if neither the element nor an ancestor has a value of its own."""
        climbed = []
        value = None
        while element is not None and value is None:
            if element in self._known:
                value = self._known[element]
                break
            climbed.append(element)
            value = self._own(element)
            element = self._tree.parent(element)
        self._known.update(dict.fromkeys(climbed, value))
        return value


def nearest(tree: Tree, *names: str) -> Inherited[Element]:
    """Finds the nearest HTML element with one of the names, from an element upward."""
    return Inherited(tree, lambda element: element if html_name(tree, element) in names else None)
