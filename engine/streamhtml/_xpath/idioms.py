"""Recognizes the ways to test one attribute, which then cost one look-up and no copy."""

import re

from streamhtml._css.function_names import HAS_WORD
from streamhtml._xpath.syntax import (
    AttributeTest,
    Axis,
    Call,
    Constant,
    Expression,
    Match,
    Path,
    Step,
    Test,
)

#: The functions and operators in which attribute_test() can find anything.
MAY_TEST_AN_ATTRIBUTE = frozenset(
    ["=", "!=", "boolean", "contains", "has-class", "starts-with", HAS_WORD]
)

_WORD = re.compile(r"[^ \t\r\n\f]+")
_SEARCHES = {
    "contains": Match.CONTAINS,
    "starts-with": Match.STARTS_WITH,
    HAS_WORD: Match.HTML_WORD,
}
_IMPLY_CONTAINS = frozenset(Match) - {Match.EXISTS, Match.DIFFERS}


def attribute_name(expression: Expression) -> str | None:
    """The name in `@name`, or in the string of it."""
    if isinstance(expression, Call) and expression.name == "string":
        expression = expression.arguments[0]
    match expression:
        case Path(None, (Step(Axis.ATTRIBUTE, Test.NAME, name, ()),)) if "\ufffd" not in name:
            return name
    return None


def attribute_test(call: Call) -> Expression | None:
    if call.name == "has-class":
        return _classes(call.arguments)
    if call.name == "boolean" and isinstance(call.arguments[0], Path):
        name = attribute_name(call.arguments[0])
        return AttributeTest(name, Match.EXISTS) if name else None
    match call.arguments:
        case (subject, Constant(str(value))):
            return _comparison(call.name, subject, value)
    return None


def _comparison(operator: str, subject: Expression, value: str) -> AttributeTest | None:
    name = attribute_name(subject)
    if name and isinstance(subject, Path) and operator in ("=", "!="):
        return AttributeTest(name, Match.EQUALS if operator == "=" else Match.DIFFERS, value)
    # With an empty value, the tests below are true for a missing attribute too, unlike an
    # AttributeTest.
    if not value:
        return None
    if name and operator in _SEARCHES:
        return AttributeTest(name, _SEARCHES[operator], value)
    match operator, subject:
        case "contains", Call(
            "concat", (Constant(" "), Call("normalize-space", (inner,)), Constant(" "))
        ):
            name = attribute_name(inner)
            if name and value[0] == value[-1] == " " and _WORD.fullmatch(value[1:-1]):
                return AttributeTest(name, Match.WORD, value[1:-1])
        case "=", Call("substring", (inner, start)):
            name = attribute_name(inner)
            length = Call("string-length", (inner,))
            if name and start == Call("-", (length, Constant(len(value) - 1.0))):
                return AttributeTest(name, Match.ENDS_WITH, value)
    return None


def _classes(arguments: tuple[Expression, ...]) -> Expression | None:
    tests = []
    for argument in arguments:
        match argument:
            case Constant(str(word)) if _WORD.fullmatch(word):
                tests.append(AttributeTest("class", Match.HTML_WORD, word))
            case _:
                return None
    return tests[0] if len(tests) == 1 else Call("and", tuple(tests))


def without_implied_tests(conditions: list[Expression]) -> list[Expression]:
    """Drops a test that the next one implies, such as `@class` before a test for a class."""
    kept: list[Expression] = []
    for condition in conditions:
        while kept and _implies(condition, kept[-1]):
            kept.pop()
        kept.append(condition)
    return kept


def _implies(test: Expression, guard: Expression) -> bool:
    if not (isinstance(test, AttributeTest) and isinstance(guard, AttributeTest)):
        return False
    return test.name == guard.name and (
        guard.match is Match.EXISTS
        or (
            guard.match is Match.CONTAINS
            and test.match in _IMPLY_CONTAINS
            and guard.value in test.value
            # Only one parameter of a shape is sure to be in itself, whatever its value.
            and guard.value.strip() == test.value.strip()
        )
    )
