# The functions beyond XPath's that _css writes into its translations.

cdef enum:
    STEPS_PER_PYTHON_CALL = 64


@cython.final
cdef class HasWord(Operation):
    """Whether the second string is among the words of the first, which HTML's spaces separate."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Span text, wanted
        self.two_strings(run, focus, &text, &wanted)
        return length_of(wanted) > 0 and has_word(text, HTML_WORD, wanted)


@cython.final
cdef class ElementNamespace(Operation):
    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef int namespace = run.arena.namespace_of(node_of(focus.node))
        if namespace == HTML:
            return run.text.append(word("html"))
        return run.text.append(word("svg") if namespace == SVG else word("math"))


@cython.final
cdef class SiblingsOfType(Operation):
    """How many earlier siblings, or later ones, have the name of the context element."""

    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef Node node = node_of(focus.node)
        cdef NameId name = run.arena.nodes.name[node]
        cdef Py_ssize_t count = 0
        if run.walks_left < 0 and node < run.page_nodes:
            return self.table(run)[node]
        while True:
            node = run.arena.next_sibling(node) if self.variant == AFTER else step_back(run, node)
            if node == NO_NODE:
                return count
            run.walked(1)
            count += run.arena.nodes.name[node] == name

    cdef const int32_t* table(self, Run run) except NULL:
        cdef Buffer seen, table = run.recall(self)
        cdef Py_ssize_t size = run.arena.names.count() * sizeof(int32_t)
        cdef Node parent
        if table is None:
            table, seen = blank_table(HOW_MANY, run), Buffer()
            memset(seen.extend(size), 0, size)
            for parent in range(run.page_nodes):
                run.meter.spend(1)
                self.number_children(run.arena, parent, <int32_t*>seen.data, <int32_t*>table.data)
            run.tables[self] = table
        return <int32_t*>table.data

    cdef void number_children(
        self, Arena arena, Node parent, int32_t* seen, int32_t* cells
    ) noexcept:
        """`seen` has a count for each name. It is all zeros before and after."""
        cdef Node child = arena.first_child(parent)
        while child != NO_NODE:
            cells[child] = seen[arena.nodes.name[child]]
            seen[arena.nodes.name[child]] += 1
            child = arena.next_sibling(child)
        child = arena.first_child(parent)
        while child != NO_NODE:
            seen[arena.nodes.name[child]] -= 1
            if self.variant == AFTER:
                cells[child] = seen[arena.nodes.name[child]]
            child = arena.next_sibling(child)


@cython.final
cdef class State(Operation):
    """Asks _css/states/page.py whether the context element is in a state."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Node node = node_of(focus.node)
        cdef RunTree tree
        if slot_of(focus.node) or not run.arena.is_element(node):
            return False
        states = run.recall(State)
        if states is None:
            tree = RunTree.__new__(RunTree)
            tree.run = run
            scope = run.arena.root_element if run.context == DOCUMENT_NODE else run.context
            states = run.tables[State] = PageStates(tree, scope)
        run.meter.spend(STEPS_PER_PYTHON_CALL)
        state, argument = scalar(self.first, run, focus), scalar(self.second, run, focus)
        return <bint>states.holds(node, state, argument)


@cython.final
@cython.internal
cdef class RunTree:
    """The page of a Run as a css.states.tree.Tree, whose elements are the indices of nodes."""

    cdef Run run

    def name(self, Node element):
        return to_str(self.run.arena.names.spelling(self.run.arena.nodes.name[element]))

    def namespace(self, Node element):
        self.run.meter.spend(STEPS_PER_PYTHON_CALL)
        return NAMESPACES[self.run.arena.namespace_of(element)]

    def attribute(self, Node element, str name not None):
        cdef bytes encoded = name.encode()
        cdef Span value
        if attribute_value(self.run, ref_to(element), span_of(encoded), &value):
            return to_str(value)
        return None

    def parent(self, Node element):
        cdef Node parent = self.run.arena.parent(element)
        return parent if parent != NO_NODE and self.run.arena.is_element(parent) else None

    def children(self, Node element):
        cdef Arena arena = self.run.arena
        cdef Node child = arena.first_child(element)
        cdef list children = []
        while child != NO_NODE:
            self.run.meter.spend(1)
            if arena.is_element(child):
                children.append(child)
            elif arena.nodes.name[child] == TEXT:
                children.append(self.run.value(ref_to(child)))
            child = arena.next_sibling(child)
        return children

    def find(self, str name not None, str attribute="", str value=None):
        cdef Run run = self.run
        cdef Py_ssize_t index, base = run.height()
        match = syntax.Match.EXISTS if value is None else syntax.Match.EQUALS
        cdef Step step = Step(
            syntax.Axis.DESCENDANT_OR_SELF,
            syntax.Test.ANY_NAME if name == "*" else syntax.Test.NAME,
            name,
            (AttributeTest(attribute, match, value or ""),) if attribute else (),
            (),
        )
        step.walk(run, ref_to(run.top(run.context)), NO_LIMIT)
        found = [node_of(run.at(index)) for index in range(base, run.height())]
        run.pop_to(base)
        return found


@cython.final
cdef class Content(Operation):
    """Marks each element or document for reading, which is done only if it is in the result."""

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height()
        cdef Py_ssize_t kept = base
        cdef Ref ref
        self.first.nodes(run, focus)
        for index in range(base, run.height()):
            ref = run.at(index)
            if slot_of(ref) or node_of(ref) >= run.page_nodes:
                continue
            if run.arena.is_element(node_of(ref)) or node_of(ref) == DOCUMENT_NODE:
                ref += MARKDOWN_SLOT if self.variant == AS_MARKDOWN else INNER_TEXT_SLOT
                run.stack()[kept] = ref
                kept += 1
        run.pop_to(kept)
        return 0
