# Ways to walk fewer nodes than an optimized expression names.

cdef Step ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)


cdef Step only_step(nodes):
    """The step of a relative path that has just one, or else None."""
    if is_relative_path(nodes) and len((<Path>nodes).steps) == 1:
        return (<Path>nodes).steps[0]
    return None


cdef inline bint is_relative_path(nodes) noexcept:
    return isinstance(nodes, Path) and (<Path>nodes).start is None


cdef inline bint is_constant(expression, type kind) noexcept:
    return isinstance(expression, Constant) and type((<Constant>expression).value) is kind


cdef as_existence_test(Call call):
    """Turns a test of a whole set of nodes into a search, which tables can answer. Or None."""
    if call.name == "boolean" and is_call(call.arguments[0], "|"):
        parts = call.arguments[0].arguments
        return optimized_call("or", [optimized_call("boolean", [part]) for part in parts])
    if call.name not in COMPARISONS:
        return None
    nodes, value = call.arguments
    if not (is_relative_path(nodes) and nodes.steps and isinstance(value, Constant)):
        return None
    *steps, last = nodes.steps
    if not steps and last.axis in (Axis.CHILD, Axis.ATTRIBUTE):
        return None
    last = last.where((*last.predicates, Call(call.name, (CONTEXT, value))))
    return optimized_call("boolean", [Path(None, (*steps, last))])


cdef bint has_upper_bound(predicate) except -1:
    """Whether it says that its first argument is at most some number."""
    return (
        isinstance(predicate, Call)
        and (<Call>predicate).name in ("=", "<", "<=")
        and is_constant((<Call>predicate).arguments[1], float)
    )


cdef position_limit(predicate):
    """A position after which the predicate is never true, or None."""
    if has_upper_bound(predicate) and predicate.arguments[0] == POSITION:
        return predicate.arguments[1].value
    if is_call(predicate, "and"):
        limits = [position_limit(part) for part in predicate.arguments]
        return min([limit for limit in limits if limit is not None], default=None)
    return None


cdef most_earlier_siblings(Step step, tuple conditions):
    """The most siblings of its own name that can come before a match, as in tr:nth-child(3)."""
    for condition in conditions:
        if has_upper_bound(condition) and step.test is Test.NAME:
            count, most = condition.arguments
            if count in (count_earlier(Test.ANY_NAME, ""), count_earlier(Test.NAME, step.name)):
                return most.value
    return None


cdef Call count_earlier(test, str name):
    return Call("count", (Path(None, (Step(Axis.PRECEDING_SIBLING, test, name),)),))


cdef list with_first_children_merged(tuple steps):
    """Makes //a[1] one step, which looks at the <a> elements and not at every node's children."""
    cdef list merged = []
    cdef Step step
    for step in steps:
        if (
            step.predicates == (IS_FIRST,)
            and merged[-1:] == [ANY_DESCENDANT]
            and (step.axis, step.test) == (Axis.CHILD, Test.NAME)
        ):
            is_first = Call("=", (count_earlier(Test.NAME, step.name), Constant(0.0)))
            merged[-1] = Step(Axis.DESCENDANT, Test.NAME, step.name, (is_first,))
        else:
            merged.append(step)
    return merged
