"""Flattens routes into the tables that the matcher runs. program.pyx copies them into C."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import pairwise

from streamhtml._stream import patterns
from streamhtml._stream.patterns import (
    ALWAYS,
    ANY_ELEMENT,
    ANY_NODE,
    Condition,
    Direction,
    Hop,
    NodeTest,
    Route,
)
from streamhtml._xpath import syntax
from streamhtml._xpath.checker import TOO_DEEP
from streamhtml._xpath.compiler import plan_of
from streamhtml._xpath.evaluator import Plan
from streamhtml._xpath.syntax import CONTEXT, OWN_TEXT, AttributeTest, Call, Constant, Match

NONE = -1


class Role(IntEnum):
    """What the matcher does when a node passes a step. matcher.pyx explains entries and hits."""

    #: A match goes on to the next step or, from the last, is a hit.
    SELECT = auto()
    #: A match makes the gate of the innermost context true.
    EXIST = auto()
    #: It selects nothing. A condition asks whether the current node is on its axis from an entry.
    PROBE = auto()
    #: A match is counted among its siblings.
    COUNT = auto()
    #: Conditions on descendants read the nearest node that passed the guard, and no outer one.
    NEAREST = auto()
    #: Every element is counted among its siblings of the same name.
    COUNT_TYPES = auto()


class Check(IntEnum):
    """The kinds of test. The comments say what Test.operand is the index of."""

    ALL = auto()  # the first test, which `sibling` links to the others
    ANY = auto()
    NOT = auto()  # a test
    NAME = auto()
    ATTRIBUTE = auto()
    TAG_PLAN = auto()  # a plan
    CONTAINS_TEXT = auto()
    EQUALS_TEXT = auto()
    STARTS_WITH_TEXT = auto()
    TEXT_PLAN = auto()  # a plan
    EXISTS_BELOW = auto()  # an EXIST step
    REACHED = auto()  # a PROBE or NEAREST step
    SIBLING_COUNT = auto()  # a COUNT step
    TYPE_COUNT = auto()  # the COUNT_TYPES step


@dataclass(slots=True)
class Step:
    axis: Direction
    role: Role
    test: NodeTest
    guard: int = NONE
    condition: int = NONE
    next: int = NONE
    attribute: str = ""


@dataclass(slots=True)
class Test:
    check: Check
    operand: int = NONE
    sibling: int = NONE
    test: NodeTest = ANY_NODE
    #: How an attribute is compared, or for a count the comparison operator.
    match: Match | str = Match.EXISTS
    name: str = ""
    value: str = ""
    offset: int = 0
    modulus: int = 0
    bound: int = 0


class Tables:
    """Selectors are numbered in the order in which they are added."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.tests: list[Test] = []
        self.plans: list[Plan] = []
        #: For each path, its first step and whether it starts at the document.
        self.paths: list[tuple[int, bool]] = []
        #: For each selector, the index of its first path.
        self.selectors: list[int] = []
        #: The first steps of the paths that end in probes, which all start at the document.
        self.probes: list[int] = []
        self._shared: dict[tuple[Role, Hop], int] = {}
        self._reached: dict[patterns.Reached, int] = {}

    def add_selector(self, routes: Iterable[Route]) -> None:
        self.selectors.append(len(self.paths))
        for route in routes:
            try:
                steps = [self._step(Role.SELECT, hop) for hop in route.hops]
            except RecursionError:
                raise ValueError(f"a selector is nested too deeply: {TOO_DEEP}") from None
            for step, following in pairwise(steps):
                self.steps[step].next = following
            self.steps[steps[-1]].attribute = route.attribute
            self.paths.append((steps[0], route.is_absolute))

    def _step(self, role: Role, hop: Hop) -> int:
        guard = NONE if hop.guard is None else self._test(hop.guard)
        condition = NONE if hop.condition == ALWAYS else self._test(hop.condition)
        self.steps.append(Step(hop.direction, role, hop.test, guard, condition))
        return len(self.steps) - 1

    def _shared_step(self, role: Role, hop: Hop) -> int:
        if (role, hop) not in self._shared:
            self._shared[role, hop] = self._step(role, hop)
        return self._shared[role, hop]

    def _probe(self, reached: patterns.Reached) -> int:
        if reached not in self._reached:
            start = self._step(
                Role.SELECT, Hop(Direction.DESCENDANT, reached.test, reached.condition)
            )
            onward = Hop(reached.direction, NodeTest(syntax.Test.NOTHING))
            if reached.nearest:
                onward = Hop(reached.direction, reached.test, guard=ALWAYS)
            self.steps[start].next = self._reached[reached] = self._step(Role.PROBE, onward)
            self.probes.append(start)
        return self._reached[reached]

    def _test(self, condition: Condition) -> int:
        test = self._describe(condition)
        self.tests.append(test)
        return len(self.tests) - 1

    def _describe(self, condition: Condition) -> Test:
        match condition:
            case AttributeTest(name, match, value):
                return Test(Check.ATTRIBUTE, match=match, name=name, value=value)
            case patterns.All(parts) | patterns.AnyOf(parts):
                first = NONE
                for operand in [self._test(part) for part in parts][::-1]:
                    self.tests[operand].sibling, first = first, operand
                return Test(Check.ALL if isinstance(condition, patterns.All) else Check.ANY, first)
            case patterns.Not(inner):
                return Test(Check.NOT, self._test(inner))
            case NodeTest():
                return Test(Check.NAME, test=condition)
            case patterns.OnTag(expression):
                return Test(Check.TAG_PLAN, self._plan(expression))
            case patterns.OnText(expression):
                return self._on_text(expression)
            case patterns.Exists(hop):
                return Test(Check.EXISTS_BELOW, self._shared_step(Role.EXIST, hop))
            case patterns.Reached():
                return Test(Check.REACHED, self._probe(condition))
            case patterns.NearestAncestor(test, guard, inner):
                hop = Hop(Direction.DESCENDANT, test, inner, guard)
                return Test(Check.REACHED, self._shared_step(Role.NEAREST, hop))
            case patterns.SiblingCount(test, counted, offset, modulus, operator, bound):
                return Test(
                    Check.SIBLING_COUNT,
                    self._shared_step(Role.COUNT, Hop(Direction.SIBLING, test, counted)),
                    match=operator,
                    offset=offset,
                    modulus=modulus,
                    bound=bound,
                )
            case patterns.TypeCount(offset, modulus, operator, bound):
                return Test(
                    Check.TYPE_COUNT,
                    self._shared_step(Role.COUNT_TYPES, Hop(Direction.SIBLING, ANY_ELEMENT)),
                    match=operator,
                    offset=offset,
                    modulus=modulus,
                    bound=bound,
                )

    def _on_text(self, expression: syntax.Expression) -> Test:
        """=, starts-with and contains get their own tests, which need not keep all the text."""
        match expression:
            case Call(name, (subject, Constant(str(value)))) if subject in (CONTEXT, OWN_TEXT):
                if name == "=":
                    return Test(Check.EQUALS_TEXT, value=value)
                if name == "starts-with":
                    return Test(Check.STARTS_WITH_TEXT, value=value)
                if name == "contains" and value:
                    return Test(Check.CONTAINS_TEXT, value=value)
        return Test(Check.TEXT_PLAN, self._plan(expression))

    def _plan(self, expression: syntax.Expression) -> int:
        self.plans.append(plan_of(expression, ""))
        return len(self.plans) - 1
