"""Chooses the evaluator's classes for an optimized expression."""

cimport cython

from streamhtml._xpath.syntax cimport (
    MAX_DEPTH,
    AttributeTest,
    Call,
    Constant,
    Failure,
    Filter,
    Path,
    Root,
    Step,
    Variable,
    can_fail,
    in_context,
    is_call,
    is_positional,
)

from streamhtml._css.function_names import (
    CONTENT_FUNCTIONS,
    EARLIER_OF_TYPE,
    HAS_WORD,
    LATER_OF_TYPE,
    NAMESPACE,
    OF_ELEMENT,
    STATE,
    TAG_STATE,
)
from streamhtml._xpath import evaluator
from streamhtml._xpath.checker import type_of
from streamhtml._xpath.first_nodes import split_for_table
from streamhtml._xpath.optimizer import optimized_call
from streamhtml._xpath.signatures import COMPARISONS, MIRRORED, NODES
from streamhtml._xpath.syntax import CONTEXT, IS_FIRST, OWN_TEXT, POSITION, Axis, Test, Type

include "walks.pxi"

# The operators and functions that each class implements.
cdef dict CLASSES = {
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
    evaluator.Name: ("name", "local-name", "xml local-name"),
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
    evaluator.XmlNamespace: ("xml namespace-uri",),
}
cdef dict CLASS_OF = {name: cls for cls, names in CLASSES.items() for name in names}
cdef Call IS_LAST = Call("=", (POSITION, Call("last")))
# These read the context node without having it as an argument.
cdef frozenset CONTEXTUAL = frozenset(["position", "last", "has-class", "lang", *OF_ELEMENT])


def build(expression):
    return Planner().build(expression, False)


@cython.final
@cython.internal
cdef class Planner:
    """In its methods, `repeated` is true inside a predicate, which runs for many nodes."""

    # Optimizing can make an expression much deeper than it was when it was checked.
    cdef int depth

    cdef int descend(self) except -1:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise RecursionError
        return 0

    cdef build(self, expression, bint repeated):
        self.descend()
        plan = self.by_class(expression, repeated)
        self.depth -= 1
        return plan

    cdef by_class(self, expression, bint repeated):
        kind = type_of(expression) or NODES
        if repeated and searches_whole_page(expression):
            return evaluator.Invariant(kind, None, self.build(expression, False))
        if isinstance(expression, Path):
            return self.path(expression, repeated)
        if isinstance(expression, AttributeTest):
            return evaluator.AttributeTest(expression.name, expression.match, expression.value)
        if isinstance(expression, Call):
            return self.call(kind, expression, repeated)
        if isinstance(expression, Constant):
            return evaluator.Constant(kind, expression.value)
        if isinstance(expression, Filter):
            return self.filter(expression, repeated)
        if isinstance(expression, Variable):
            return evaluator.Variable(kind, expression.name)
        if isinstance(expression, Failure):
            return evaluator.Failure(expression.error, expression.message)
        return evaluator.Root()

    cdef tuple each(self, tuple expressions, bint repeated):
        return tuple([self.build(expression, repeated) for expression in expressions])

    cdef path(self, Path path, bint repeated):
        start = path.start and self.build(path.start, repeated)
        return evaluator.Path(start, self.steps(with_first_children_merged(path.steps)))

    cdef tuple steps(self, steps):
        return tuple([self.step(step) for step in steps])

    cdef step(self, Step step, limit=None):
        cdef Py_ssize_t split = 0
        while split < len(step.predicates) and not is_positional(step.predicates[split]):
            split += 1
        conditions, filters = step.predicates[:split], step.predicates[split:]
        is_fallible = any([can_fail(predicate) for predicate in step.predicates])
        if filters:
            limit = position_limit(filters[0])
        picks_last = filters[:1] == (IS_LAST,)
        self.descend()
        plan = evaluator.Step(
            step.axis,
            step.test,
            step.name,
            self.each(conditions, True),
            self.each(filters, True),
            None if is_fallible else limit,
            None if is_fallible else most_earlier_siblings(step, conditions),
            picks_last,
            is_fallible,
        )
        self.depth -= 1
        return plan

    cdef filter(self, Filter expression, bint repeated):
        nodes = expression.nodes
        # One forward step from one node gives its nodes in document order, so (.//a)[1] can be
        # planned as descendant::a[1], which stops at the first match.
        if isinstance(nodes, Path) and nodes.start in (None, Root()) and len(nodes.steps) == 1:
            [step] = nodes.steps
            if not (step.axis.is_reverse or can_fail(expression)):
                step = step.where(step.predicates + expression.predicates)
                return self.build(Path(nodes.start, (step,)), repeated)
        if is_call(nodes, "id"):
            unsorted = evaluator.Id(NODES, "unsorted id", *self.each(nodes.arguments, repeated))
        else:
            unsorted = self.build(nodes, repeated)
        return evaluator.Filter(NODES, None, unsorted, *self.each(expression.predicates, True))

    cdef call(self, kind, Call call, bint repeated):
        if repeated and (test := as_existence_test(call)) and not can_fail(call):
            return self.build(test, True)
        if plan := self.tally(call, None):
            return plan
        if call.name in COMPARISONS and (plan := self.comparison_of_nodes(call, repeated)):
            return plan
        cls = class_of(call)
        if cls in (evaluator.Conversion, evaluator.Name) and is_relative_path(call.arguments[0]):
            return cls(kind, call.name, self.first_node(cls, call.arguments[0], repeated))
        return cls(kind, call.name, *self.each(call.arguments, repeated))

    cdef first_node(self, reader, Path path, bint repeated):
        """Plans a relative path of which the class `reader` reads only the first result."""
        step = only_step(path)
        if reader is evaluator.Conversion and step and not step.axis.is_reverse:
            return evaluator.Path(None, (self.step(step, limit=1),))
        split = repeated and path.steps and not can_fail(path) and split_for_table(path.steps)
        if not split:
            return self.build(path, repeated)
        start = self.build(Path(None, split.walked), True)
        first = evaluator.FirstNode(start, self.steps(split.tabulated))
        return evaluator.Path(first, (self.step(split.attribute),)) if split.attribute else first

    cdef comparison_of_nodes(self, Call call, bint repeated):
        """The plan for a comparison with a node set or of a count, or else None."""
        operator, (left, right) = call.name, call.arguments
        if is_call(left, "count") and is_constant(right, float):
            tally = self.tally(left, right.value)
            return tally and evaluator.Comparison(
                Type.BOOLEAN, operator, tally, self.build(right, False)
            )
        # A node set that does not depend on the context goes on the right, where it is cached.
        if repeated and type_of(left) is NODES and searches_whole_page(left):
            operator, left, right = MIRRORED[operator], right, left
        if type_of(right) is not NODES:
            return None
        return evaluator.SetComparison(Type.BOOLEAN, operator, *self.each((left, right), repeated))

    cdef tally(self, Call call, bound):
        """The plan for a test or a count of one step's nodes that need not list them, or None."""
        if call.name not in ("boolean", "count") or not is_relative_path(call.arguments[0]):
            return None
        cdef tuple steps = call.arguments[0].steps
        if len(steps) == 1 and not steps[0].is_positional:
            if call.name == "boolean":
                return evaluator.Tally(Type.BOOLEAN, self.step(steps[0]), 0)
            return evaluator.Tally(Type.NUMBER, self.step(steps[0]), bound)
        if call.name == "count" and len(steps) > 1 and steps[0].axis is Axis.PARENT:
            self.descend()
            tally = self.tally(Call("count", (Path(None, steps[1:]),)), bound)
            self.depth -= 1
            if tally:
                parent = self.build(Path(None, steps[:1]), False)
                return evaluator.Elsewhere(Type.NUMBER, None, parent, tally)
        return None


cdef class_of(Call call):
    cls = CLASS_OF[call.name]
    if cls is evaluator.Contains:
        text, wanted = call.arguments
        if text == OWN_TEXT and is_constant(wanted, str):
            return evaluator.OwnTextContains
    elif cls is evaluator.Translate:
        _, old, new = call.arguments
        if is_constant(old, str) and is_constant(new, str):
            if (old.value + new.value).isascii() and len(old.value) == len(new.value):
                return evaluator.TranslateAscii
    return cls


cdef bint searches_whole_page(expression) except -1:
    """Whether it starts at the root, and has the same value for every context."""
    cdef bint has_path = False
    for part in in_context(expression):
        if reads_context(part):
            return False
        has_path |= isinstance(part, Path)
    return has_path and not can_fail(expression)


cdef bint reads_context(part) except -1:
    if isinstance(part, Call):
        return (<Call>part).name in CONTEXTUAL
    return isinstance(part, AttributeTest) or is_relative_path(part)
