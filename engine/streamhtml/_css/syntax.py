"""Parsed selectors."""

from __future__ import annotations

from typing import NamedTuple


class Attribute(NamedTuple):
    """`[name]`, or `[name=value]` with any operator. The name is like a Compound's."""

    name: str
    operator: str = ""
    value: str = ""
    #: "i" or "s", if the selector says whether case matters.
    flag: str = ""
    in_any_namespace: bool = False


class ClassOrId(NamedTuple):
    """`.name` or `#name`, which unlike the attribute test ignore case in quirks mode."""

    test: Attribute


class PseudoClass(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()


class Logical(NamedTuple):
    """`:is()`, `:not()` or `:has()`. `:where()` selects the same elements as `:is()`."""

    name: str
    selectors: tuple[Selector, ...]


class Nth(NamedTuple):
    """An element at a place `step` * n + `offset` among its siblings, for some n >= 0."""

    step: int
    offset: int
    from_end: bool = False
    of_type: bool = False
    #: If there are any, only the siblings that match one of them are numbered.
    selectors: tuple[Selector, ...] = ()


Simple = Attribute | ClassOrId | PseudoClass | Logical | Nth

SCOPE = PseudoClass("scope")
NOTHING = Logical("is", ())


class Compound(NamedTuple):
    """The tests on one element, such as `a.next[href]`."""

    #: What joins it to the compound before: " ", ">", "+" or "~". The first one has " ", unless it
    #: is in `:has()` and was written with another.
    combinator: str
    #: Empty for any element. In HTML it is in lower case. In XML it is as in the document, such as
    #: "g:price", or has a wildcard: "*|price" or "g|*".
    name: str
    tests: tuple[Simple, ...]


class PseudoElement(NamedTuple):
    name: str
    #: None if it has no parentheses.
    argument: str | None = None


class Selector(NamedTuple):
    compounds: tuple[Compound, ...]
    pseudo_element: PseudoElement | None = None
    #: Whether the pseudo-element is all that was written, without even a `*` before it.
    is_bare: bool = False
