"""Resolves names and makes every conversion explicit, so that evaluation needs no types.

Afterwards each predicate is a boolean, and each mistake is a Failure in the place where lxml
would meet it.
"""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from streamhtml._xpath.signatures import (
    BOOLEAN,
    COMPARISONS,
    EXTENSIONS,
    MIRRORED,
    NODES,
    NUMBER,
    OF_CONTEXT,
    SIGNATURES,
    STRING,
    UNQUOTE,
    type_of,
)
from streamhtml._xpath.syntax import (
    CONTEXT,
    POSITION,
    Call,
    Constant,
    Expression,
    Failure,
    Filter,
    Path,
    Step,
    Test,
    Type,
    Variable,
    XPathError,
    can_fail,
)

#: The evaluator recurses on an expression's depth, on the C stack.
MAX_DEPTH = 500
TOO_DEEP = "Recursion limit exceeded"

_UNDEFINED_PREFIX = Failure("Undefined namespace prefix")


class Function(NamedTuple):
    """A function outside XPath's core, which a user may have registered with lxml."""

    prefix: str
    namespace: str | None
    name: str


def convert(expression: Expression, wanted: Type | None) -> Expression:
    if wanted is None or type_of(expression) in (wanted, None):
        return expression
    if wanted is NODES:
        return Failure("Invalid type")
    return Call(wanted.name.lower(), (expression,))


class Checker:
    def __init__(self, namespaces: Mapping[str, str], variables: Mapping[str, Type]) -> None:
        self.namespaces = {**namespaces, "xml": "http://www.w3.org/XML/1998/namespace"}
        self.variables = variables
        self.functions: set[Function] = set()
        self._depth = 0
        self._in_predicate = False

    def check(self, expression: Expression) -> Expression:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise XPathError(TOO_DEEP)
        if isinstance(expression, Path):
            expression = self._path(expression)
        elif isinstance(expression, Call):
            expression = self._call(expression)
        elif isinstance(expression, Filter):
            nodes = convert(self.check(expression.nodes), NODES)
            expression = Filter(nodes, self._predicates(expression.predicates))
        elif isinstance(expression, Variable):
            expression = self._variable(expression.name)
        self._depth -= 1
        return expression

    def _variable(self, name: str) -> Expression:
        prefix = name.rpartition(":")[0]
        if prefix and prefix not in self.namespaces:
            return _UNDEFINED_PREFIX
        if prefix or name not in self.variables:
            return Failure("Undefined variable")
        return Variable(name, self.variables[name])

    def _path(self, path: Path) -> Expression:
        start = path.start and convert(self.check(path.start), NODES)
        steps = []
        for step in path.steps:
            predicates = self._predicates(step.predicates)
            if step.test is Test.INSTRUCTION and step.name:
                has_target = Call("=", (Call("name", (CONTEXT,)), Constant(step.name)))
                steps.append(Step(step.axis, step.test, "", (has_target, *predicates)))
            elif step.test is not Test.NAME or ":" not in step.name:
                steps.append(step.where(predicates))
            elif step.name.partition(":")[0] in self.namespaces:
                steps.append(Step(step.axis, Test.NOTHING))
            else:
                return _UNDEFINED_PREFIX
        return Path(start, tuple(steps))

    def _predicates(self, predicates: tuple[Expression, ...]) -> tuple[Expression, ...]:
        outside, self._in_predicate = self._in_predicate, True
        checked = [self.check(predicate) for predicate in predicates]
        self._in_predicate = outside
        return tuple(
            Call("=", (POSITION, predicate))
            if type_of(predicate) is NUMBER
            else convert(predicate, BOOLEAN)
            for predicate in checked
        )

    def _call(self, call: Call) -> Expression:
        arguments = [self.check(argument) for argument in call.arguments]
        prefix, _, name = call.name.rpartition(":")
        if prefix or name == "has-class" or name not in SIGNATURES:
            self.functions.add(Function(prefix, self.namespaces.get(prefix), name))
        if prefix:
            if prefix not in self.namespaces:
                return _UNDEFINED_PREFIX
            name = f"{EXTENSIONS.get(self.namespaces[prefix])}:{name}"
        if name not in SIGNATURES:
            return Failure(f"Unregistered function: {call.name}")
        _, parameters, fewest, most = SIGNATURES[name]
        if not fewest <= len(arguments) <= most:
            if name.startswith("re:") and not any(map(can_fail, arguments)):
                return Failure(f"{call.name}() cannot take {len(arguments)} arguments", TypeError)
            return Failure("Invalid number of arguments")
        if not arguments and name in OF_CONTEXT:
            arguments = [CONTEXT]
        return self._apply(
            name,
            [
                convert(argument, parameters[min(index, len(parameters) - 1)])
                for index, argument in enumerate(arguments)
            ],
        )

    def _apply(self, name: str, arguments: list[Expression]) -> Expression:
        if name not in ("and", "or"):
            for argument in arguments:
                if isinstance(argument, Failure):
                    return argument
        if name in COMPARISONS:
            return _compare(name, *arguments)
        if name in ("boolean", "number", "string"):
            return convert(arguments[0], Type[name.upper()])
        if name in ("true", "false"):
            return Constant(name == "true")
        if name == UNQUOTE:
            if not isinstance(text := arguments[0], Constant):
                return Failure("Invalid type")
            return Constant(unquote(str(text.value)))
        if name in ("position", "last") and not self._in_predicate:
            return Failure(f"Invalid context {'size' if name == 'last' else 'position'}")
        if name == "id" and type_of(arguments[0]) is not NODES:
            arguments = [convert(arguments[0], STRING)]
        if name == "has-class" and not arguments:
            return Failure("has-class must have at least 1 argument")
        if name == "has-class" and any(type_of(argument) is not STRING for argument in arguments):
            return Failure("has-class arguments must be strings")
        return Call(name, tuple(arguments))


def _compare(operator: str, left: Expression, right: Expression) -> Expression:
    """Converts the operands until both have one type, or the left one is a node set."""
    if type_of(left) is not NODES and (type_of(right) is NODES or isinstance(left, Constant)):
        operator, left, right = MIRRORED[operator], right, left
    types = {type_of(left), type_of(right)}
    is_equality = operator in ("=", "!=")
    if types == {NODES, BOOLEAN}:
        left = convert(left, BOOLEAN)
    elif NODES in types:
        if types == {NODES, STRING} and not is_equality:
            right = convert(right, NUMBER)
        return Call(operator, (left, right))
    common = NUMBER
    if is_equality:
        common = next(kind for kind in (BOOLEAN, NUMBER, STRING) if kind in types)
    return Call(operator, (convert(left, common), convert(right, common)))
