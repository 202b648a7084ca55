"""Chooses the evaluator's classes for an optimized expression."""

from streamhtml.query import evaluator
from streamhtml.query.optimizer import position_limit
from streamhtml.query.signatures import COMPARISONS, type_of
from streamhtml.query.syntax import (
    AttributeTest,
    Call,
    Constant,
    Expression,
    Failure,
    Filter,
    Path,
    Step,
    Type,
    Variable,
    can_fail,
    is_positional,
)

# Each class with what it implements. A name's place in its list is its variant.
_CLASSES: dict[type[evaluator.Operation], tuple[str, ...]] = {
    evaluator.Arithmetic: ("+", "-", "*", "div", "mod"),
    evaluator.Comparison: COMPARISONS,
    evaluator.Concat: ("concat",),
    evaluator.Contains: ("contains", "starts-with"),
    evaluator.Conversion: ("boolean", "number", "string"),
    evaluator.Distinct: ("set:distinct",),
    evaluator.HasClass: ("has-class",),
    evaluator.Id: ("id",),
    evaluator.Junction: ("and", "or"),
    evaluator.Name: ("name", "local-name"),
    evaluator.Namespaced: ("lang", "namespace-uri"),
    evaluator.NormalizeSpace: ("normalize-space",),
    evaluator.Not: ("not",),
    evaluator.Partition: ("substring-before", "substring-after"),
    evaluator.Position: ("position", "last"),
    evaluator.Regex: ("re:test", "re:replace", "re:match"),
    evaluator.Rounding: ("unary -", "floor", "ceiling", "round"),
    evaluator.SetOperation: ("set:difference", "set:intersection", "set:leading", "set:trailing"),
    evaluator.StringLength: ("string-length",),
    evaluator.Substring: ("substring",),
    evaluator.Total: ("count", "sum"),
    evaluator.Translate: ("translate",),
    evaluator.Union: ("|",),
}
_OPERATIONS = {
    name: (cls, variant) for cls, names in _CLASSES.items() for variant, name in enumerate(names)
}
_OPERATIONS["set:has-same-node"] = _OPERATIONS["set:intersection"]


def build(expression: Expression) -> evaluator.Expression:
    kind = type_of(expression) or Type.NODES
    if isinstance(expression, Path):
        start = build(expression.start) if expression.start else None
        return evaluator.Path(start, map(_step, expression.steps))
    if isinstance(expression, AttributeTest):
        return evaluator.AttributeTest(expression.name, expression.match, expression.value)
    if isinstance(expression, Call):
        return _call(kind, expression)
    if isinstance(expression, Constant):
        return evaluator.Constant(kind, expression.value)
    if isinstance(expression, Filter):
        return evaluator.Filter(
            kind, 0, _unsorted(expression.nodes), *map(build, expression.predicates)
        )
    if isinstance(expression, Variable):
        return evaluator.Variable(kind, expression.name)
    if isinstance(expression, Failure):
        return evaluator.Failure(expression.error, expression.message)
    return evaluator.Root()


def _step(step: Step) -> evaluator.Step:
    predicates = step.predicates
    split = next((i for i, each in enumerate(predicates) if is_positional(each)), len(predicates))
    conditions, filters = predicates[:split], predicates[split:]
    limit = position_limit(filters[0]) if filters and not _is_fallible(step) else None
    return evaluator.Step(
        step.axis, step.test, step.name, map(build, conditions), map(build, filters), limit
    )


def _is_fallible(step: Step) -> bool:
    return any(map(can_fail, step.predicates))


def _unsorted(nodes: Expression) -> evaluator.Expression:
    if isinstance(nodes, Call) and nodes.name == "id":
        return evaluator.Id(Type.NODES, 1, build(nodes.arguments[0]))
    return build(nodes)


def _call(kind: Type, call: Call) -> evaluator.Expression:
    if tally := _tally(call):
        return tally
    cls, variant = _OPERATIONS[call.name]
    match call.arguments:
        # Compared with n, any count above n + 1 is as good as that.
        case (Call("count") as count, Constant(float(bound))) if cls is evaluator.Comparison:
            if abs(bound) < 2**30 and (tally := _tally(count, max(int(bound), 0) + 1)):
                return cls(kind, variant, tally, build(call.arguments[1]))
    return cls(kind, variant, *map(build, call.arguments))


def _tally(call: Call, cap: int | None = None) -> evaluator.Tally | None:
    match call:
        case Call("boolean" | "count", (Path(None, (step,)),)):
            if not any(map(is_positional, step.predicates)):
                if call.name == "boolean":
                    return evaluator.Tally(Type.BOOLEAN, _step(step), 1, not _is_fallible(step))
                return evaluator.Tally(Type.NUMBER, _step(step), cap, not _is_fallible(step))
    return None
