"""Turns predicates on positions and counts into conditions for a stream.

A position from the start is a count of earlier siblings, which the matcher keeps. A position from
the end becomes a test of whether that many later siblings exist.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, floor

from streamhtml._stream.patterns import (
    ALWAYS,
    Condition,
    Direction,
    Exists,
    Hop,
    NodeTest,
    Not,
    NotStreamable,
    SiblingCount,
    Timing,
    all_of,
    any_of,
    timing_of,
)
from streamhtml._xpath.signatures import COMPARISONS
from streamhtml._xpath.syntax import POSITION, Call, Constant, Expression

#: The most later siblings that a condition may wait for. Each costs the matcher one more step.
_FARTHEST = 12
_LAST = Call("last")
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


@dataclass(frozen=True)
class Comparison:
    """(subject + offset) mod modulus, compared with a bound. A modulus of 0 means no mod."""

    subject: Expression
    operator: str
    bound: int
    offset: int = 0
    modulus: int = 0


def _integer(expression: Expression) -> int | None:
    match expression:
        case Constant(float(value)) if abs(value) < 2**31 and floor(value) == ceil(value):
            return int(value)
        case Call("unary -", (inner,)) if (magnitude := _integer(inner)) is not None:
            return -magnitude
    return None


def _without_offset(expression: Expression) -> tuple[Expression, int]:
    match expression:
        case Call("+" | "-" as sign, (subject, term)) if (offset := _integer(term)) is not None:
            return subject, offset if sign == "+" else -offset
    return expression, 0


def read_comparison(predicate: Expression) -> Comparison | None:
    match predicate:
        case Call(operator, (subject, right)) if operator in COMPARISONS:
            bound = _integer(right)
            modulus = 0
            if isinstance(subject, Call) and subject.name == "mod":
                modulus = _integer(subject.arguments[1]) or 0
                subject = subject.arguments[0] if modulus else subject
            subject, offset = _without_offset(subject)
            return None if bound is None else Comparison(subject, operator, bound, offset, modulus)
    return None


def earlier_siblings(test: NodeTest, counted: Condition, compared: Comparison) -> Condition:
    if timing_of(counted) is Timing.LATER:
        raise NotStreamable("it counts siblings by a condition that outlasts them")
    return SiblingCount(
        test, counted, compared.offset, compared.modulus, compared.operator, compared.bound
    )


def later_siblings(test: NodeTest, counted: Condition, compared: Comparison) -> Condition:
    def at_least(number: int) -> Condition:
        if number > _FARTHEST:
            raise NotStreamable(f"it counts more than {_FARTHEST} siblings from the end")
        further = at_least(number - 1) if number > 1 else ALWAYS
        return Exists(Hop(Direction.SIBLING, test, all_of([counted, further])))

    return by_thresholds(compared, at_least)


def by_thresholds(compared: Comparison, at_least: Callable[[int], Condition]) -> Condition:
    """Rewrites a comparison of a count in terms of at_least(n), for n of 1 or more."""
    if compared.modulus:
        raise NotStreamable("it takes every nth node from the end")

    def reaches(number: int) -> Condition:
        return at_least(number) if number > 0 else ALWAYS

    bound = compared.bound - compared.offset
    if compared.operator in ("=", "!="):
        exactly = all_of([reaches(bound), Not(reaches(bound + 1))])
        return exactly if compared.operator == "=" else Not(exactly)
    enough = reaches(bound + (compared.operator in (">", "<=")))
    return enough if compared.operator in (">", ">=") else Not(enough)


def child_at(hop: Hop, predicate: Expression) -> Hop:
    """Adds a predicate on position to a hop along the child axis."""
    counted = all_of([hop.guard or ALWAYS, hop.condition])
    condition = _position(hop.test, counted, predicate)
    is_one_place = isinstance(condition, SiblingCount) and (
        condition.operator == "=" and not condition.modulus
    )
    if is_one_place and timing_of(counted) is Timing.AT_START:
        # As a guard, it stops the matcher waiting for later children, so a query can be done
        # sooner.
        return Hop(hop.direction, hop.test, guard=all_of([counted, condition]))
    return hop.where(condition)


def _position(test: NodeTest, counted: Condition, predicate: Expression) -> Condition:
    match predicate:
        case Call("and" | "or" as junction, parts):
            conditions = [_position(test, counted, part) for part in parts]
            return all_of(conditions) if junction == "and" else any_of(conditions)
        case Call("not", (inner,)):
            return Not(_position(test, counted, inner))
        case Call(operator, (left, right)) if left == POSITION and operator in COMPARISONS:
            end, offset = _without_offset(right)
            if end == _LAST:
                return later_siblings(test, counted, Comparison(end, _REVERSED[operator], -offset))
    compared = read_comparison(predicate)
    if compared is None or compared.subject != POSITION:
        raise NotStreamable("it computes with position() or last()")
    return earlier_siblings(test, counted, replace(compared, offset=compared.offset + 1))


def sibling_at(hop: Hop, predicate: Expression) -> list[Hop]:
    """Rewrites following-sibling::x[n] as n hops, each to the first matching later sibling."""
    compared = read_comparison(predicate)
    if (
        compared is None
        or compared != Comparison(POSITION, "=", compared.bound)
        or not 1 <= compared.bound <= _FARTHEST
        or hop.guard is not None
        or timing_of(hop.condition) is not Timing.AT_START
    ):
        raise NotStreamable("it numbers later siblings other than by a small number")
    return [Hop(hop.direction, hop.test, guard=hop.condition)] * compared.bound
