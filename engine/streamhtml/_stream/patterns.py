"""The selectors that a stream can match.

A *route* is a path made of *hops*. A hop is an XPath step that only goes forward in the page, with
its predicates expressed as a condition.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from streamhtml._xpath.syntax import AttributeTest, Expression, Test


class NotStreamable(Exception):
    """Its message completes the sentence "This needs a tree, because ..."."""


class Direction(IntEnum):
    CHILD = auto()
    DESCENDANT = auto()
    DESCENDANT_OR_SELF = auto()
    SIBLING = auto()
    SELF = auto()


class Timing(IntEnum):
    """When a condition on a node is sure to be decided: at its start tag, its end, or later."""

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


class Hop(NamedTuple):
    direction: Direction
    test: NodeTest
    condition: Condition = ALWAYS
    #: If set, the hop takes only the first node that passes this, from each context node.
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
    """Holds if the hop, taken from this node, finds a match."""

    hop: Hop


@dataclass(frozen=True, slots=True)
class Reached:
    """Holds if this node lies in `direction` from a node that passes `test` and `condition`.

    This is how a stream looks backward. With `nearest`, that other node must be the closest earlier
    sibling that passes `test`.
    """

    test: NodeTest
    condition: Condition
    direction: Direction
    nearest: bool = False


@dataclass(frozen=True, slots=True)
class NearestAncestor:
    """Holds if the nearest ancestor that passes `test` and `guard` also passes `condition`.

    Both `guard` and `condition` must be decidable at a start tag.
    """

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


@dataclass(frozen=True, slots=True)
class TypeCount:
    """As SiblingCount, for the earlier siblings that have the node's own name."""

    offset: int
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
    | TypeCount
)


class Route(NamedTuple):
    """One branch of a selector."""

    is_absolute: bool
    hops: tuple[Hop, ...]
    #: The attribute of the last hop's node that is selected in its place, if any.
    attribute: str = ""


def all_of(conditions: Iterable[Condition]) -> Condition:
    """The conjunction, ordered so that conditions that are decided early are tested first.

    If one of those fails, the matcher need not create gates for the others.
    """
    parts: list[Condition] = []
    for condition in conditions:
        parts += condition.conditions if isinstance(condition, All) else (condition,)
    return parts[0] if len(parts) == 1 else All(tuple(sorted(parts, key=timing_of)))


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = [condition for condition in conditions if condition != NEVER]
    return parts[0] if len(parts) == 1 else AnyOf(tuple(sorted(parts, key=timing_of)))


def has_more_parts(condition: Condition, most: int) -> bool:
    """A part that is shared counts once for each use. It takes O(most) time."""
    pending = [condition]
    for _ in range(most):
        match pending.pop():
            case All(parts) | AnyOf(parts):
                pending += parts
            case Not(inner) | Reached(_, inner) | SiblingCount(_, inner):
                pending.append(inner)
            case Exists(Hop(_, _, inner, guard)) | NearestAncestor(_, guard, inner):
                pending += (inner, guard) if guard else (inner,)
        if not pending:
            return False
    return True


def timing_of(condition: Condition) -> Timing:
    match condition:
        case AttributeTest():
            return Timing.AT_START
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
    """Whether a condition on a descendant may still be undecided when the ancestor closes."""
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
