"""Finds ways for the planner to walk fewer nodes than an optimized expression names."""

from itertools import takewhile

from streamhtml._xpath.optimizer import optimized_call
from streamhtml._xpath.signatures import COMPARISONS
from streamhtml._xpath.syntax import (
    CONTEXT,
    IS_FIRST,
    POSITION,
    Axis,
    Call,
    Constant,
    Expression,
    Path,
    Step,
    Test,
    is_positional,
)

_ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)


def as_existence_test(call: Call) -> Expression | None:
    """Turns a test of a whole set of nodes into a search, which tables can answer."""
    match call:
        case Call("boolean", (Call("|", parts),)):
            return optimized_call("or", [optimized_call("boolean", [part]) for part in parts])
        case Call(operator, (Path(None, (*steps, last)), Constant() as value)) if (
            operator in COMPARISONS and (steps or last.axis not in (Axis.CHILD, Axis.ATTRIBUTE))
        ):
            last = last.where((*last.predicates, Call(operator, (CONTEXT, value))))
            return optimized_call("boolean", [Path(None, (*steps, last))])
    return None


def position_limit(predicate: Expression) -> float | None:
    """A position after which the predicate is never true."""
    match predicate:
        case Call("=" | "<" | "<=", (left, Constant(float(limit)))) if left == POSITION:
            return limit
        case Call("and", parts):
            limits = [limit for limit in map(position_limit, parts) if limit is not None]
            return min(limits, default=None)
    return None


def most_earlier_siblings(step: Step) -> float | None:
    """The most siblings of its own name that can come before a match, as in tr:nth-child(3)."""
    if step.test is not Test.NAME:
        return None
    for predicate in takewhile(lambda each: not is_positional(each), step.predicates):
        match predicate:
            case Call("=" | "<" | "<=", (Call("count", (counted,)), Constant(float(most)))):
                if counted in (_earlier(Test.ANY_NAME, ""), _earlier(Test.NAME, step.name)):
                    return most
    return None


def _earlier(test: Test, name: str) -> Path:
    return Path(None, (Step(Axis.PRECEDING_SIBLING, test, name),))


def with_first_children_merged(steps: tuple[Step, ...]) -> list[Step]:
    """Makes //a[1] one step, which looks at the <a> elements and not at every node's children."""
    merged: list[Step] = []
    for step in steps:
        if (
            step.predicates == (IS_FIRST,)
            and (step.axis, step.test) == (Axis.CHILD, Test.NAME)
            and merged[-1:] == [_ANY_DESCENDANT]
        ):
            is_first = Call("=", (Call("count", (_earlier(Test.NAME, step.name),)), Constant(0.0)))
            merged[-1] = Step(Axis.DESCENDANT, Test.NAME, step.name, (is_first,))
        else:
            merged.append(step)
    return merged
