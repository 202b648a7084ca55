# The string-values of all elements at once.
#
# Those of nested elements overlap, so reading each in turn is quadratic. As with the tables for
# axes, a run turns to these once it has read its page several times over.


@cython.final
cdef class PageText:
    """All the text of a page, in which the string-value of each element is one span."""

    cdef Buffer text
    cdef Buffer starts  # for each node, and for the end

    def __cinit__(self, Run run not None):
        self.text = Buffer()
        self.starts = Buffer()
        cdef Arena arena = run.arena
        cdef Node node, live = DOCUMENT_NODE
        for node in range(run.page_nodes + 1):
            run.meter.spend(1)
            (<Py_ssize_t*>self.starts.extend(sizeof(Py_ssize_t)))[0] = self.text.size
            if node == live and node < run.page_nodes:
                if arena.nodes.name[node] == TEXT or arena.nodes.name[node] == JOINED_TEXT:
                    append_decoded(self.text, arena.span_of(node), arena.decoding_of(node))
                live = arena.skip_dropped(node + 1, run.page_nodes)

    cdef inline Span between(self, Node start, Node end) noexcept:
        cdef const Py_ssize_t* starts = <Py_ssize_t*>self.starts.data
        return span(self.text.data + starts[start], self.text.data + starts[end])


cdef PageText page_text(Run run):
    if run.page_texts is None:
        run.page_texts = {}
    text = run.page_texts.get(run.arena)
    if text is None:
        text = run.page_texts[run.arena] = PageText(run)
    return <PageText>text


cdef int look_up_value(Run run, Node element, Span* value) except -1:
    value[0] = page_text(run).between(element, run.arena.nodes.end[element])
    return 0


cdef Buffer tabulate_occurrences(Run run, Span wanted):
    """For each node, where `wanted` next occurs in the page's text, or NULL."""
    cdef PageText text = page_text(run)
    cdef Buffer table = Buffer()
    cdef Bytes* next_found = <Bytes*>table.extend(run.page_nodes * sizeof(Bytes))
    cdef Bytes found = find_text(text.between(DOCUMENT_NODE, run.page_nodes), wanted)
    cdef Span rest
    cdef Node node
    for node in range(run.page_nodes):
        run.meter.spend(1)
        rest = text.between(node, run.page_nodes)
        if found != NULL and found < rest.start:
            found = find_text(rest, wanted)
        next_found[node] = found
    return table


@cython.final
cdef class OwnTextContains(Contains):
    """contains(., "constant"), as in :contains(), or starts-with(., "constant")."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Node node = node_of(focus.node)
        cdef Span value, wanted = span_of((<Constant?>self.second).text)
        if (
            not (run.wants_tables(focus.node) and run.arena.is_element(node))
            or length_of(wanted) > LONGEST_COMPARED
        ):
            return Contains.boolean(self, run, focus)
        look_up_value(run, node, &value)
        if self.variant == AT_START:
            return starts_with(value, wanted)
        table = run.recall(self)
        if table is None:
            table = run.tables[self] = tabulate_occurrences(run, wanted)
        cdef Bytes found = (<Bytes*>(<Buffer>table).data)[node]
        return found != NULL and found + length_of(wanted) <= value.end
