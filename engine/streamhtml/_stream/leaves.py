"""Recognises predicates that read only one node. A stream runs those on the XPath evaluator."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from streamhtml._css.function_names import OF_ELEMENT, TAG_STATE
from streamhtml._tree.lxml_builder import build_lxml_tree
from streamhtml._xpath.compiler import plan_of
from streamhtml._xpath.syntax import (
    CONTEXT,
    IS_FIRST,
    AttributeTest,
    Axis,
    Call,
    Constant,
    Expression,
    Match,
    Path,
    Step,
    Test,
    walk,
)

#: Functions that need the elements around their node.
_SEARCH_THE_PAGE = ("id", "xml namespace-uri", *OF_ELEMENT)
_NAMES = ("name", "local-name", "namespace-uri", "xml local-name")
#: Functions whose result depends on more than their arguments.
_LOOK_AROUND = ("position", "last", "re:match", *_SEARCH_THE_PAGE)


def has_attribute(name: str) -> AttributeTest:
    return AttributeTest(name, Match.EXISTS)


def _reads_only(expression: Expression, allowed: Callable[[Expression], bool]) -> bool:
    if isinstance(expression, Constant) or allowed(expression):
        return True
    return (
        isinstance(expression, Call)
        and expression.name not in (*_LOOK_AROUND, *_NAMES, "has-class")
        and all(_reads_only(argument, allowed) for argument in expression.arguments)
    )


def reads_only_text(expression: Expression) -> bool:
    return _reads_only(expression, lambda part: part == CONTEXT)


def reads_only_tag(expression: Expression) -> bool:
    return _reads_only(expression, _is_on_tag)


def _is_on_tag(expression: Expression) -> bool:
    match expression:
        case AttributeTest():
            return True
        case Call(name, arguments) if name in ("has-class", TAG_STATE):
            return all(map(reads_only_tag, arguments))
        case Call(name, (argument,)) if name in _NAMES:
            return argument == CONTEXT or _is_on_tag(argument)
        case Path(None, (Step(Axis.ATTRIBUTE, _, _, predicates),)):
            return all(
                isinstance(part, Constant) or part == CONTEXT or _is_local_call(part)
                for predicate in predicates
                for part in walk(predicate)
            )
    return False


def _is_local_call(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.name not in _SEARCH_THE_PAGE


class OnFirstNode(NamedTuple):
    """A predicate on a path's string value, which XPath takes from the path's first node."""

    steps: tuple[Step, ...]
    #: A path that finds that first node only if the predicate holds for it.
    steps_if_it_holds: tuple[Step, ...]
    holds_without: bool


def on_first_node(predicate: Expression) -> OnFirstNode | None:
    """Reads predicates such as contains(text(), "x") and normalize-space(a/@href) = "y"."""
    path = next((part for part in walk(predicate) if isinstance(part, Path)), None)
    if path is None or path.start is not None or not path.steps:
        return None
    string = Call("string", (path,))
    if not _reads_only(predicate, lambda part: part == string):
        return None
    step, *rest = path.steps
    value = CONTEXT
    match rest:
        case [Step(Axis.ATTRIBUTE, Test.NAME, name, ())]:
            step = step.where((*step.predicates, has_attribute(name)))
            value = Path(None, tuple(rest))
        case [_, *_]:
            return None
    if step.axis not in (Axis.CHILD, Axis.FOLLOWING_SIBLING):
        return None
    first = step.predicates if step.predicates[-1:] == (IS_FIRST,) else (*step.predicates, IS_FIRST)
    on_value = _substitute(predicate, string, Call("string", (value,)))
    on_nothing = plan_of(_substitute(predicate, string, Constant("")), "")
    holds_without = on_nothing.evaluate(build_lxml_tree(b""), 0, inf, None)
    return OnFirstNode((step,), (step.where((*first, on_value)),), holds_without)


def _substitute(expression: Expression, old: Expression, new: Expression) -> Expression:
    if expression == old:
        return new
    if isinstance(expression, Call):
        return Call(expression.name, tuple(_substitute(a, old, new) for a in expression.arguments))
    return expression
