from enum import IntEnum
from typing import Final, TypeAlias, final

from streamhtml.errors import XPathError

def in_query(error: XPathError, query: str) -> ValueError: ...

class Type(IntEnum):
    NODES = 1
    BOOLEAN = 2
    NUMBER = 3
    STRING = 4

class Axis(IntEnum):
    CHILD = 1
    DESCENDANT = 2
    DESCENDANT_OR_SELF = 3
    FOLLOWING_SIBLING = 4
    FOLLOWING = 5
    ATTRIBUTE = 6
    NAMESPACE = 7
    SELF = 8
    PARENT = 9
    ANCESTOR = 10
    ANCESTOR_OR_SELF = 11
    PRECEDING_SIBLING = 12
    PRECEDING = 13
    @property
    def is_reverse(self) -> bool: ...

class Test(IntEnum):
    NAME = 1
    ANY_NAME = 2
    NODE = 3
    TEXT = 4
    COMMENT = 5
    INSTRUCTION = 6
    NOTHING = 7

class Match(IntEnum):
    EXISTS = 1
    EQUALS = 2
    DIFFERS = 3
    CONTAINS = 4
    STARTS_WITH = 5
    ENDS_WITH = 6
    WORD = 7
    HTML_WORD = 8

@final
class Constant:
    __match_args__ = ("value",)
    value: Final[str | float | bool]
    def __new__(cls, value: str | float | bool) -> Constant: ...

@final
class Variable:
    __match_args__ = ("name", "type")
    name: Final[str]
    type: Final[Type | None]
    def __new__(cls, name: str, type: Type | None = None) -> Variable: ...

@final
class Call:
    __match_args__ = ("name", "arguments")
    name: Final[str]
    arguments: Final[tuple[Expression, ...]]
    def __new__(cls, name: str, arguments: tuple[Expression, ...] = ()) -> Call: ...

@final
class Step:
    __match_args__ = ("axis", "test", "name", "predicates")
    axis: Final[Axis]
    test: Final[Test]
    name: Final[str]
    predicates: Final[tuple[Expression, ...]]
    def __new__(
        cls, axis: Axis, test: Test, name: str = "", predicates: tuple[Expression, ...] = ()
    ) -> Step: ...
    @property
    def is_positional(self) -> bool: ...
    def where(self, predicates: tuple[Expression, ...]) -> Step: ...
    def along(self, axis: Axis) -> Step: ...

@final
class Root:
    __match_args__ = ()

@final
class Path:
    __match_args__ = ("start", "steps")
    start: Final[Expression | None]
    steps: Final[tuple[Step, ...]]
    def __new__(cls, start: Expression | None, steps: tuple[Step, ...] = ()) -> Path: ...

@final
class Filter:
    __match_args__ = ("nodes", "predicates")
    nodes: Final[Expression]
    predicates: Final[tuple[Expression, ...]]
    def __new__(cls, nodes: Expression, predicates: tuple[Expression, ...]) -> Filter: ...

@final
class Failure:
    __match_args__ = ("message", "error")
    message: Final[str]
    error: Final[type[Exception]]
    def __new__(cls, message: str, error: type[Exception] = ...) -> Failure: ...

@final
class AttributeTest:
    __match_args__ = ("name", "match", "value")
    name: Final[str]
    match: Final[Match]
    value: Final[str]
    def __new__(cls, name: str, match: Match, value: str = "") -> AttributeTest: ...

Expression: TypeAlias = Constant | Variable | Call | Root | Path | Filter | Failure | AttributeTest

CONTEXT: Path
OWN_TEXT: Call
POSITION: Call
IS_FIRST: Call

def walk(expression: Expression) -> list[Expression]: ...
def in_context(expression: Expression) -> list[Expression]: ...
def is_positional(predicate: Expression) -> bool: ...
def can_fail(expression: Expression) -> bool: ...
