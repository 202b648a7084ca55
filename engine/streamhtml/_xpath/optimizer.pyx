"""Rewrites a checked expression into a cheaper one that means the same.

Most rules recognize what parsel's CSS translation writes, which people also write by hand. The
rules with long patterns are in Python, where they can use `match`.
"""

from streamhtml._xpath.syntax cimport (
    Call,
    Constant,
    Filter,
    Path,
    Step,
    can_fail,
    is_call,
    is_positional,
)

from streamhtml._xpath.css_idioms import in_first_child, only_child, with_name_test
from streamhtml._xpath.idioms import MAY_TEST_AN_ATTRIBUTE, attribute_test, without_implied_tests
from streamhtml._xpath.syntax import CONTEXT, OWN_TEXT, Axis, Test

cdef enum:
    LONGEST_NESTED_PATH = 16

cdef object CHILD = Axis.CHILD, ATTRIBUTE = Axis.ATTRIBUTE
cdef Step ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)
cdef Step ANY_ELEMENT_BELOW = Step(Axis.DESCENDANT_OR_SELF, Test.ANY_NAME)
cdef Step SELF = Step(Axis.SELF, Test.NODE)
cdef frozenset FORWARD = frozenset(
    [CHILD, Axis.DESCENDANT, Axis.DESCENDANT_OR_SELF, Axis.FOLLOWING_SIBLING, ATTRIBUTE, Axis.SELF]
)
cdef Call OWN_TEXT_LENGTH = Call("string-length", (OWN_TEXT,))


cpdef optimize(expression):
    if isinstance(expression, Path):
        return optimized_path(expression)
    if isinstance(expression, Filter):
        return Filter(optimize(expression.nodes), optimized_predicates(expression.predicates))
    if isinstance(expression, Call):
        return optimized_call(expression.name, [optimize(each) for each in expression.arguments])
    return expression


cpdef optimized_call(str name, list arguments):
    """The arguments have been optimized already."""
    if name in ("and", "or"):
        arguments = [part for argument in arguments for part in parts_of(argument, name)]
        if name == "and":
            arguments = without_implied_tests(arguments)
        return arguments[0] if len(arguments) == 1 else Call(name, tuple(arguments))
    call = Call(name, tuple(arguments))
    if name in MAY_TEST_AN_ATTRIBUTE and (test := attribute_test(call)):
        return test
    if name == "<":
        return in_first_child(call) or call
    if name == "boolean":
        return simpler_truth(arguments[0]) or call
    return call


cdef simpler_truth(subject):
    if isinstance(subject, Constant):
        return Constant(bool(subject.value) and subject.value == subject.value)
    if isinstance(subject, Path) and subject.start is None and len(subject.steps) > 1:
        return exists(subject.steps)
    # As in :empty. A comparison needs only the first byte of the text.
    if subject in (OWN_TEXT, OWN_TEXT_LENGTH):
        return Call("not", (Call("=", (CONTEXT, Constant(""))),))
    return None


cdef tuple parts_of(expression, str operator):
    return (<Call>expression).arguments if is_call(expression, operator) else (expression,)


cdef exists(tuple steps):
    """Rewrites boolean(a/b/c) as boolean(a[b[c]]), which can stop at the first match."""
    path = Path(None, steps)
    if (
        len(steps) <= LONGEST_NESTED_PATH
        and FORWARD.issuperset([step.axis for step in steps[1:]])
        and not can_fail(path)
    ):
        rest = optimized_call("boolean", [Path(None, steps[1:])])
        path = Path(None, (steps[0].where((*steps[0].predicates, rest)),))
    return Call("boolean", (path,))


cdef tuple optimized_predicates(predicates):
    """Splits conjunctions, so that [a and position() = 1] becomes [position() = 1][a]."""
    cdef list result = []
    for written in predicates:
        predicate = optimize(written)
        parts = parts_of(predicate, "and")
        if len(parts) == 1 or can_fail(predicate):
            result.append(predicate)
            continue
        positional = [part for part in parts if is_positional(part)]
        if positional:
            result.append(optimized_call("and", positional))
        result += [part for part in parts if part not in positional]
    return tuple(result)


cdef with_only_children(condition, Step step):
    if not isinstance(condition, Call):
        return condition
    cdef Call call = condition
    if call.name in ("and", "or", "not", "boolean"):
        return Call(call.name, tuple([with_only_children(each, step) for each in call.arguments]))
    return only_child(call, step) if compares(call, "count") else call


cdef bint compares(condition, str function) except -1:
    """Whether it has the form `function(...) = ...`."""
    return is_call(condition, "=") and is_call((<Call>condition).arguments[0], function)


cdef Step optimized_step(Step step):
    if not step.predicates:
        return step
    predicates = optimized_predicates([with_only_children(each, step) for each in step.predicates])
    step = step.where(predicates)
    if compares(predicates[0], "name") or compares(predicates[0], "local-name"):
        return with_name_test(step)
    return step


cdef Path optimized_path(Path path):
    cdef list steps = []
    cdef Step step
    start = path.start and optimize(path.start)
    if isinstance(start, Path):
        steps, start = list(start.steps), start.start
    for written in path.steps:
        step = optimized_step(written)
        if step.axis is ATTRIBUTE and steps and steps[-1] == ANY_DESCENDANT:
            steps[-1] = ANY_ELEMENT_BELOW
        elif step.axis is CHILD and ends_in_all_parents(steps) and not step.is_positional:
            steps.pop()
            step = step.along(Axis.DESCENDANT)
        if step != SELF:
            steps.append(step)
    return Path(start, tuple(steps))


cdef bint ends_in_all_parents(list steps) except -1:
    """Whether the last step selects every node that has children in the subtrees before it."""
    if steps and steps[-1] == ANY_DESCENDANT:
        return True
    # descendant-or-self::* misses only the document node, which cannot follow a name test.
    return (
        len(steps) > 1
        and steps[-1] == ANY_ELEMENT_BELOW
        and steps[-2].test in (Test.NAME, Test.ANY_NAME)
    )
