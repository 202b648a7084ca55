# Indexes that an arena keeps from one query to the next. Each is made when it is first needed.
#
# A drop changes none of them, so they may list nodes that are no longer in the tree.


cdef inline dict indexes_of(Arena arena):
    if arena.indexes is None:
        arena.indexes = {}
    return arena.indexes


cdef Node element_with_id(Run run, bytes name) except -2:
    cdef dict elements = indexes_of(run.arena).get("id")
    if elements is None:
        elements = index_ids(run)
    cdef Node element = elements.get(name, NO_NODE)
    if element != NO_NODE and run.arena.links is not None:
        if dropped_holder(run, element, DOCUMENT_NODE) != NO_NODE:
            return index_ids(run).get(name, NO_NODE)  # A later element may have the same id.
    return element


cdef dict index_ids(Run run):
    """The first element with each `id`. In lxml's tree, the `name` of an <a> counts as one too."""
    cdef Node end = run.arena.nodes.end[DOCUMENT_NODE]
    cdef Node node = DOCUMENT_NODE
    cdef Span value
    cdef dict elements = {}
    while node < end:
        run.meter.spend(1)
        if attribute_value(run, ref_to(node), word("id"), &value):
            elements.setdefault(to_bytes(value), node)
        if run.arena.nodes.name[node] == TAG_A and run.arena.tree_kind == LXML_TREE:
            if attribute_value(run, ref_to(node), word("name"), &value):
                elements.setdefault(to_bytes(value), node)
        node = skip_hidden(run.arena, node + 1, end)
    indexes_of(run.arena)["id"] = elements
    return elements


cdef Node dropped_holder(Run run, Node node, Node start) except -2:
    """The outermost dropped node among a node and its ancestors from `start` on, or NO_NODE."""
    cdef Node holder = NO_NODE
    while node >= start:
        run.meter.spend(1)
        if run.arena.is_dropped(node):
            holder = node
        node = run.arena.nodes.parent[node]
    return holder


@cython.final
@cython.internal
cdef class NodeIndex:
    """Nodes in document order."""

    cdef Buffer nodes

    def __cinit__(self):
        self.nodes = Buffer()

    cdef int add(self, Node node) except -1:
        (<Node*>self.nodes.extend(sizeof(Node)))[0] = node
        return 0

    cdef Node first_from(self, Node start, Node end) noexcept:
        """The first node in [start, end), or `end`."""
        cdef const Node* nodes = <Node*>self.nodes.data
        cdef Py_ssize_t count = self.nodes.size // sizeof(Node)
        cdef Py_ssize_t middle, low = 0, high = count
        while low < high:
            middle = (low + high) // 2
            if nodes[middle] < start:
                low = middle + 1
            else:
                high = middle
        return min(nodes[low], end) if low < count else end

    cdef Node first_in_tree(self, Run run, Node start, Node end) except -1:
        """As first_from(), but passes over the dropped subtrees that start in the range."""
        cdef Node node = self.first_from(start, end)
        while node < end:
            start = dropped_holder(run, node, start)
            if start == NO_NODE:
                break
            start = skip_hidden(run.arena, start, end)
            node = self.first_from(start, end)
        return node


cdef NodeIndex elements_named(Run run, NameId name):
    cdef NodeIndex index = indexes_of(run.arena).get(name)
    cdef const NameId* names = run.arena.nodes.name
    cdef const NameId* end = names + run.page_nodes
    cdef const NameId* found
    if index is None:
        index = NodeIndex()
        found = find_id(names, end, name)
        while found < end:
            index.add(found - names)
            found = find_id(found + 1, end, name)
        run.meter.spend(run.page_nodes // 8)
        run.arena.indexes[name] = index
    return index


cdef NodeIndex parents_of_named(Run run, NameId name):
    cdef tuple key = ("parents", name)
    cdef NodeIndex index = indexes_of(run.arena).get(key)
    cdef Buffer children
    cdef Node child
    if index is None:
        children = elements_named(run, name).nodes
        parents = set()
        for child in (<Node*>children.data)[: children.size // sizeof(Node)]:
            parents.add(run.arena.nodes.parent[child])
        index = NodeIndex()
        for parent in sorted(parents):
            index.add(parent)
        run.arena.indexes[key] = index
    return index
