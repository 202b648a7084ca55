"""Finds the parameters of an XPath whose values steer its compilation.

A string or a number is *free* only in the places listed here, where nothing but the evaluator reads
it. Anywhere else, a *rule* puts all or part of its value back into the shape. A new optimization
that reads a constant needs a rule here.
"""

from collections.abc import Callable, Iterator

from streamhtml._css.function_names import HAS_WORD
from streamhtml._xpath.html5_names import case_may_differ
from streamhtml._xpath.signatures import COMPARISONS
from streamhtml._xpath.syntax import Call, Constant, Expression, Path, walk

#: Takes a parameter and its stand-in, and gives the text to compile in the stand-in's place.
Rule = Callable[[str, str], str]
#: Takes a call and one of its arguments, and tells whether a constant is free there.
Freedom = Callable[[Call, Constant], bool]

_READ_BY_THE_EVALUATOR = frozenset(
    """
    + - * div mod concat contains has-class id normalize-space number re:match re:replace re:test
    starts-with string string-length substring substring-after substring-before
    """.split()
) | {*COMPARISONS, HAS_WORD, "unary -"}
_TESTS_OF_TEXT = frozenset(["=", "!=", "contains", "starts-with", HAS_WORD])


def in_plans(call: Call, constant: Constant) -> bool:
    """The planner turns a number into a limit on a walk, but leaves its size to the evaluator."""
    if call.name == "translate":
        return constant is call.arguments[0]
    return call.name in _READ_BY_THE_EVALUATOR


def on_streams(call: Call, constant: Constant) -> bool:
    """A stream unrolls numbers, and it asks in advance whether a test holds for a missing node.

    That answer is the same for every string if the other side of the test is then blank.
    """
    if not isinstance(constant.value, str):
        return False
    if call.name in _TESTS_OF_TEXT:
        return constant is call.arguments[1] and _is_blank_without_nodes(call.arguments[0])
    return call.name == "has-class"


def _is_blank_without_nodes(expression: Expression) -> bool:
    match expression:
        case Constant(str(text)):
            return not text.strip()
        case Call("concat" | "normalize-space" | "string", arguments):
            return all(map(_is_blank_without_nodes, arguments))
        case Call("substring" | "name" | "local-name", (subject, *_)):
            return _is_blank_without_nodes(subject)
    return isinstance(expression, Path)


def whole_value(parameter: str, stand_in: str) -> str:
    return parameter


def _same_length(parameter: str, stand_in: str) -> str:
    return stand_in.ljust(len(parameter), stand_in[0])


def _unless_unusual(name: str, stand_in: str) -> str:
    return name if case_may_differ(name) or "\ufffd" in name else stand_in


def rules_of(checked: Expression, is_free: Freedom) -> Iterator[tuple[str | float, Rule]]:
    """Each constant that is not free, with its rule. A string is given without its whitespace."""
    for call in walk(checked):
        if isinstance(call, Call):
            yield from _rules_of_idioms(call)
            for argument in call.arguments:
                if isinstance(argument, Constant) and not is_free(call, argument):
                    yield _bare(argument.value), whole_value


def _rules_of_idioms(call: Call) -> Iterator[tuple[str | float, Rule]]:
    match call:
        # The optimizer makes this a name test.
        case Call("=", (Call("name" | "local-name"), Constant(str(name)))):
            yield _bare(name), _unless_unusual
        # This is how CSS writes "ends with", if the number agrees with the string's length.
        case Call("=", (Call("substring", (_, Call("-", (_, length)))), Constant(str(suffix)))):
            yield _bare(suffix), _same_length
            if isinstance(length, Constant):
                yield length.value, whole_value


def _bare(value: str | float) -> str | float:
    return value.strip() if isinstance(value, str) else value
