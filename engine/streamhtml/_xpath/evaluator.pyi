from typing import Any, final

from streamhtml._dom.arena import Arena
from streamhtml._xpath.checker import Function
from streamhtml._xpath.syntax import Axis, Match, Test, Type

class Expression: ...

class Operation(Expression):
    def __new__(cls, type: Type, name: str | None, *operands: Expression) -> Operation: ...

@final
class Constant(Expression):
    def __new__(cls, type: Type, value: str | float) -> Constant: ...

@final
class Variable(Expression):
    def __new__(cls, type: Type, name: str) -> Variable: ...

@final
class Failure(Expression):
    def __new__(cls, error: type[Exception], message: str) -> Failure: ...

@final
class AttributeTest(Expression):
    def __new__(cls, name: str, match: Match, value: str) -> AttributeTest: ...

@final
class Step:
    def __new__(
        cls,
        axis: Axis,
        test: Test,
        name: str,
        conditions: tuple[Expression, ...],
        filters: tuple[Expression, ...],
        limit: float | None = None,
        earlier: float | None = None,
        picks_last: bool = False,
        can_fail: bool = False,
    ) -> Step: ...

@final
class Path(Expression):
    def __new__(cls, start: Expression | None, steps: tuple[Step, ...]) -> Path: ...

@final
class FirstNode(Expression):
    def __new__(cls, start: Expression, steps: tuple[Step, ...]) -> FirstNode: ...

@final
class Tally(Expression):
    def __new__(cls, type: Type, step: Step, bound: float | None) -> Tally: ...

@final
class Root(Expression): ...

@final
class Arithmetic(Operation): ...

class Comparison(Operation): ...

@final
class Concat(Operation): ...

class Contains(Operation): ...

@final
class OwnTextContains(Contains): ...

@final
class Content(Operation): ...

@final
class Conversion(Operation): ...

@final
class Distinct(Operation): ...

@final
class ElementNamespace(Operation): ...

@final
class Elsewhere(Operation): ...

@final
class Filter(Operation): ...

@final
class HasClass(Operation): ...

@final
class HasWord(Operation): ...

@final
class Id(Operation): ...

@final
class Invariant(Operation): ...

@final
class Junction(Operation): ...

@final
class Name(Operation): ...

@final
class Namespaced(Operation): ...

@final
class NormalizeSpace(Operation): ...

@final
class Not(Operation): ...

@final
class Partition(Operation): ...

@final
class Position(Operation): ...

@final
class Regex(Operation): ...

@final
class Rounding(Operation): ...

@final
class SetComparison(Comparison): ...

@final
class SetOperation(Operation): ...

@final
class SiblingsOfType(Operation): ...

@final
class State(Operation): ...

@final
class StringLength(Operation): ...

@final
class Substring(Operation): ...

@final
class Total(Operation): ...

@final
class Translate(Operation): ...

@final
class TranslateAscii(Operation): ...

@final
class Union(Operation): ...

@final
class Plan:
    def __init__(
        self, expression: Expression, query: str, functions: tuple[Function, ...]
    ) -> None: ...
    @property
    def query(self) -> str: ...
    @property
    def functions(self) -> tuple[Function, ...]: ...
    def evaluate(
        self, arena: Arena, context: int, budget: float, variables: dict[str, Any] | None
    ) -> Any: ...
