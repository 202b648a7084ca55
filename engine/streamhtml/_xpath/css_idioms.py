"""Recognizes the roundabout XPath that cssselect writes for a few selectors."""

from streamhtml._xpath.html5_names import case_may_differ
from streamhtml._xpath.syntax import (
    IS_FIRST,
    Axis,
    Call,
    Constant,
    Expression,
    Path,
    Step,
    Test,
    can_fail,
)

_PARENT_ELEMENT = Step(Axis.PARENT, Test.ANY_NAME)
_ANY_CHILD = Step(Axis.CHILD, Test.ANY_NAME)


def in_first_child(call: Call) -> Expression | None:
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
                is_held = _exists(parent.along(Axis.PARENT))
                is_later = _exists(ancestor.along(Axis.PRECEDING_SIBLING))
                return _exists(ancestor.where((is_held, Call("not", (is_later,)))))
    return None


def only_child(condition: Call, step: Step) -> Expression:
    """Rewrites `count(parent::*/child::a) = 1` on an `a` as a test of its siblings, which streams.

    That is how cssselect writes :only-child and :only-of-type before 1.5.
    """
    match condition:
        case Call("=", (Call("count", (Path(None, (parent, children)),)), Constant(1.0))) if (
            parent == _PARENT_ELEMENT
            and step.test in (Test.NAME, Test.ANY_NAME)
            and step.axis not in (Axis.ATTRIBUTE, Axis.NAMESPACE)
            and children in (_ANY_CHILD, Step(Axis.CHILD, step.test, step.name))
        ):
            sides = (Axis.PRECEDING_SIBLING, Axis.FOLLOWING_SIBLING)
            siblings = (Path(None, (children.along(axis),)) for axis in sides)
            is_alone = (Call("=", (Call("count", (each,)), Constant(0.0))) for each in siblings)
            return Call("and", (*is_alone, _exists(parent)))
    return condition


def with_name_test(step: Step) -> Step:
    """Rewrites `*[name() = "a"]`, which is how CSS spells a name such as "og:title", as `a`."""
    if step.test is not Test.ANY_NAME or step.axis is Axis.NAMESPACE:
        return step
    match step.predicates[0]:
        case Call("=", (Call("name" | "local-name", (Path(None, ()),)), Constant(str(name)))):
            # In the html5 tree a name test ignores case, and a comparison does not.
            kept = step.predicates if case_may_differ(name) else step.predicates[1:]
            return Step(step.axis, Test.NAME, name, kept)
    return step


def _exists(step: Step) -> Expression:
    return Call("boolean", (Path(None, (step,)),))
