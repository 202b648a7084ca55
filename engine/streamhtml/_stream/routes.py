"""Restates an optimized XPath as routes for a stream, or says why that cannot be done."""

from __future__ import annotations

from collections.abc import Sequence

from streamhtml._css.function_names import EARLIER_OF_TYPE, LATER_OF_TYPE, STATE
from streamhtml._stream import counting, leaves
from streamhtml._stream.patterns import (
    ALWAYS,
    ANY_ELEMENT,
    ANY_NODE,
    NEVER,
    Condition,
    Direction,
    Exists,
    Hop,
    NearestAncestor,
    NodeTest,
    Not,
    NotStreamable,
    OnTag,
    OnText,
    Reached,
    Route,
    Timing,
    TypeCount,
    all_of,
    any_of,
    has_more_parts,
    timing_of,
)
from streamhtml._xpath.idioms import attribute_name
from streamhtml._xpath.signatures import COMPARISONS
from streamhtml._xpath.syntax import (
    CONTEXT,
    IS_FIRST,
    POSITION,
    AttributeTest,
    Axis,
    Call,
    Constant,
    Expression,
    Path,
    Root,
    Step,
    Test,
    is_positional,
)

_FORWARD = {
    Axis.CHILD: Direction.CHILD,
    Axis.DESCENDANT: Direction.DESCENDANT,
    Axis.DESCENDANT_OR_SELF: Direction.DESCENDANT_OR_SELF,
    Axis.FOLLOWING_SIBLING: Direction.SIBLING,
    Axis.SELF: Direction.SELF,
}
_BACKWARD = {
    Axis.PARENT: Direction.CHILD,
    Axis.ANCESTOR: Direction.DESCENDANT,
    Axis.ANCESTOR_OR_SELF: Direction.DESCENDANT,
    Axis.PRECEDING_SIBLING: Direction.SIBLING,
}
#: What CSS that never matches, such as :hover, is translated to.
_NOWHERE = Call("=", (POSITION, Constant(0.0)))
_ANY_DESCENDANT = Hop(Direction.DESCENDANT_OR_SELF, ANY_NODE)
#: Limited because the matcher recurses on hops that stay at the same node.
_LONGEST_ROUTE = 200
#: Each positional predicate of a step doubles the size of its condition.
_MOST_NUMBERINGS = 12
#: Some predicates use an inner one twice, so a condition can double with each level of nesting.
_LARGEST_CONDITION = 50_000


def routes_of(nodes: Expression) -> list[Route]:
    match nodes:
        case Call("|", branches):
            return [route for branch in branches for route in routes_of(branch)]
        case Path(Call("|", branches), steps):
            return [route for branch in branches for route in routes_of(_continued(branch, steps))]
        case Path(None | Root() as start, steps):
            return [_route(start is not None, steps)]
    raise NotStreamable("it numbers or combines whole sets of nodes")


def _continued(start: Expression, steps: tuple[Step, ...]) -> Expression:
    return Path(start.start, start.steps + steps) if isinstance(start, Path) else Path(start, steps)


def _route(is_absolute: bool, steps: Sequence[Step]) -> Route:
    attribute = ""
    hops = _hops(steps[:-1] if steps and steps[-1].axis is Axis.ATTRIBUTE else steps)
    hops = hops or [Hop(Direction.SELF, ANY_NODE)]
    if steps and steps[-1].axis is Axis.ATTRIBUTE:
        attribute = attribute_name(Path(None, (steps[-1].where(()),))) or ""
        if not attribute:
            raise NotStreamable("it selects attributes other than by one name")
        if steps[-1].predicates:
            hops[-1] = hops[-1].where(_exists(steps[-1:]))
    if is_absolute and _may_stay_at_the_document(hops):
        raise NotStreamable("it tests the document node")
    if len(hops) > _LONGEST_ROUTE:
        raise NotStreamable(f"it has more than {_LONGEST_ROUTE} steps")
    return Route(is_absolute, tuple(hops), attribute)


def _may_stay_at_the_document(hops: list[Hop]) -> bool:
    first, *others = hops
    if first == _ANY_DESCENDANT and others:
        return others[0].direction is not Direction.SIBLING
    includes_self = first.direction is Direction.DESCENDANT_OR_SELF and first.test == ANY_NODE
    return includes_self or first.direction is Direction.SELF


def _hops(steps: Sequence[Step]) -> list[Hop]:
    hops: list[Hop] = []
    for step in steps:
        if step.axis not in _FORWARD:
            raise NotStreamable(f"it selects along the {step.axis} axis")
        first, *others = _hops_of_step(step)
        if first.direction is Direction.CHILD and hops[-1:] == [_ANY_DESCENDANT]:
            # A child's position is a condition on the child, whoever its parent is.
            condition = all_of([first.guard or ALWAYS, first.condition])
            hops[-1] = Hop(Direction.DESCENDANT, first.test, condition)
        else:
            hops += [first, *others]
    return hops


def _hops_of_step(step: Step) -> list[Hop]:
    if sum(map(is_positional, step.predicates)) > _MOST_NUMBERINGS:
        raise NotStreamable(f"a step numbers its nodes more than {_MOST_NUMBERINGS} times")
    test = NodeTest(step.test, step.name)
    hops = [Hop(_FORWARD[step.axis], test)]
    for predicate in step.predicates:
        hop = hops.pop()
        if not is_positional(predicate):
            hops.append(hop.where(_condition(predicate, test)))
        elif predicate == _NOWHERE:
            hops.append(hop.where(NEVER))
        elif hop.direction is Direction.CHILD:
            hops.append(counting.child_at(hop, predicate))
            _check_size(Exists(hops[-1]))
        elif hop.direction is Direction.SIBLING:
            hops += counting.sibling_at(hop, predicate)
        elif hop == Hop(Direction.DESCENDANT_OR_SELF, ANY_ELEMENT) and predicate == IS_FIRST:
            hops.append(Hop(Direction.SELF, ANY_ELEMENT))  # :scope
        else:
            raise NotStreamable(f"it numbers nodes along the {step.axis} axis")
    return hops


def _condition(predicate: Expression, subject: NodeTest) -> Condition:
    match predicate:
        case AttributeTest():
            return predicate
        case Constant(value):
            return ALWAYS if value else NEVER
        case Call("and", parts):
            return all_of(_condition(part, subject) for part in parts)
        case Call("or", parts):
            return any_of(_condition(part, subject) for part in parts)
        case Call("not", (inner,)):
            return Not(_condition(inner, subject))
        case Call("boolean", (Call("|", branches),)):
            return any_of(_condition(Call("boolean", (each,)), subject) for each in branches)
    if leaves.reads_only_tag(predicate):
        return OnTag(predicate)
    if leaves.reads_only_text(predicate):
        if subject.test in (Test.NODE, Test.COMMENT):
            raise NotStreamable("it tests the text of comments")
        if subject.test is Test.INSTRUCTION:
            raise NotStreamable("it tests the text of processing instructions")
        return OnText(predicate)
    condition = _condition_on_other_nodes(predicate)
    _check_size(condition)
    return condition


def _check_size(condition: Condition) -> None:
    if has_more_parts(condition, _LARGEST_CONDITION):
        raise NotStreamable("its predicates are too complex")


def _condition_on_other_nodes(predicate: Expression) -> Condition:
    match predicate:
        case Call(name, (Constant(state), _)) if name == STATE:
            raise NotStreamable(f"it asks for a state ({state}) that other elements decide")
        case Call("boolean", (Path(None, steps),)):
            return _exists(steps)
        case Call(operator, (Path(None, (*steps, last)), Constant() as value)) if (
            operator in COMPARISONS
        ):
            has_value = Call(operator, (CONTEXT, value))
            return _exists([*steps, last.where((*last.predicates, has_value))])
    if compared := counting.read_comparison(predicate):
        match compared.subject:
            case Call("count", (Path(None, (step,)),)):
                return _count(step, compared)
            case Call(name) if name == EARLIER_OF_TYPE:
                return TypeCount(
                    compared.offset, compared.modulus, compared.operator, compared.bound
                )
            case Call(name) if name == LATER_OF_TYPE:
                raise NotStreamable("it counts later siblings of a type that it does not name")
    if first := leaves.on_first_node(predicate):
        found = _exists(first.steps_if_it_holds)
        return any_of([found, Not(_exists(first.steps))]) if first.holds_without else found
    raise NotStreamable("a predicate combines the values of several nodes")


def _count(step: Step, compared: counting.Comparison) -> Condition:
    if step.is_positional:
        raise NotStreamable("it counts nodes that it also numbers")
    test = NodeTest(step.test, step.name)
    condition = all_of(_condition(predicate, test) for predicate in step.predicates)
    if step.axis is Axis.PRECEDING_SIBLING:
        return counting.earlier_siblings(test, condition, compared)
    if step.axis is Axis.FOLLOWING_SIBLING:
        return counting.later_siblings(test, condition, compared)
    return counting.by_thresholds(compared, lambda n: _exists([step.where(_nth(step, n))]))


def _nth(step: Step, number: int) -> tuple[Expression, ...]:
    is_nth = Call("=", (POSITION, Constant(float(number))))
    return step.predicates if number == 1 else (*step.predicates, is_nth)


def _exists(steps: Sequence[Step]) -> Condition:
    """Whether a relative path finds anything."""
    forward = next((i for i, step in enumerate(steps) if step.axis not in _FORWARD), len(steps))
    condition: Condition = ALWAYS
    if forward < len(steps):
        condition = _exists_off_the_way(steps[forward], steps[forward + 1 :])
        _check_size(condition)
    for hop in reversed(_hops(steps[:forward])):
        hop = hop.where(condition)
        itself = all_of([hop.test, hop.condition])
        if hop.direction is Direction.SELF:
            condition = itself
        elif hop.direction is Direction.DESCENDANT_OR_SELF:
            below = Hop(Direction.DESCENDANT, hop.test, hop.condition)
            condition = any_of([itself, Exists(below)])
            _check_size(condition)
        else:
            condition = Exists(hop)
    return condition


def _exists_off_the_way(step: Step, rest: Sequence[Step]) -> Condition:
    """_exists() for a path whose first step is not along a forward axis."""
    on_tag = Call("boolean", (Path(None, (step, *rest)),))
    if leaves.reads_only_tag(on_tag):
        name = attribute_name(on_tag.arguments[0])
        return leaves.has_attribute(name) if name else OnTag(on_tag)
    if step.axis not in _BACKWARD:
        raise NotStreamable(f"a predicate looks along the {step.axis} axis")
    test = NodeTest(step.test, step.name)
    if test == ANY_NODE and step.axis is not Axis.PRECEDING_SIBLING:
        raise NotStreamable(f"{step.axis}::node() may be the document node")
    if _NOWHERE in step.predicates:
        return NEVER
    if _BACKWARD[step.axis] is Direction.DESCENDANT and IS_FIRST in step.predicates:
        return _nearest_ancestor(step, rest)
    nearest = step.axis is Axis.PRECEDING_SIBLING and step.predicates[:1] == (IS_FIRST,)
    condition = all_of([_unnumbered(step, step.predicates[nearest:]), _exists(rest)])
    reached = Reached(test, condition, _BACKWARD[step.axis], nearest)
    if step.axis is Axis.ANCESTOR_OR_SELF:
        return any_of([all_of([test, condition]), reached])
    return reached


def _nearest_ancestor(step: Step, rest: Sequence[Step]) -> Condition:
    """Reads ancestor::a[b][1][c], which is how :lang() finds an element's language."""
    test = NodeTest(step.test, step.name)
    place = step.predicates.index(IS_FIRST)
    guard = _unnumbered(step, step.predicates[:place])
    condition = all_of([_unnumbered(step, step.predicates[place + 1 :]), _exists(rest)])
    if timing_of(all_of([guard, condition])) is not Timing.AT_START:
        raise NotStreamable("it asks more of the nearest ancestor than its start tag tells")
    above = NearestAncestor(test, guard, condition)
    if step.axis is Axis.ANCESTOR:
        return above
    is_nearest = all_of([test, guard])
    return any_of([all_of([is_nearest, condition]), all_of([Not(is_nearest), above])])


def _unnumbered(step: Step, predicates: Sequence[Expression]) -> Condition:
    if any(map(is_positional, predicates)):
        raise NotStreamable(f"it numbers nodes along the {step.axis} axis")
    return all_of(_condition(each, NodeTest(step.test, step.name)) for each in predicates)
