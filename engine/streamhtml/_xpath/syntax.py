"""XPath expressions as immutable trees: what the parser makes and the later passes rewrite."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum


class XPathError(ValueError):
    """An expression is malformed, or cannot be evaluated."""


def in_query(error: XPathError, query: str) -> ValueError:
    """The error as parsel words it."""
    return ValueError(f"XPath error: {error} in {query}")


class Type(IntEnum):
    NODES = 0
    BOOLEAN = 1
    NUMBER = 2
    STRING = 3


class Axis(IntEnum):
    CHILD = 0
    DESCENDANT = 1
    DESCENDANT_OR_SELF = 2
    FOLLOWING_SIBLING = 3
    FOLLOWING = 4
    ATTRIBUTE = 5
    NAMESPACE = 6
    SELF = 7
    PARENT = 8
    ANCESTOR = 9
    ANCESTOR_OR_SELF = 10
    PRECEDING_SIBLING = 11
    PRECEDING = 12

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


class Test(IntEnum):
    NAME = 0
    ANY_NAME = 1
    NODE = 2
    TEXT = 3
    COMMENT = 4
    INSTRUCTION = 5
    #: A name in a namespace, which nothing in an HTML tree has.
    NOTHING = 6


class Match(IntEnum):
    """How an attribute's value is compared. A missing attribute never matches."""

    EXISTS = 0
    EQUALS = 1
    DIFFERS = 2
    CONTAINS = 3
    STARTS_WITH = 4
    ENDS_WITH = 5
    #: One of the words that XPath's whitespace separates: CSS's ``.name`` and ``[a~=name]``.
    WORD = 6
    #: The same with a form feed as whitespace too: parsel's ``has-class()``.
    HTML_WORD = 7


@dataclass(frozen=True, slots=True)
class Constant:
    value: str | float | bool


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    type: Type | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """A function, or an operator: "or", "and" and "|" take any number of operands."""

    name: str
    arguments: tuple[Expression, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    axis: Axis
    test: Test
    #: Of a name test, or the target that a processing instruction must have.
    name: str = ""
    predicates: tuple[Expression, ...] = ()

    @property
    def is_positional(self) -> bool:
        return any(map(is_positional, self.predicates))

    def where(self, predicates: tuple[Expression, ...]) -> Step:
        return Step(self.axis, self.test, self.name, predicates)


@dataclass(frozen=True, slots=True)
class Root:
    """The document node, where an absolute path starts."""


@dataclass(frozen=True, slots=True)
class Path:
    #: None stands for the context node.
    start: Expression | None
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Filter:
    nodes: Expression
    predicates: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Failure:
    """A mistake that, as in lxml, is an error only if evaluation reaches it."""

    message: str
    error: type[Exception] = XPathError


@dataclass(frozen=True, slots=True)
class AttributeTest:
    """What the optimizer makes of a test on one attribute of the context node."""

    name: str
    match: Match
    value: str = ""


Expression = Constant | Variable | Call | Root | Path | Filter | Failure | AttributeTest

CONTEXT = Path(None)
OWN_TEXT = Call("string", (CONTEXT,))
POSITION = Call("position")
IS_FIRST = Call("=", (POSITION, Constant(1.0)))


def operands(expression: Expression) -> tuple[Expression, ...]:
    """The parts that are evaluated with the same context, which predicates are not."""
    if isinstance(expression, Call):
        return expression.arguments
    if isinstance(expression, Filter):
        return (expression.nodes,)
    if isinstance(expression, Path) and expression.start is not None:
        return (expression.start,)
    return ()


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and everything in it."""
    pending = [expression]
    while pending:
        expression = pending.pop()
        yield expression
        pending += operands(expression)
        if isinstance(expression, Filter):
            pending += expression.predicates
        elif isinstance(expression, Path):
            pending += [predicate for step in expression.steps for predicate in step.predicates]


def in_context(expression: Expression, holds: Callable[[Expression], bool]) -> bool:
    """Whether it holds for the expression, or for a part that has the same context."""
    return holds(expression) or any(in_context(part, holds) for part in operands(expression))


def is_positional(predicate: Expression) -> bool:
    """Whether a predicate looks at where a node is in its list, and not just at the node."""
    return in_context(
        predicate, lambda part: isinstance(part, Call) and part.name in ("position", "last")
    )


def can_fail(expression: Expression) -> bool:
    """Whether evaluating it for more or fewer nodes than written could change an error."""
    return any(
        isinstance(part, Failure) or (isinstance(part, Call) and part.name.startswith("re:"))
        for part in walk(expression)
    )
