# Walks one axis from one node: https://www.w3.org/TR/1999/REC-xpath-19991116/#axes

cdef enum:
    NO_LIMIT = 0x7FFFFFFF
    # How many nodes scan_in_batches() tests at a time.
    BATCH = 64

# One walk in progress. A node passes the test if its id is at most `range` above `lowest`.
cdef struct Walk:
    NameId lowest
    NameId range
    Py_ssize_t wanted  # how many more matches

cdef frozenset REVERSE_AXES = frozenset([axis for axis in syntax.Axis if axis.is_reverse])


cdef Py_ssize_t as_limit(number, int more) except -1:
    """A number from a query, or None, as a count of nodes: its whole part and `more`."""
    if number is None or not <double>number < NO_LIMIT - more:
        return NO_LIMIT
    return max(<Py_ssize_t>max(<double>number, 0) + more, 1)


@cython.final
cdef class Step:
    """`conditions` are the leading predicates that look only at the node; `filters` the rest."""

    cdef int axis, test
    cdef bint is_reverse
    cdef WantedName name
    cdef bint is_unusual  # the name has a U+FFFD
    cdef tuple conditions, filters
    cdef Clue clue  # the first condition's
    cdef Py_ssize_t limit  # how many matches the first filter can need
    cdef bint picks_last  # the first filter is [last()]
    cdef bint may_tabulate
    cdef Py_ssize_t last_place  # the last that a match can have, among the siblings of its name
    cdef readonly tuple made_from

    def __cinit__(
        self, axis, test, str name not None, tuple conditions not None, tuple filters not None,
        limit=None, earlier=None, bint picks_last=False, bint can_fail=False,
    ):
        self.made_from = axis, test, name, conditions, filters, limit, earlier, picks_last, can_fail
        self.axis = AXES[axis]
        self.is_reverse = axis in REVERSE_AXES
        self.test = TESTS[test]
        self.name = WantedName(name)
        self.is_unusual = "\ufffd" in name
        self.conditions = expressions(conditions)
        self.filters = expressions(filters)
        if self.conditions:
            self.clue = (<Expression>self.conditions[0]).clue
        self.limit = as_limit(limit, 0)
        self.last_place = as_limit(earlier, 1)
        self.picks_last = picks_last
        # A table runs the conditions on every node, so they must not be able to raise an error.
        self.may_tabulate = not can_fail and self.axis not in (ATTRIBUTE, NAMESPACE, SELF)

    cdef inline Walk begin(self, Run run, Py_ssize_t wanted) noexcept:
        if self.axis == ATTRIBUTE:  # Attributes have no ids.
            return Walk(NO_NAME, 0, wanted)
        if self.test == NAME_TEST:
            return Walk(self.name.id_in(run.arena), 0, wanted)
        if self.test == ANY_NAME_TEST:
            return Walk(FIRST_ELEMENT, UINT32_MAX - <uint32_t>FIRST_ELEMENT, wanted)
        if self.test == NODE_TEST:
            return Walk(DOCUMENT, UINT32_MAX - <uint32_t>DOCUMENT, wanted)
        if self.test == TEXT_TEST:
            return Walk(TEXT, 0, wanted)
        if self.test == COMMENT_TEST:
            return Walk(COMMENT, 0, wanted)
        return Walk(INSTRUCTION if self.test == INSTRUCTION_TEST else NO_NAME, 0, wanted)

    cdef inline bint has_clue(self, Run run) noexcept:
        return self.clue.three != NULL and run.arena.tree_kind != XML_TREE

    cdef inline int follows_clue(self, Run run, Node node) except -1:
        if not self.has_clue(run) or run.remembers_tag(node):
            return True
        run.walked(run.arena.nodes.length[node] // BYTES_PER_STEP)
        return may_pass(run.arena.span_of(node), self.clue)

    cdef inline int holds(self, Run run, Ref ref) except -1:
        cdef Focus focus = Focus(ref, 0, 0)
        if not self.follows_clue(run, node_of(ref)):
            return False
        for condition in self.conditions:
            if not (<Expression>condition).boolean(run, &focus):
                return False
        return True

    cdef inline int matches(self, Run run, const Walk* walk, Node node) except -1:
        if <NameId>(run.arena.nodes.name[node] - walk.lowest) > walk.range:
            return False
        return self.holds(run, ref_to(node))

    cdef inline int accept(self, Run run, Walk* walk, Ref ref) except -1:
        if self.holds(run, ref):
            run.push(ref)
            walk.wanted -= 1
        return 0

    cdef inline int offer(self, Run run, Walk* walk, Node node) except -1:
        run.walked(1)
        if <NameId>(run.arena.nodes.name[node] - walk.lowest) <= walk.range:
            self.accept(run, walk, ref_to(node))
        return 0

    cdef int walk(self, Run run, Ref context, Py_ssize_t wanted) except -1:
        """Pushes up to `wanted` nodes that pass the test and the conditions, in axis order."""
        cdef Walk walk = self.begin(run, wanted)
        cdef Node node = node_of(context)
        cdef int axis = self.axis
        if slot_of(context):
            return self.walk_from_attribute(run, &walk, context)
        if axis == DESCENDANT or axis == DESCENDANT_OR_SELF:
            if axis == DESCENDANT_OR_SELF:
                self.offer(run, &walk, node)
            if self.last_place != NO_LIMIT and wanted == NO_LIMIT and has_link(run.arena, node):
                return self.walk_each_parent(run, &walk, node)
            return self.scan(run, &walk, node + 1, run.arena.nodes.end[node])
        if axis == ATTRIBUTE:
            return self.walk_attributes(run, &walk, node) if run.arena.is_element(node) else 0
        if axis == CHILD:
            return self.walk_children(run, &walk, node)
        if axis == FOLLOWING_SIBLING:
            return self.walk_siblings(run, &walk, next_visible_sibling(run.arena, node))
        if axis == PRECEDING_SIBLING:
            return self.walk_siblings(run, &walk, step_back(run, node))
        if axis == SELF:
            return self.offer(run, &walk, node)
        if axis == FOLLOWING:
            return self.walk_following(run, &walk, node, run.arena.nodes.end[node])
        if axis == PRECEDING:
            return self.walk_preceding(run, &walk, node)
        if axis == NAMESPACE:
            return self.walk_namespaces(run, &walk, node) if run.arena.is_element(node) else 0
        if axis != ANCESTOR_OR_SELF:
            node = run.arena.parent(node)
        return self.walk_up(run, &walk, node)

    cdef int walk_from_attribute(self, Run run, Walk* walk, Ref context) except -1:
        cdef Node element = node_of(context)
        if self.axis in (SELF, DESCENDANT_OR_SELF, ANCESTOR_OR_SELF) and self.test == NODE_TEST:
            self.accept(run, walk, context)
        if self.axis == ANCESTOR and self.may_tabulate and run.wants_tables(ref_to(element)):
            self.offer(run, walk, element)
            return climb(self, run, walk, element)
        if self.axis in (PARENT, ANCESTOR, ANCESTOR_OR_SELF):
            return self.walk_up(run, walk, element)
        if self.axis == FOLLOWING:
            return self.walk_following(run, walk, element, element + 1)
        return self.walk_preceding(run, walk, element) if self.axis == PRECEDING else 0

    cdef int scan(self, Run run, Walk* walk, Node node, Node end) except -1:
        """Tests the nodes from `node` up to `end`. A name test uses a vector scan."""
        cdef const NameId* names
        cdef Node start
        if self.test == NAME_TEST and has_link(run.arena, node):
            return self.scan_index(run, walk, node, end)
        if run.arena.links is not None:
            node = skip_hidden(run.arena, node, end)
            while node < end and walk.wanted:
                self.offer(run, walk, node)
                node = skip_hidden(run.arena, node + 1, end)
            return 0
        if walk.range or self.test == TEXT_TEST or end - node <= BATCH // 4:
            return self.scan_in_batches(run, walk, node, end)
        while node < end and walk.wanted:
            names = run.arena.nodes.name
            start = node
            node = find_id(names + node, names + end, walk.lowest) - names + 1
            run.walked(1 + (node - start) // 8)
            if node <= end:
                self.accept(run, walk, ref_to(node - 1))
        return 0

    cdef int scan_in_batches(self, Run run, Walk* walk, Node node, Node end) except -1:
        """For a short range, or a test that many nodes pass, where a vector scan gains nothing."""
        cdef Node[<int>BATCH] passed
        cdef Node size, count, index
        cdef Ref* refs
        cdef bint has_clue = self.has_clue(run)
        while node < end and walk.wanted:
            size = min(end - node, <Node>BATCH)
            count = list_passing(run.arena, walk, has_clue, node, node + size, passed)
            run.walked(1 + count + size // 8)
            node += size
            if not self.conditions:
                count = min(count, walk.wanted)
                walk.wanted -= count
                refs = <Ref*>run.refs.extend(count * sizeof(Ref))
                for index in range(count):
                    refs[index] = ref_to(passed[index])
                continue
            # A long run caches its look-ups in long tags instead: see Run.remembers_tag().
            if has_clue and run.walks_left >= 0:
                count = keep_with_clue(run, self.clue, passed, count)
            for index in range(count):
                if walk.wanted:
                    self.accept(run, walk, ref_to(passed[index]))
        return 0

    cdef int scan_index(self, Run run, Walk* walk, Node node, Node end) except -1:
        """A vector scan of an edited tree would find all the dropped elements again each time."""
        cdef NodeIndex elements = elements_named(run, walk.lowest)
        while walk.wanted:
            node = elements.first_in_tree(run, node, end)
            if node == end:
                break
            self.offer(run, walk, node)
            node += 1
        return 0

    cdef int walk_each_parent(self, Run run, Walk* walk, Node parent) except -1:
        """Finds descendants such as tr:first-child without passing their later siblings.

        This keeps a loop linear that drops the first row until none is left.
        """
        cdef NodeIndex parents = parents_of_named(run, walk.lowest)
        cdef Py_ssize_t base = run.height()
        cdef Node end = run.arena.nodes.end[parent]
        while parent < end:
            self.walk_children(run, walk, parent)
            parent = parents.first_in_tree(run, parent + 1, end)
        return run.sort(base)

    cdef int walk_children(self, Run run, Walk* walk, Node parent) except -1:
        cdef Node node = first_visible_child(run.arena, parent)
        cdef Py_ssize_t places = self.last_place
        while node != NO_NODE and walk.wanted and places:
            self.offer(run, walk, node)
            places -= run.arena.nodes.name[node] == walk.lowest
            node = next_visible_sibling(run.arena, node)
        return 0

    cdef int walk_siblings(self, Run run, Walk* walk, Node node) except -1:
        while node != NO_NODE and walk.wanted:
            self.offer(run, walk, node)
            if self.axis == PRECEDING_SIBLING:
                node = step_back(run, node)
            else:
                node = next_visible_sibling(run.arena, node)
        return 0

    cdef int walk_up(self, Run run, Walk* walk, Node node) except -1:
        while node != NO_NODE and walk.wanted:
            self.offer(run, walk, node)
            node = NO_NODE if self.axis == PARENT else run.arena.parent(node)
        return 0

    cdef int walk_following(self, Run run, Walk* walk, Node context, Node start) except -1:
        return self.scan(run, walk, start, run.arena.nodes.end[run.top(context)])

    cdef int walk_preceding(self, Run run, Walk* walk, Node context) except -1:
        cdef Node node = context
        cdef Node previous
        cdef Node ancestor = run.arena.parent(context)
        while ancestor != NO_NODE and walk.wanted:
            previous = step_back(run, node)
            node = run.arena.parent(node) if previous == NO_NODE else last_within(run, previous)
            if node == NO_NODE:  # Another thread has dropped it while a regular expression ran.
                break
            if node == ancestor:
                ancestor = run.arena.parent(node)
                run.walked(1)
            else:
                self.offer(run, walk, node)
        return 0

    cdef int walk_attributes(self, Run run, Walk* walk, Node element) except -1:
        cdef Span source = run.arena.span_of(element)
        cdef Ref first = ref_to(element) + FIRST_ATTRIBUTE_SLOT
        cdef Attribute found
        cdef Py_ssize_t index, listed, base = run.height()
        run.walked(1)
        if self.test == NAME_TEST:
            if find_own(run, element, self.name.spelling_in(run.arena), self.is_unusual, &found):
                self.accept(run, walk, first + (found.name.start - source.start))
        elif self.test == ANY_NAME_TEST or self.test == NODE_TEST:
            # The conditions may reuse run.attributes, so all references are pushed before they run.
            run.walked(length_of(source) // BYTES_PER_STEP)
            run.attributes.read(source, run.arena.decoding)
            for index in range(run.attributes.count):
                run.push(first + (run.attributes.at(index).name.start - source.start))
            listed = run.height()
            for index in range(base, listed):
                if walk.wanted:
                    self.accept(run, walk, run.at(index))
            run.replace(base, listed)
        return 0

    cdef int walk_namespaces(self, Run run, Walk* walk, Node element) except -1:
        """The only namespace node of an HTML element is the implicit one, "xml"."""
        cdef bint is_named = self.test == NAME_TEST and self.name.written == b"xml"
        if is_named or self.test in (ANY_NAME_TEST, NODE_TEST):
            self.accept(run, walk, ref_to(element) + NAMESPACE_SLOT)
        return 0


cdef inline Node list_passing(
    Arena arena, const Walk* walk, bint needs_span, Node start, Node end, Node* passed
) noexcept:
    """Lists and counts the nodes that pass the walk's test, with no branch to mispredict."""
    cdef const NameId* names = arena.nodes.name
    cdef const uint32_t* lengths = arena.nodes.length
    cdef Walk test = walk[0]
    cdef Node node, count = 0
    for node in range(start, end):
        passed[count] = node
        count += (<NameId>(names[node] - test.lowest) <= test.range) & (
            not needs_span or lengths[node] > 0
        )
    return count


cdef inline Node keep_with_clue(Run run, Clue clue, Node* nodes, Node count) except -1:
    """Keeps and counts the nodes whose attributes may pass."""
    cdef Arena arena = run.arena
    cdef int64_t scanned = 0
    cdef Node node, kept = 0
    for node in nodes[:count]:
        scanned += arena.nodes.length[node]
        nodes[kept] = node
        kept += may_pass(arena.span_of(node), clue)
    run.walked(scanned // BYTES_PER_STEP)
    return kept


cdef inline Node step_back(Run run, Node node) except -2:
    """The previous sibling. It is found by climbing from the previous node, which is metered."""
    if has_link(run.arena, node):
        return link_of(run.arena, node).previous
    cdef Node sibling = run.arena.previous_sibling(node)
    if sibling != NO_NODE:
        run.walked((node - sibling) // 8)
    return sibling


cdef Node last_within(Run run, Node node) noexcept:
    """The last node of a subtree."""
    cdef Node child
    if run.arena.links is None:
        return run.arena.nodes.end[node] - 1
    child = run.arena.first_child(node)
    while child != NO_NODE:
        node = child
        child = run.arena.next_sibling(node)
        if child == NO_NODE:
            child = run.arena.first_child(node)
    return node
