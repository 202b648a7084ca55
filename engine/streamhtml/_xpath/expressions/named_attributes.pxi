# Finds and tests one attribute of an element, by its name.

cdef dict MATCHES = {match: match_code(match) for match in syntax.Match}


@cython.final
cdef class AttributeTest(Expression):
    cdef WantedName name
    cdef bytes value
    cdef int match

    def __cinit__(self, str name, match, str value):
        self.type = BOOLEAN
        self.name = WantedName(name)
        self.match = MATCHES[match]
        self.value = value.encode()
        self.clue = clue_to(span_of(self.name.lower_case), self.match, span_of(self.value))

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        if not run.remembers_tag(node_of(focus.node)):
            return self.passes(run, focus.node)
        cdef tuple key = (self, focus.node)
        if run.recall(key) is None:
            run.tables[key] = self.passes(run, focus.node)
        return run.tables[key]

    cdef inline int passes(self, Run run, Ref ref) except -1:
        cdef Span value
        if not attribute_value(run, ref, self.name.spelling_in(run.arena), &value):
            return False
        return value_matches(value, self.match, span_of(self.value))


cdef inline int attribute_value(Run run, Ref ref, Span name, Span* value) except -1:
    """Finds an element's attribute. The value is valid until the scratch buffer is next used."""
    cdef Attribute found
    if slot_of(ref) or not run.arena.is_element(node_of(ref)):
        return False
    if not find_own(run, node_of(ref), name, False, &found):
        return False
    value[0] = written_value(run.arena, &found)
    run.scratch.size = 0
    view_decoded(value, ATTRIBUTE_VALUE | run.arena.decoding, run.scratch)
    return True


cdef inline int find_own(
    Run run, Node element, Span name, bint is_unusual, Attribute* found
) except -1:
    if run.remembers_tag(element):
        return recall_own(run, element, name, is_unusual, found)
    return search_tag(run, run.arena.span_of(element), name, is_unusual, found)


cdef inline int search_tag(
    Run run, Span source, Span name, bint is_unusual, Attribute* found
) except -1:
    run.walked(length_of(source) // BYTES_PER_STEP)
    if is_unusual:
        return find_unusual_attribute(source, name, run.arena.decoding, run.scratch, found)
    if run.arena.tree_kind == XML_TREE:
        return find_xml_attribute(source, name, found)
    return find_attribute(source, name, found)


cdef int recall_own(Run run, Node element, Span name, bint is_unusual, Attribute* found) except -1:
    """Searches a tag once for each name, and keeps the attribute's offset in it."""
    cdef Span rest = run.arena.span_of(element)
    cdef tuple key = (element, to_bytes(name))
    if run.recall(key) is None:
        if search_tag(run, rest, name, is_unusual, found):
            run.tables[key] = found.name.start - rest.start
        else:
            run.tables[key] = length_of(rest)
    rest.start += <Py_ssize_t>run.tables[key]
    if not next_attribute(&rest, found):
        return False
    run.walked((found.end - found.name.start) // BYTES_PER_STEP)
    return True
