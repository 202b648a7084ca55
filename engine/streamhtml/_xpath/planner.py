"""Chooses the evaluator's classes for an optimized expression."""

from streamhtml._xpath import evaluator
from streamhtml._xpath.checker import type_of
from streamhtml._xpath.first_nodes import split_for_table
from streamhtml._xpath.signatures import (
    COMPARISONS,
    CONTENT_FUNCTIONS,
    EARLIER_OF_TYPE,
    HAS_WORD,
    LATER_OF_TYPE,
    MIRRORED,
    NAMESPACE,
    OF_ELEMENT,
    STATE,
    TAG_STATE,
)
from streamhtml._xpath.syntax import (
    OWN_TEXT,
    POSITION,
    AttributeTest,
    Axis,
    Call,
    Constant,
    Expression,
    Failure,
    Filter,
    Path,
    Root,
    Step,
    Type,
    Variable,
    can_fail,
    in_context,
    is_positional,
)
from streamhtml._xpath.walks import (
    as_existence_test,
    most_earlier_siblings,
    position_limit,
    with_first_children_merged,
)

# The operators and functions that each class implements.
_CLASSES: dict[type[evaluator.Operation], tuple[str, ...]] = {
    evaluator.Arithmetic: ("+", "-", "*", "div", "mod"),
    evaluator.Comparison: COMPARISONS,
    evaluator.Concat: ("concat",),
    evaluator.Contains: ("contains", "starts-with"),
    evaluator.Content: CONTENT_FUNCTIONS,
    evaluator.Conversion: ("boolean", "number", "string"),
    evaluator.Distinct: ("set:distinct",),
    evaluator.ElementNamespace: (NAMESPACE,),
    evaluator.HasClass: ("has-class",),
    evaluator.HasWord: (HAS_WORD,),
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
    evaluator.SetOperation: (
        "set:difference",
        "set:has-same-node",
        "set:intersection",
        "set:leading",
        "set:trailing",
    ),
    evaluator.SiblingsOfType: (EARLIER_OF_TYPE, LATER_OF_TYPE),
    evaluator.State: (STATE, TAG_STATE),
    evaluator.StringLength: ("string-length",),
    evaluator.Substring: ("substring",),
    evaluator.Total: ("count", "sum"),
    evaluator.Translate: ("translate",),
    evaluator.Union: ("|",),
}
_CLASS_OF = {name: cls for cls, names in _CLASSES.items() for name in names}
_IS_LAST = Call("=", (POSITION, Call("last")))
# These read the context node without having it as an argument.
_CONTEXTUAL = frozenset(["position", "last", "has-class", "lang", *OF_ELEMENT])


def build(expression: Expression, *, repeated: bool = False) -> evaluator.Expression:
    """Builds the plan. `repeated` is true inside a predicate, which runs for many nodes."""
    kind = type_of(expression) or Type.NODES
    if repeated and _searches_whole_page(expression):
        return evaluator.Invariant(kind, None, build(expression))
    if isinstance(expression, Path):
        start = build(expression.start, repeated=repeated) if expression.start else None
        return evaluator.Path(
            start, tuple(map(_step, with_first_children_merged(expression.steps)))
        )
    if isinstance(expression, AttributeTest):
        return evaluator.AttributeTest(expression.name, expression.match, expression.value)
    if isinstance(expression, Call):
        return _call(kind, expression, repeated)
    if isinstance(expression, Constant):
        return evaluator.Constant(kind, expression.value)
    if isinstance(expression, Filter):
        return _filter(expression, repeated)
    if isinstance(expression, Variable):
        return evaluator.Variable(kind, expression.name)
    if isinstance(expression, Failure):
        return evaluator.Failure(expression.error, expression.message)
    return evaluator.Root()


def _searches_whole_page(expression: Expression) -> bool:
    """Whether it starts at the root, and has the same value for every context."""
    parts = in_context(expression)
    return (
        Path in map(type, parts)
        and not any(map(_reads_context, parts))
        and not can_fail(expression)
    )


def _reads_context(part: Expression) -> bool:
    if isinstance(part, Call):
        return part.name in _CONTEXTUAL
    return isinstance(part, AttributeTest) or (isinstance(part, Path) and part.start is None)


def _predicates(predicates: tuple[Expression, ...]) -> tuple[evaluator.Expression, ...]:
    return tuple([build(predicate, repeated=True) for predicate in predicates])


def _step(step: Step, limit: float | None = None) -> evaluator.Step:
    predicates = step.predicates
    if not predicates:
        return evaluator.Step(step.axis, step.test, step.name, (), (), limit, None, False, False)
    split = [*map(is_positional, predicates), True].index(True)
    conditions, filters = predicates[:split], predicates[split:]
    is_fallible = any(map(can_fail, predicates))
    if filters:
        limit = position_limit(filters[0])
    picks_last = filters[:1] == (_IS_LAST,)
    return evaluator.Step(
        step.axis,
        step.test,
        step.name,
        _predicates(conditions),
        _predicates(filters),
        None if is_fallible else limit,
        None if is_fallible else most_earlier_siblings(step),
        picks_last,
        is_fallible,
    )


def _filter(expression: Filter, repeated: bool) -> evaluator.Expression:
    match expression.nodes:
        # One forward step from one node gives its nodes in document order, so (.//a)[1] can be
        # planned as descendant::a[1], which stops at the first match.
        case Path(None | Root() as start, (step,)) if not step.axis.is_reverse:
            if not can_fail(expression):
                step = step.where(step.predicates + expression.predicates)
                return build(Path(start, (step,)), repeated=repeated)
    nodes = _unsorted(expression.nodes, repeated)
    return evaluator.Filter(Type.NODES, None, nodes, *_predicates(expression.predicates))


def _unsorted(nodes: Expression, repeated: bool) -> evaluator.Expression:
    if isinstance(nodes, Call) and nodes.name == "id":
        return evaluator.Id(Type.NODES, "unsorted id", build(nodes.arguments[0], repeated=repeated))
    return build(nodes, repeated=repeated)


def _call(kind: Type, call: Call, repeated: bool) -> evaluator.Expression:
    if repeated and not can_fail(call) and (test := as_existence_test(call)):
        return build(test, repeated=True)
    if tally := _tally(call):
        return tally
    if call.name in COMPARISONS and (comparison := _set_comparison(call, repeated)):
        return comparison
    cls = _CLASS_OF[call.name]
    match call.arguments:
        case (Call("count") as count, Constant(float(bound))) if cls is evaluator.Comparison:
            if tally := _tally(count, bound):
                return cls(kind, call.name, tally, build(call.arguments[1]))
        # A conversion reads only the first node.
        case (Path(None, (step,)),) if cls is evaluator.Conversion and not step.axis.is_reverse:
            return cls(kind, call.name, evaluator.Path(None, (_step(step, limit=1),)))
        case (Path(None) as path,) if cls in (evaluator.Conversion, evaluator.Name):
            if repeated and not can_fail(path):
                return cls(kind, call.name, _first_node(path))
        case (text, Constant(str())) if cls is evaluator.Contains and text == OWN_TEXT:
            cls = evaluator.OwnTextContains
        case (_, Constant(str(old)), Constant(str(new))) if cls is evaluator.Translate:
            if (old + new).isascii() and len(old) == len(new):
                cls = evaluator.TranslateAscii
    return cls(kind, call.name, *[build(part, repeated=repeated) for part in call.arguments])


def _first_node(path: Path) -> evaluator.Expression:
    """Plans a relative path that is run for many nodes, and whose first result alone is read."""
    split = split_for_table(path.steps)
    if split is None:
        return build(path, repeated=True)
    start = build(Path(None, split.walked), repeated=True)
    first = evaluator.FirstNode(start, tuple(map(_step, split.tabulated)))
    return evaluator.Path(first, (_step(split.attribute),)) if split.attribute else first


def _set_comparison(call: Call, repeated: bool) -> evaluator.Expression | None:
    """Puts a node set that does not depend on the context on the right, where it is cached."""
    operator, (left, right) = call.name, call.arguments
    if repeated and type_of(left) is Type.NODES and _searches_whole_page(left):
        operator, left, right = MIRRORED[operator], right, left
    if type_of(right) is not Type.NODES:
        return None
    operands = (build(part, repeated=repeated) for part in (left, right))
    return evaluator.SetComparison(Type.BOOLEAN, operator, *operands)


def _tally(call: Call, bound: float | None = None) -> evaluator.Expression | None:
    match call:
        case Call("boolean" | "count", (Path(None, (step,)),)):
            if not step.is_positional:
                if call.name == "boolean":
                    return evaluator.Tally(Type.BOOLEAN, _step(step), 0)
                return evaluator.Tally(Type.NUMBER, _step(step), bound)
        case Call("count", (Path(None, (Step(Axis.PARENT) as parent, *rest)),)):
            if tally := _tally(Call("count", (Path(None, tuple(rest)),)), bound):
                return evaluator.Elsewhere(Type.NUMBER, None, build(Path(None, (parent,))), tally)
    return None
