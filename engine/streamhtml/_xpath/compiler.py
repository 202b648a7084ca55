"""From the text of a query to its plan: parse, check, optimize, build."""

import re
from collections.abc import Mapping
from functools import lru_cache

from streamhtml._dom.arena import Arena
from streamhtml._xpath.checker import TOO_DEEP, Checker, Function
from streamhtml._xpath.contents import check_places, may_read_content
from streamhtml._xpath.css_meanings import html5_css_to_xpath, lxml_css_to_xpath, xml_css_to_xpath
from streamhtml._xpath.evaluator import Plan
from streamhtml._xpath.optimizer import optimize
from streamhtml._xpath.parser import ascii_text, check_characters, parse_xpath
from streamhtml._xpath.planner import build
from streamhtml._xpath.shapes import steering
from streamhtml._xpath.shapes.xpath import ShapeCache
from streamhtml._xpath.signatures import EXTENSIONS
from streamhtml._xpath.syntax import Call, Constant, Expression, Failure, Type, in_query, walk
from streamhtml.errors import XPathError

Namespaces = tuple[tuple[str, str], ...]
Variables = tuple[tuple[str, Type], ...]
Value = str | float | bool | None

DEFAULT_NAMESPACES: Namespaces = tuple((prefix, uri) for uri, prefix in EXTENSIONS.items())
CACHED_PLANS = 2048
#: How many queries are kept by their text, where the next of their shape is cheap to make anyway.
#: Keeping many that are used only once would cost more in memory traffic than it saves.
RECENT_PLANS = 256

_TYPES = {str: Type.STRING, float: Type.NUMBER, bool: Type.BOOLEAN, type(None): Type.NODES}


class quote_query_in_errors:
    """Adds the query to the message of any error that compiling it raises."""

    def __init__(self, query: str) -> None:
        self._query = query

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, RecursionError):
            error = XPathError(TOO_DEEP)
        if isinstance(error, XPathError):
            raise in_query(error, self._query) from None


@lru_cache(maxsize=RECENT_PLANS)
def compile_xpath(
    query: str,
    namespaces: Namespaces = DEFAULT_NAMESPACES,
    variables: Variables = (),
    is_xml: bool = False,
) -> Plan:
    """One plan serves all values of the variables, as long as their types are the same."""
    return _PLANS.compile(query, namespaces, variables, is_xml)


def _compile(query: str, namespaces: Namespaces, variables: Variables, is_xml: bool) -> Plan:
    for prefix, uri in namespaces:
        if not prefix:
            raise TypeError("empty namespace prefix is not supported in XPath")
        if not uri:
            raise TypeError("setting default namespace is not supported in XPath")
    with quote_query_in_errors(query):
        checked, functions = _check(query, namespaces, variables, is_xml)
        return Plan(build(optimize(checked)), _exact(query), functions)


@lru_cache(maxsize=1)  # A new shape is checked for its rules, and at once again for its template.
def _check(
    query: str, namespaces: Namespaces, variables: Variables, is_xml: bool
) -> tuple[Expression, tuple[Function, ...]]:
    checker = Checker(dict(namespaces), dict(variables), is_xml)
    return checker.check(_parse(query)), tuple(checker.functions)


def checked_expression(
    query: str,
    namespaces: Namespaces = DEFAULT_NAMESPACES,
    variables: Variables = (),
    is_xml: bool = False,
) -> Expression:
    return _check(query, namespaces, variables, is_xml)[0]


_PLANS = ShapeCache(_compile, checked_expression, steering.in_plans)


def expression_of(query: str, *, is_xml: bool = False) -> Expression:
    """Optimizes a query without variables. Errors that lxml raises while it runs are raised now."""
    with quote_query_in_errors(query):
        checked = checked_expression(query, is_xml=is_xml)
        for part in walk(checked):
            if isinstance(part, Failure):
                raise XPathError(part.message)
            if isinstance(part, Call) and part.name.startswith("re:"):
                _check_pattern(part.arguments[1])
        return optimize(checked)


def _parse(query: str) -> Expression:
    parsed = parse_xpath(query)
    if may_read_content(query):
        check_places(parsed)
    return parsed


def _check_pattern(pattern: Expression) -> None:
    if isinstance(pattern, Constant):
        try:
            re.compile(str(pattern.value))
        except (re.error, OverflowError) as error:
            raise XPathError(f"Invalid regular expression: {error}") from None


def plan_of(expression: Expression, query: str) -> Plan:
    return Plan(build(expression), _exact(query), ())


def _exact(query: str) -> str:
    """A Plan takes no subclass of str, and str() would give the name of an enum's member."""
    return str.__str__(query)


def css_to_xpath(query: str, arena: Arena | None = None) -> str:
    """What CSS means depends on the arena's tree, which by default is lxml's."""
    if arena is not None and arena.tree == "html5":
        return html5_css_to_xpath(query, quirks=arena.in_quirks_mode)
    if arena is not None and arena.tree == "xml":
        return xml_css_to_xpath(query)
    return lxml_css_to_xpath(query)


def compile_css(query: str, arena: Arena | None = None) -> Plan:
    """For HTML."""
    return compile_xpath(css_to_xpath(query, arena))


def bind_variables(given: Mapping[str, object]) -> dict[str, Value]:
    """The values of variables as XPath has them. None is the empty node set."""
    return {name: _value(value) for name, value in given.items()}


def types_of(variables: Mapping[str, Value]) -> Variables:
    return tuple((name, _TYPES[type(value)]) for name, value in variables.items())


def _value(value: object) -> Value:
    if isinstance(value, bytes):
        return ascii_text(value)
    if isinstance(value, str):
        return check_characters(str.__str__(value))
    if value is None or isinstance(value, bool):
        return value
    if hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, list | tuple):
        if value:
            raise XPathError(f"Non-Element values not supported at this point - got {value[0]!r}")
        return None
    raise XPathError(f"Unknown return type: {type(value).__name__}")
