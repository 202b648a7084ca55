# https://www.w3.org/TR/1999/REC-xpath-19991116/#section-Node-Set-Functions and EXSLT's sets.

cdef enum:
    LONGEST_KEPT_CLIMB = 8


@cython.final
cdef class Name(Operation):
    """name(), and the local-name() of HTML, whose names have no prefixes, or of XML."""

    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Ref ref = first_node(self.first, run, focus)
        cdef Py_ssize_t mark = run.text.size
        if ref == NO_REF:
            return 0
        push_name(run, ref)
        cdef Span name = run.text.since(mark)
        if self.variant == LOCAL:
            run.keep_text(mark, span(after_prefix(name), name.end))
        return 0


cdef int push_name(Run run, Ref ref) except -1:
    cdef Node node = node_of(ref)
    cdef Py_ssize_t mark = run.text.size
    if slot_of(ref) == NAMESPACE_SLOT:
        run.text.append(word("xml"))
    elif slot_of(ref):
        run.scratch.size = 0
        append_name(run.scratch, run.attribute(ref).name, run.arena.decoding)
        run.text.append(attribute_spelling(run.arena, node, run.scratch.since(0)))
    elif run.arena.is_element(node):
        run.text.append(element_spelling(run.arena, node))
    elif run.arena.nodes.name[node] == INSTRUCTION:
        append_decoded(run.text, instruction_target(run.arena, node), run.arena.decoding)
    return run.meter.spend((run.text.size - mark) // BYTES_PER_STEP)


cdef inline Bytes after_prefix(Span name) noexcept:
    cdef Bytes colon = find_byte(name.start, name.end, c':')
    return name.start if colon == name.end else colon + 1


@cython.final
cdef class XmlNamespace(Operation):
    """The namespace-uri() of XML. It is empty for a prefix that is not declared."""

    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Ref ref = first_node(self.first, run, focus)
        cdef Py_ssize_t mark = run.text.size
        if ref == NO_REF or not run.arena.is_element(node_of(ref)):
            return 0
        push_name(run, ref)
        prefix, colon, _ = to_bytes(run.pop_text(mark)).partition(b":")
        if colon and prefix == b"xml":
            return run.text.append(span_of(XML_NAMESPACE))
        if slot_of(ref) and not colon:
            return 0
        uri = inherited_value(run, node_of(ref), b"xmlns:" + prefix if colon else b"xmlns")
        run.meter.spend(len(uri) // BYTES_PER_STEP)
        return run.text.append(span_of(uri))


cdef bytes inherited_value(Run run, Node node, bytes attribute):
    """The attribute's value on the nearest element that has it, or else empty."""
    cdef dict known = run.recall(attribute) or run.tables.setdefault(attribute, {NO_NODE: b""})
    cdef list climbed = []
    cdef Span value
    while node not in known:
        run.meter.spend(1)
        if attribute_value(run, ref_to(node), span_of(attribute), &value):
            known[node] = to_bytes(value)
        else:
            climbed.append(node)
            node = run.arena.parent(node)
    # Keeping whole climbs for each of many prefixes would take quadratic memory.
    known.update(dict.fromkeys(climbed[:LONGEST_KEPT_CLIMB], known[node]))
    return known[node]


@cython.final
cdef class Namespaced(Operation):
    """lang() and namespace-uri(), which are always false and empty, as in lxml's HTML trees."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        scalar(self.first, run, focus)
        return False

    cdef int string(self, Run run, const Focus* focus) except -1:
        first_node(self.first, run, focus)
        return 0


@cython.final
cdef class Id(Operation):
    """id(). In lxml, a predicate right after it sees the nodes UNSORTED, in the ids' order."""

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height(), mark = run.text.size
        if self.first.type == NODES:
            self.first.nodes(run, focus)
            for index in range(base, run.height()):
                run.append_value(run.at(index))
                run.text.append_byte(c' ')
            run.pop_to(base)
        else:
            self.first.string(run, focus)
        run.text.size = mark + normalize_space(run.text.data + mark, run.text.size - mark)
        wanted = to_bytes(run.pop_text(mark)).split(b" ")
        for node in dict.fromkeys([element_with_id(run, name) for name in wanted if name]):
            if node != NO_NODE:
                run.push(ref_to(node))
        return 0 if self.variant == UNSORTED else run.sort(base)


@cython.final
cdef class SetOperation(Operation):
    """As a boolean, an intersection is set:has-same-node()."""

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height(), kept = base
        self.first.nodes(run, focus)
        cdef Py_ssize_t middle = run.height()
        self.second.nodes(run, focus)
        cdef Py_ssize_t top = run.height()
        cdef bint has_boundary = top > middle and is_among(run, run.at(middle), base, middle)
        cdef bint keep
        cdef Ref ref
        for index in range(base, middle):
            ref = run.at(index)
            if self.variant == DIFFERENCE or self.variant == INTERSECTION:
                keep = is_among(run, ref, middle, top) == (self.variant == INTERSECTION)
            elif not has_boundary:
                keep = top == middle
            else:
                keep = ref < run.at(middle) if self.variant == LEADING else ref > run.at(middle)
            run.stack()[kept] = ref
            kept += keep
        run.pop_to(kept)
        return 0

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return first_node(self, run, focus) != NO_REF


@cython.final
cdef class Distinct(Operation):
    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height()
        cdef Interner values = Interner()
        cdef int32_t kept = 0
        cdef Span value
        self.first.nodes(run, focus)
        for index in range(base, run.height()):
            run.peek_value(run.at(index), &value)
            if values.add(value) == kept:
                run.stack()[base + kept] = run.at(index)
                kept += 1
        run.pop_to(base + kept)
        return 0
