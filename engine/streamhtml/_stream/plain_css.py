"""Reads the plainest CSS straight into routes, which is many times faster than by way of XPath.

This is only a short cut. It gives the routes that parsel's translation leads to, and it declines
anything else, valid or not, so every error still comes from the general path.
"""

import re
from functools import cache

import cssselect
import parsel
from parsel.csstranslator import HTMLTranslator

from streamhtml._stream.patterns import (
    ALWAYS,
    ANY_ELEMENT,
    Condition,
    Direction,
    Exists,
    Hop,
    NodeTest,
    Not,
    OnText,
    Route,
    SiblingCount,
    all_of,
)
from streamhtml._xpath.syntax import OWN_TEXT, AttributeTest, Call, Constant, Match, Test

#: The latest releases that the tests have compared this module with.
_TESTED_UP_TO = {cssselect: (1, 6), parsel: (1, 12)}
#: Far below the lengths at which the general path refuses a selector.
_MOST_HOPS = 50
_MOST_CONDITIONS = 20

_NAME = r"[A-Za-z_][\w-]*"
_VALUE = rf"""{_NAME}|"[^"]+"|'[^']+'"""
_SIMPLE = rf"[.#]{_NAME}|\[[^]]+\]|:[a-z-]+(?:\([^()]+\))?"
_SIMPLE_SELECTORS = re.compile(_SIMPLE, re.ASCII)
_COMPOUND = re.compile(
    rf"""
    (\*|{_NAME}|)
    ((?:{_SIMPLE}){{0,{_MOST_CONDITIONS}}})
    (::text|::attr\((?:{_NAME}|"{_NAME}"|'{_NAME}')\)|)
    ([ ]*[>+~,][ ]*|[ ]+|$)
    """,
    re.ASCII | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rf"\[ *({_NAME}) *(?:([~^$*]?=) *({_VALUE}) *)?\]", re.ASCII)
_TEXT = re.compile(_VALUE, re.ASCII)
_PLACE = re.compile("[1-9][0-9]{0,5}")

_ANY_TEXT = NodeTest(Test.TEXT)
_CHILD_TEXT = Hop(Direction.CHILD, _ANY_TEXT)
_WHOLE_SUBTREES = (
    Hop(Direction.DESCENDANT, ANY_ELEMENT),
    Hop(Direction.DESCENDANT_OR_SELF, ANY_ELEMENT),
)
#: parsel recognizes a subtree by how its XPath ends, and that of `~ * > *` ends in the same way.
_MISTAKEN_FOR_A_SUBTREE = [Hop(Direction.SIBLING, ANY_ELEMENT), Hop(Direction.CHILD, ANY_ELEMENT)]
_DIRECTIONS = {
    ",": Direction.DESCENDANT_OR_SELF,
    "": Direction.DESCENDANT,
    ">": Direction.CHILD,
    "~": Direction.SIBLING,
}
_MATCHES = {
    "=": Match.EQUALS,
    "~=": Match.WORD,
    "^=": Match.STARTS_WITH,
    "$=": Match.ENDS_WITH,
    "*=": Match.CONTAINS,
}


class _NotPlain(Exception):
    pass


def plain_routes(css: str) -> tuple[Route, ...] | None:
    """The routes of a selector on lxml's tree, or None if it needs the general path."""
    if "\\" in css or not css.isprintable() or not _parsel_is_as_tested():
        return None
    try:
        return _routes(css.strip())
    except _NotPlain:
        return None


@cache
def _parsel_is_as_tested() -> bool:
    """False for a later release, and if a project has patched the translator's methods."""
    authors = {
        member.__globals__["__name__"].partition(".")[0]
        for cls in HTMLTranslator.__mro__
        for member in vars(cls).values()
        if hasattr(member, "__globals__")
    }
    return authors <= {"cssselect", "parsel"} and all(
        tuple(map(int, re.findall(r"\d+", library.__version__)[:2])) <= latest
        for library, latest in _TESTED_UP_TO.items()
    )


def _routes(css: str) -> tuple[Route, ...]:
    routes = []
    hops: list[Hop] = []
    position, combinator = 0, ","
    while (found := _COMPOUND.match(css, position)) and len(hops) < _MOST_HOPS:
        name, simple_selectors, pseudo_element, separator = found.groups()
        if not (name or simple_selectors or pseudo_element):
            break
        hops.append(_hop(combinator, name, simple_selectors))
        position, combinator = found.end(), separator.strip()
        if combinator == "," or not separator:
            routes.append(_route(hops, pseudo_element))
            if not separator:
                return tuple(routes)
            hops = []
        elif pseudo_element:
            break
    raise _NotPlain


def _route(hops: list[Hop], pseudo_element: str) -> Route:
    if not pseudo_element:
        return Route(False, tuple(hops))
    is_text = pseudo_element == "::text"
    # In parsel, `p ::text` and `p ::attr(id)` read the `p` as well as its descendants.
    if hops[-1] in _WHOLE_SUBTREES:
        hops[-1] = Hop(Direction.DESCENDANT_OR_SELF, _ANY_TEXT if is_text else ANY_ELEMENT)
    elif hops[-2:] == _MISTAKEN_FOR_A_SUBTREE:
        raise _NotPlain
    elif is_text:
        hops.append(_CHILD_TEXT)
    attribute = "" if is_text else _unquoted(pseudo_element[len("::attr(") : -1])
    return Route(False, tuple(hops), attribute)


def _hop(combinator: str, name: str, simple_selectors: str) -> Hop:
    test = _node_test(name)
    if combinator == "+":
        return Hop(Direction.SIBLING, ANY_ELEMENT, _with_name(test, simple_selectors), ALWAYS)
    condition = all_of(_conditions(test, simple_selectors)) if simple_selectors else ALWAYS
    return Hop(_DIRECTIONS[combinator], test, condition)


def _node_test(name: str) -> NodeTest:
    return ANY_ELEMENT if name in ("", "*") else NodeTest(Test.NAME, name.lower())


def _with_name(test: NodeTest, simple_selectors: str) -> Condition:
    """A whole compound selector as one condition."""
    conditions = _conditions(test, simple_selectors)
    return all_of(conditions if test is ANY_ELEMENT else [*conditions, test])


def _conditions(test: NodeTest, simple_selectors: str) -> list[Condition]:
    return [_condition(test, each) for each in _SIMPLE_SELECTORS.findall(simple_selectors)]


def _condition(test: NodeTest, selector: str) -> Condition:
    match selector[0]:
        case ".":
            return AttributeTest("class", Match.WORD, selector[1:])
        case "#":
            return AttributeTest("id", Match.EQUALS, selector[1:])
        case "[":
            return _attribute(selector)
    name, _, argument = selector[1:].removesuffix(")").partition("(")
    return _pseudo_class(test, name, argument)


def _attribute(selector: str) -> Condition:
    found = _ATTRIBUTE.fullmatch(selector)
    if found is None:
        raise _NotPlain
    name, operator, value = found.groups()
    if operator is None:
        return AttributeTest(name.lower(), Match.EXISTS)
    if operator == "~=" and " " in value:
        raise _NotPlain
    return AttributeTest(name.lower(), _MATCHES[operator], _unquoted(value))


def _unquoted(value: str) -> str:
    return value[1:-1] if value[0] in "'\"" else value


def _pseudo_class(test: NodeTest, name: str, argument: str) -> Condition:
    if name == "contains" and _TEXT.fullmatch(argument):
        return OnText(Call("contains", (OWN_TEXT, Constant(_unquoted(argument)))))
    if name == "not" and argument:
        return _negation(argument)
    place, _, among = name.partition("-")
    if among == "child" or (among == "of-type" and test is not ANY_ELEMENT):
        siblings = ANY_ELEMENT if among == "child" else test
        if place == "nth" and _PLACE.fullmatch(argument):
            return SiblingCount(siblings, ALWAYS, 0, 0, "=", int(argument) - 1)
        if place == "first" and not argument:
            return SiblingCount(siblings, ALWAYS, 0, 0, "=", 0)
        if place == "last" and not argument:
            return Not(Exists(Hop(Direction.SIBLING, siblings)))
    raise _NotPlain


def _negation(argument: str) -> Condition:
    found = _COMPOUND.fullmatch(argument)
    if found is None or argument == "*":
        raise _NotPlain
    name, simple_selectors, pseudo_element, separator = found.groups()
    if pseudo_element or separator:
        raise _NotPlain
    return Not(_with_name(_node_test(name), simple_selectors))
