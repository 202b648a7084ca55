"""The selectors that a stream can match: paths of hops that only go forward, and conditions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from streamhtml._xpath.syntax import AttributeTest, Expression, Test


class NotStreamable(Exception):
    """Its message completes the sentence "This needs a tree, because ..."."""


class Direction(IntEnum):
    CHILD = 0
    DESCENDANT = 1
    DESCENDANT_OR_SELF = 2
    SIBLING = 3
    SELF = 4


class Timing(IntEnum):
    """By when a condition on a node is sure to be decided."""

    AT_START = 0
    AT_END = 1
    LATER = 2


class NodeTest(NamedTuple):
    test: Test
    name: str = ""


ANY_NODE = NodeTest(Test.NODE)
ANY_ELEMENT = NodeTest(Test.ANY_NAME)


@dataclass(frozen=True, slots=True)
class All:
    conditions: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    conditions: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Not:
    condition: Condition


ALWAYS = All(())
NEVER = AnyOf(())


@dataclass(frozen=True, slots=True)
class Hop:
    direction: Direction
    test: NodeTest
    condition: Condition = ALWAYS
    #: If there is one, only the first node that passes it is taken from each context.
    guard: Condition | None = None

    def where(self, condition: Condition) -> Hop:
        return Hop(self.direction, self.test, all_of([self.condition, condition]), self.guard)


@dataclass(frozen=True, slots=True)
class OnTag:
    """An expression that reads only the node's name and attributes."""

    expression: Expression


@dataclass(frozen=True, slots=True)
class OnText:
    """An expression that reads only the node's string-value."""

    expression: Expression


@dataclass(frozen=True, slots=True)
class Exists:
    """The hop finds something from the node."""

    hop: Hop


@dataclass(frozen=True, slots=True)
class Reached:
    """The node lies in `direction` from some node that passes `test` and `condition`.

    With `nearest`, that must be the last earlier sibling to pass the test.
    """

    test: NodeTest
    condition: Condition
    direction: Direction
    nearest: bool = False


@dataclass(frozen=True, slots=True)
class NearestAncestor:
    """The nearest ancestor to pass `test` and `guard` has `condition`. Start tags decide both."""

    test: NodeTest
    guard: Condition
    condition: Condition


@dataclass(frozen=True, slots=True)
class SiblingCount:
    """Compares (n + offset) mod modulus with `bound`, for n earlier siblings that are counted."""

    test: NodeTest
    condition: Condition
    offset: int
    #: 0 for none.
    modulus: int
    operator: str
    bound: int


Condition = (
    All
    | AnyOf
    | Not
    | NodeTest
    | AttributeTest
    | OnTag
    | OnText
    | Exists
    | Reached
    | NearestAncestor
    | SiblingCount
)


@dataclass(frozen=True, slots=True)
class Route:
    """One branch of a selector."""

    is_absolute: bool
    hops: tuple[Hop, ...]
    #: The attribute of the last hop's node that is selected in its place, if any.
    attribute: str = ""


def all_of(conditions: Iterable[Condition]) -> Condition:
    """What is known early comes first, since it may spare the rest their gates."""
    parts = [
        part
        for condition in conditions
        for part in (condition.conditions if isinstance(condition, All) else [condition])
    ]
    return parts[0] if len(parts) == 1 else All(tuple(sorted(parts, key=timing_of)))


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = [condition for condition in conditions if condition != NEVER]
    return parts[0] if len(parts) == 1 else AnyOf(tuple(sorted(parts, key=timing_of)))


def timing_of(condition: Condition) -> Timing:
    match condition:
        case All(parts) | AnyOf(parts):
            return max(map(timing_of, parts), default=Timing.AT_START)
        case Not(inner):
            return timing_of(inner)
        case OnText():
            return Timing.AT_END
        case Exists(hop):
            if hop.direction is Direction.SIBLING or _looks_up(hop.condition):
                return Timing.LATER
            return Timing.AT_END
        case Reached(_, inner, direction):
            known = Timing.AT_END if direction is Direction.SIBLING else Timing.AT_START
            return Timing.AT_START if timing_of(inner) <= known else Timing.LATER
    return Timing.AT_START


def _looks_up(condition: Condition) -> bool:
    """Whether a condition on a descendant may outlast the ancestor that asks about it."""
    match condition:
        case All(parts) | AnyOf(parts):
            return any(map(_looks_up, parts))
        case Not(inner):
            return _looks_up(inner)
        case Exists(hop):
            return _looks_up(hop.condition)
        case Reached():
            return timing_of(condition) is Timing.LATER
    return False
