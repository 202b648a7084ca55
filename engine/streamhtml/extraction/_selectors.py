"""A field's selector, checked and restated for a stream if it can be."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from cssselect import SelectorError

from streamhtml._css.function_names import OF_ELEMENT
from streamhtml._dom.arena import Arena
from streamhtml._stream.patterns import ANY_ELEMENT, ANY_NODE, NotStreamable, Route
from streamhtml._stream.routes import routes_of
from streamhtml._xpath.checker import type_of
from streamhtml._xpath.compiler import (
    RECENT_PLANS,
    checked_expression,
    css_to_xpath,
    expression_of,
    plan_of,
)
from streamhtml._xpath.contents import split_content
from streamhtml._xpath.css_meanings import html5_css_to_xpath, xml_css_to_xpath
from streamhtml._xpath.evaluator import Plan
from streamhtml._xpath.shapes import steering
from streamhtml._xpath.shapes.xpath import ShapeCache
from streamhtml._xpath.syntax import (
    AttributeTest,
    Axis,
    Call,
    Constant,
    Expression,
    Path,
    Step,
    Test,
    Type,
    Variable,
)
from streamhtml.extraction.fields import Field, Kind

_UNKNOWN_PSEUDO_CLASS = re.compile(r"pseudo-class :[\w-]+ is unknown")


class Part(NamedTuple):
    """A set of nodes that the stream matcher selects."""

    routes: tuple[Route, ...]
    #: In a formula, the XPath function that turns these nodes into a value.
    read_by: Literal["string", "count", "boolean"] = "string"
    #: For ::inner-text and ::markdown, the function that reads each element.
    content: str | None = None


class Streamed(NamedTuple):
    """How a selector runs on a stream.

    A selector of nodes has one part. One that computes a value, such as count(a) > 2, has a
    *formula*: the expression with a variable in place of each part.
    """

    parts: tuple[Part, ...]
    formula: Plan | None = None


def check_on_html5_tree(field: Field, name: str) -> None:
    """Raises ValueError for CSS that parsel takes and a browser does not."""
    try:
        if field.css is not None:
            html5_css_to_xpath(field.css, quirks=False)
    except SelectorError as error:
        raise _invalid(field, name, error) from error


def _invalid(field: Field, name: str, error: BaseException) -> ValueError:
    message = f"field {name!r} has the invalid selector {field.selector!r:.300}: {error}"
    if _UNKNOWN_PSEUDO_CLASS.search(str(error)):
        message += ". In XML, a name with a prefix is written prefix|name"
    return ValueError(message)


def xpath_of(field: Field, arena: Arena | None, *, is_xml: bool, in_row: bool) -> str:
    """Without an arena, HTML is read as in lxml's tree.

    In XML, CSS searches the whole document. So it finds the items of a feed whose first element is
    not its root but part of a server's warning.
    """
    if field.css is None:
        return str.__str__(field.selector)
    if is_xml:
        return xml_css_to_xpath(field.css, from_document=not in_row)
    return css_to_xpath(field.css, arena)


def streamed(field: Field, name: str, *, is_xml: bool, in_row: bool) -> Streamed | str:
    """How a field streams, or else why it does not. Raises ValueError for an invalid selector."""
    try:
        xpath = xpath_of(field, None, is_xml=is_xml, in_row=in_row)
        return _streamed(xpath, is_xml, field.kind is Kind.ROWS, in_row)
    except (SelectorError, ValueError, RecursionError) as error:
        # parsel's error may blame a part that we understand. Ours is then its cause.
        reason = error.__cause__ if isinstance(error.__cause__, SelectorError) else error
        raise _invalid(field, name, reason) from reason


def _restate(xpath: str, is_xml: bool, has_rows: bool, in_row: bool) -> Streamed | str:
    expression, contents = split_content(expression_of(xpath, is_xml=is_xml))
    if has_rows and (contents != {None} or not _may_select_elements(expression)):
        raise ValueError("rows() needs a selector of elements")
    if len(contents) > 1:
        return "its selectors do not all end in the same ::inner-text or ::markdown"
    [content] = contents
    if content and not _may_select_elements(expression):
        return "it reads the content of something other than elements"
    parts: list[Part] = []
    formula = None
    try:
        if type_of(expression) is not Type.NODES:
            formula = plan_of(_formula(expression, parts), xpath)
        elif has_rows or content:
            parts.append(Part(tuple(_to_elements(routes_of(expression))), content=content))
        else:
            parts.append(Part(tuple(routes_of(expression))))
    except NotStreamable as reason:
        return str(reason)
    except RecursionError:
        return "it is nested too deeply"
    if in_row and any(route.is_absolute for part in parts for route in part.routes):
        return "it starts from the document rather than from its row (.// starts from the row)"
    return Streamed(tuple(parts), formula)


def _check(xpath: str, is_xml: bool, *_: bool) -> Expression:
    return checked_expression(xpath, is_xml=is_xml)


_SHAPES = ShapeCache(_restate, _check, steering.on_streams)
_streamed = lru_cache(maxsize=RECENT_PLANS)(_SHAPES.compile)


def _may_select_elements(expression: Expression) -> bool:
    match expression:
        case Path(_, (*_, last)):
            is_named = last.test in (Test.NAME, Test.ANY_NAME, Test.NODE)
            return is_named and last.axis not in (Axis.ATTRIBUTE, Axis.NAMESPACE)
        case Call("|", branches):
            return all(map(_may_select_elements, branches))
    return type_of(expression) is Type.NODES


def _to_elements(routes: list[Route]) -> list[Route]:
    """Narrows a final node() test to elements, since only they are rows or have content."""
    return [
        route._replace(hops=(*route.hops[:-1], route.hops[-1]._replace(test=ANY_ELEMENT)))
        if route.hops[-1].test == ANY_NODE
        else route
        for route in routes
    ]


def _formula(expression: Expression, parts: list[Part]) -> Expression:
    """Replaces what reads the page with variables, and appends a part for each."""
    match expression:
        case Constant():
            return expression
        case AttributeTest():
            itself = Path(None, (Step(Axis.SELF, Test.NODE, "", (expression,)),))
            return _formula(Call("boolean", (itself,)), parts)
        case Call("string" | "count" | "boolean" | "number" as name, (nodes,)) if (
            type_of(nodes) is Type.NODES
        ):
            part = Part(tuple(routes_of(nodes)), "string" if name == "number" else name)
            variable_type = Type.STRING if part.read_by == "string" else Type.NUMBER
            variable = Variable(str(len(parts)), variable_type)
            parts.append(part)
            return variable if name in ("string", "count") else Call(name, (variable,))
        case Call(name, arguments) if name not in ("has-class", "id", "re:match", *OF_ELEMENT):
            return Call(name, tuple(_formula(argument, parts) for argument in arguments))
    raise NotStreamable("it computes with nodes other than by their string or their count")
