"""XPath expressions as immutable trees: what the parser makes and the later passes rewrite."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto


class XPathError(ValueError):
    """An expression is malformed, or cannot be evaluated."""


def in_query(error: XPathError, query: str) -> ValueError:
    """The error with the query added to its message, in parsel's wording."""
    return ValueError(f"XPath error: {error} in {query}")


class Type(IntEnum):
    NODES = auto()
    BOOLEAN = auto()
    NUMBER = auto()
    STRING = auto()


class Axis(IntEnum):
    CHILD = auto()
    DESCENDANT = auto()
    DESCENDANT_OR_SELF = auto()
    FOLLOWING_SIBLING = auto()
    FOLLOWING = auto()
    ATTRIBUTE = auto()
    NAMESPACE = auto()
    SELF = auto()
    PARENT = auto()
    ANCESTOR = auto()
    ANCESTOR_OR_SELF = auto()
    PRECEDING_SIBLING = auto()
    PRECEDING = auto()

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def is_reverse(self) -> bool:
        """Whether the axis leads to earlier nodes, and so numbers them against document order."""
        return self in _REVERSE_AXES


_REVERSE_AXES = frozenset(
    [Axis.PARENT, Axis.ANCESTOR, Axis.ANCESTOR_OR_SELF, Axis.PRECEDING_SIBLING, Axis.PRECEDING]
)


class Test(IntEnum):
    NAME = auto()
    ANY_NAME = auto()
    NODE = auto()
    TEXT = auto()
    COMMENT = auto()
    INSTRUCTION = auto()
    #: A name in a namespace, which nothing in an HTML tree has.
    NOTHING = auto()


class Match(IntEnum):
    """How an attribute's value is compared. A missing attribute never matches."""

    EXISTS = auto()
    EQUALS = auto()
    DIFFERS = auto()
    CONTAINS = auto()
    STARTS_WITH = auto()
    ENDS_WITH = auto()
    #: One of the words that XPath's whitespace separates: CSS's ``.name`` and ``[a~=name]``.
    WORD = auto()
    #: The same with a form feed as whitespace too: parsel's ``has-class()``.
    HTML_WORD = auto()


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
    #: The name in a name test, or the target that a processing instruction must have.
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
    """A test on one attribute of the context node, which the optimizer has recognized."""

    name: str
    match: Match
    value: str = ""


Expression = Constant | Variable | Call | Root | Path | Filter | Failure | AttributeTest

CONTEXT = Path(None)
OWN_TEXT = Call("string", (CONTEXT,))
POSITION = Call("position")
IS_FIRST = Call("=", (POSITION, Constant(1.0)))


def operands(expression: Expression) -> tuple[Expression, ...]:
    """The direct parts that share the expression's context node. Predicates have their own."""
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
    """Whether `holds` is true of the expression, or of a part with the same context node."""
    return holds(expression) or any(in_context(part, holds) for part in operands(expression))


def is_positional(predicate: Expression) -> bool:
    """Whether a predicate looks at where a node is in its list, and not just at the node."""
    return in_context(
        predicate, lambda part: isinstance(part, Call) and part.name in ("position", "last")
    )


def can_fail(expression: Expression) -> bool:
    """Whether it can raise an error. If so, it must be run for exactly the nodes written."""
    return any(
        isinstance(part, Failure) or (isinstance(part, Call) and part.name.startswith("re:"))
        for part in walk(expression)
    )
