"""Rewrites a checked expression into a cheaper one that means the same.

Most rules recognize what parsel's CSS translation writes, which people also write by hand.
"""

from itertools import takewhile

from streamhtml._xpath.html5_names import case_may_differ
from streamhtml._xpath.idioms import attribute_test, without_implied_tests
from streamhtml._xpath.signatures import COMPARISONS
from streamhtml._xpath.syntax import (
    CONTEXT,
    IS_FIRST,
    OWN_TEXT,
    POSITION,
    Axis,
    Call,
    Constant,
    Expression,
    Filter,
    Path,
    Step,
    Test,
    can_fail,
    is_positional,
)

_ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)
_ANY_ELEMENT_BELOW = Step(Axis.DESCENDANT_OR_SELF, Test.ANY_NAME)
_PARENT_ELEMENT = Step(Axis.PARENT, Test.ANY_NAME)
_ANY_CHILD = Step(Axis.CHILD, Test.ANY_NAME)
_SELF = Step(Axis.SELF, Test.NODE)
_FORWARD = frozenset(
    [Axis.CHILD, Axis.DESCENDANT, Axis.DESCENDANT_OR_SELF, Axis.FOLLOWING_SIBLING]
) | {Axis.ATTRIBUTE, Axis.SELF}
_LONGEST_NESTED_PATH = 16


def optimize(expression: Expression) -> Expression:
    if isinstance(expression, Path):
        return _path(expression)
    if isinstance(expression, Filter):
        return Filter(optimize(expression.nodes), _predicates(expression.predicates))
    if isinstance(expression, Call):
        return _call(expression.name, [optimize(argument) for argument in expression.arguments])
    return expression


def _call(name: str, arguments: list[Expression]) -> Expression:
    if name in ("and", "or"):
        arguments = [part for argument in arguments for part in _parts(argument, name)]
        if name == "and":
            arguments = without_implied_tests(arguments)
        return arguments[0] if len(arguments) == 1 else Call(name, tuple(arguments))
    call = Call(name, tuple(arguments))
    if test := attribute_test(call):
        return test
    if name == "<" and (test := _in_first_child(call)):
        return test
    if name == "boolean":
        match arguments[0]:
            case Constant(value):
                return Constant(bool(value) and value == value)
            case Path(None, steps) if len(steps) > 1:
                return _exists(steps)
            # As in :empty. A comparison needs only the first byte of the text.
            case text if text in (OWN_TEXT, Call("string-length", (OWN_TEXT,))):
                return Call("not", (Call("=", (CONTEXT, Constant(""))),))
    return call


def _in_first_child(call: Call) -> Expression | None:
    """`count(A | B) < count(A) + count(B)`, for A = `ancestor::c` and B = `ancestor::p/c[1]`.

    cssselect's :disabled uses this to ask whether A and B have a node in common. Run as written,
    it would list both sets for every node, which is quadratic.
    """
    match call.arguments[0]:
        case Call("count", (Call("|", (a, Path(None, (parent, Step(name=name))) as b)),)):
            ancestor = Step(Axis.ANCESTOR, Test.NAME, name)
            if (
                call.arguments[1] == Call("+", (Call("count", (a,)), Call("count", (b,))))
                and a == Path(None, (ancestor,))
                and b.steps[1] == Step(Axis.CHILD, Test.NAME, name, (IS_FIRST,))
                and parent.axis is Axis.ANCESTOR
                and not (parent.is_positional or can_fail(b))
            ):
                is_held = _exists((parent.along(Axis.PARENT),))
                is_later = _exists((ancestor.along(Axis.PRECEDING_SIBLING),))
                return _exists((ancestor.where((is_held, Call("not", (is_later,)))),))
    return None


def _parts(expression: Expression, operator: str) -> tuple[Expression, ...]:
    if isinstance(expression, Call) and expression.name == operator:
        return expression.arguments
    return (expression,)


def _exists(steps: tuple[Step, ...]) -> Expression:
    """Rewrites boolean(a/b/c) as boolean(a[b[c]]), which can stop at the first match."""
    path = Path(None, steps)
    if (
        1 < len(steps) <= _LONGEST_NESTED_PATH
        and all(step.axis in _FORWARD for step in steps[1:])
        and not can_fail(path)
    ):
        rest = _call("boolean", [Path(None, steps[1:])])
        path = Path(None, (steps[0].where((*steps[0].predicates, rest)),))
    return Call("boolean", (path,))


def _predicates(predicates: tuple[Expression, ...]) -> tuple[Expression, ...]:
    """Splits conjunctions, so that [a and position() = 1] becomes [position() = 1][a]."""
    result: list[Expression] = []
    for predicate in map(optimize, predicates):
        parts = _parts(predicate, "and")
        positional = [part for part in parts if is_positional(part)]
        if len(parts) == 1 or can_fail(predicate):
            result.append(predicate)
            continue
        if positional:
            result.append(_call("and", positional))
        result += [part for part in parts if part not in positional]
    return tuple(result)


def _only_child(condition: Expression, step: Step) -> Expression:
    """Rewrites `count(parent::*/child::a) = 1` on an `a` as a test of its siblings, which streams.

    That is how cssselect writes :only-child and :only-of-type before 1.5.
    """
    match condition:
        case Call("and" | "or" | "not" | "boolean" as name, arguments):
            return Call(name, tuple(_only_child(each, step) for each in arguments))
        case Call("=", (Call("count", (Path(None, (parent, children)),)), Constant(1.0))) if (
            parent == _PARENT_ELEMENT
            and step.test in (Test.NAME, Test.ANY_NAME)
            and step.axis not in (Axis.ATTRIBUTE, Axis.NAMESPACE)
            and children in (_ANY_CHILD, Step(Axis.CHILD, step.test, step.name))
        ):
            sides = (Axis.PRECEDING_SIBLING, Axis.FOLLOWING_SIBLING)
            siblings = (Path(None, (children.along(axis),)) for axis in sides)
            is_alone = (Call("=", (Call("count", (each,)), Constant(0.0))) for each in siblings)
            return Call("and", (*is_alone, _exists((parent,))))
    return condition


def _step(step: Step) -> Step:
    if not step.predicates:
        return step
    step = step.where(_predicates(tuple(_only_child(each, step) for each in step.predicates)))
    if step.test is Test.ANY_NAME and step.axis is not Axis.NAMESPACE:
        match step.predicates[0]:
            # How CSS spells a name that XPath cannot, such as "og:title".
            case Call("=", (Call("name" | "local-name", (Path(None, ()),)), Constant(str(name)))):
                # In the html5 tree a name test ignores case, and a comparison does not.
                kept = step.predicates if case_may_differ(name) else step.predicates[1:]
                return Step(step.axis, Test.NAME, name, kept)
    return step


def _path(path: Path) -> Expression:
    start = path.start and optimize(path.start)
    steps: list[Step] = []
    if isinstance(start, Path):
        steps, start = list(start.steps), start.start
    for step in map(_step, path.steps):
        if step == _SELF:
            continue
        if steps and step.axis is Axis.ATTRIBUTE and steps[-1] == _ANY_DESCENDANT:
            steps[-1] = _ANY_ELEMENT_BELOW
        elif step.axis is Axis.CHILD and _ends_in_all_parents(steps) and not step.is_positional:
            steps.pop()
            step = Step(Axis.DESCENDANT, step.test, step.name, step.predicates)
        steps.append(step)
    return Path(start, tuple(steps))


def _ends_in_all_parents(steps: list[Step]) -> bool:
    """Whether the last step selects every node that has children in the subtrees before it."""
    if steps[-1:] == [_ANY_DESCENDANT]:
        return True
    # descendant-or-self::* misses only the document node, which cannot follow a name test.
    return (
        len(steps) > 1
        and steps[-1] == _ANY_ELEMENT_BELOW
        and steps[-2].test in (Test.NAME, Test.ANY_NAME)
    )


def as_existence_test(call: Call) -> Expression | None:
    """Turns a test of a whole set of nodes into a search, which tables can answer."""
    match call:
        case Call("boolean", (Call("|", parts),)):
            return _call("or", [_call("boolean", [part]) for part in parts])
        case Call(operator, (Path(None, (*steps, last)), Constant() as value)) if (
            operator in COMPARISONS and (steps or last.axis not in (Axis.CHILD, Axis.ATTRIBUTE))
        ):
            last = last.where((*last.predicates, Call(operator, (CONTEXT, value))))
            return _call("boolean", [Path(None, (*steps, last))])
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
