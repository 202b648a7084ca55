# EXSLT's re:test(), re:replace() and re:match(), which regex.py implements on strings.


@cython.final
cdef class Regex(Operation):
    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return <bint>regex.search(*self.arguments(run, focus))

    cdef int string(self, Run run, const Focus* focus) except -1:
        arguments = self.arguments(run, focus)
        return append_str(run.text, regex.replace(run.meter.max_result, *arguments))

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        texts = regex.match(run.meter.max_result, *self.arguments(run, focus))
        return add_matches(run, texts) if texts else 0

    cdef list arguments(self, Run run, const Focus* focus):
        # A regular expression can take any time, so the clock is read before each one.
        run.meter.expect_long_step()
        return [python_string(<Expression>operand, run, focus) for operand in self.operands]


cdef str python_string(Expression expression, Run run, const Focus* focus):
    """lxml converts by str(), and leaves the document node out of node sets."""
    cdef Py_ssize_t index, base = run.height()
    cdef Span value = word("")
    if expression.type != NODES:
        return str(scalar(expression, run, focus))
    expression.nodes(run, focus)
    for index in range(base, run.height()):
        if run.arena.nodes.name[node_of(run.at(index))] != DOCUMENT:
            run.peek_value(run.at(index), &value)
            break
    run.pop_to(base)
    return to_str(value)


cdef int add_matches(Run run, list texts) except -1:
    """Appends a document of <match> elements to a private copy of the arena, and pushes them."""
    if run.arena.count == run.page_nodes:
        run.arena = copy_with_own_names(run.arena)
        run.in_forest = True
    cdef Arena arena = run.arena
    cdef Meter meter = run.meter
    cdef Node document = arena.add(DOCUMENT, NO_NODE, 0, 0, 0, meter)
    cdef Node parent = arena.add(arena.names.add(word("matches")), document, 0, 0, 0, meter)
    cdef Node match
    cdef Py_ssize_t start
    for text in texts:
        match = arena.add(arena.names.add(word("match")), parent, 0, 0, 0, meter)
        start = arena.extra.size
        append_str(arena.extra, text)
        arena.add(TEXT, match, start, arena.extra.size - start, IN_EXTRA | DECODED, meter)
        arena.nodes.end[match] = arena.count
        run.push(ref_to(match))
    arena.nodes.end[document] = arena.nodes.end[parent] = arena.count
    return 0


cdef Arena copy_with_own_names(Arena arena):
    cdef Arena copy = arena.copy()
    cdef NameId name
    copy.names = Names(arena.decoding)
    for name in range(<NameId>KNOWN_NAMES, arena.names.count()):
        copy.names.add(arena.names.spelling(name))
    return copy


cdef object describe_match(Run run, Node node):
    cdef Node parent = run.top(node) + 1
    texts = [
        run.value(ref_to(text)) for text in range(parent + 2, run.arena.nodes.end[parent], 2)
    ]
    return regex.Matched(texts, None if node == parent else (node - parent) // 2)
