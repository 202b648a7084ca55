# Answers for all nodes at once.
#
# A walk along an axis, asked of every node in turn, is quadratic. So once a run has walked its page
# several times over, it makes a table in a few linear passes, and looks the answers up there.

# What a table says about the matches on each node's axis.
cdef enum Summary:
    HOW_MANY, EARLIEST, LATEST


cdef inline int32_t merged(Summary summary, int32_t left, int32_t right) noexcept:
    if summary == HOW_MANY:
        return left + right
    # As an unsigned number, NO_NODE is greater than any node.
    return min(<uint32_t>left, <uint32_t>right) if summary == EARLIEST else max(left, right)


cdef const int32_t* table_of(Step step, Summary summary, Run run) except NULL:
    cdef tuple key = (step, <int>summary)
    table = run.recall(key)
    if table is None:
        table = tabulate(step.axis, summary, run, find_matches(step, summary, run))
        run.tables[key] = table
    return <int32_t*>(<Buffer>table).data


cdef Buffer tabulate(int axis, Summary summary, Run run, Buffer matches):
    cdef Buffer table = blank_table(summary, run)
    cdef Buffer subtrees
    if axis == FOLLOWING or axis == PRECEDING:
        # These are the subtrees of the siblings of a node and of its ancestors.
        subtrees = blank_table(summary, run)
        gather(summary, DESCENDANT, run, matches, subtrees)
        gather(summary, SELF, run, matches, subtrees)
        axis = FOLLOWING_SIBLING if axis == FOLLOWING else PRECEDING_SIBLING
        gather(summary, axis, run, subtrees, table)
        gather(summary, ANCESTOR, run, blank_table(summary, run), table)
    elif axis == DESCENDANT_OR_SELF or axis == ANCESTOR_OR_SELF:
        gather(summary, DESCENDANT if axis == DESCENDANT_OR_SELF else ANCESTOR, run, matches, table)
        gather(summary, SELF, run, matches, table)
    else:
        gather(summary, axis, run, matches, table)
    return table


cdef Buffer blank_table(Summary summary, Run run):
    cdef Buffer table = Buffer()
    cdef Py_ssize_t size = run.page_nodes * sizeof(int32_t)
    memset(table.extend(size), 0 if summary == HOW_MANY else NO_NODE, size)
    return table


cdef Buffer find_matches(Step step, Summary summary, Run run):
    """A table of the nodes that themselves pass the step's test and conditions."""
    cdef Buffer table = blank_table(summary, run)
    cdef Walk walk = step.begin(run, NO_LIMIT)
    cdef Node node = DOCUMENT_NODE
    while node < run.page_nodes:
        run.meter.spend(1)
        if step.matches(run, &walk, node):
            (<int32_t*>table.data)[node] = 1 if summary == HOW_MANY else node
        node = run.arena.skip_dropped(node + 1, run.page_nodes)
    return table


cdef int gather(Summary summary, int axis, Run run, Buffer source, Buffer table) except -1:
    """Merges into each node's cell the source's cells along its axis."""
    cdef const int32_t* own = <int32_t*>source.data
    cdef int32_t* cells = <int32_t*>table.data
    cdef bint backward = axis == DESCENDANT or axis == FOLLOWING_SIBLING
    cdef Node index, node, other
    for index in range(run.page_nodes):
        run.meter.spend(1)
        node = run.page_nodes - 1 - index if backward else index
        if axis == FOLLOWING_SIBLING:
            other = run.arena.next_sibling(node)
        elif axis == PRECEDING_SIBLING:
            other = run.arena.previous_sibling(node)
        else:
            other = node if axis == SELF else run.arena.parent(node)
        if other == NO_NODE:
            continue
        if axis == CHILD or axis == DESCENDANT:
            node, other = other, node
        cells[node] = merged(summary, cells[node], own[other])
        if axis not in (SELF, CHILD, PARENT):
            cells[node] = merged(summary, cells[node], cells[other])
    return 0


cdef int look_up(Step step, Run run, Node context) except -1:
    """Step.walk from a table, for a step that picks by position. False if no table can do it."""
    if not step.may_tabulate or (step.limit == NO_LIMIT and not step.picks_last):
        return False
    cdef const int32_t* table = table_of(
        step, EARLIEST if step.picks_last == step.is_reverse else LATEST, run
    )
    cdef Py_ssize_t wanted = 1 if step.picks_last else step.limit
    cdef Node node = table[context]
    # On these axes, the next match after a node is the first match on that node's own axis.
    cdef bint is_chain = step.axis in (ANCESTOR, FOLLOWING_SIBLING, PRECEDING_SIBLING)
    if node != NO_NODE and wanted > 1 and not is_chain:
        return False
    while node != NO_NODE and wanted:
        run.push(ref_to(node))
        node = table[node]
        wanted -= 1
    run.meter.spend(1)
    return True


cdef int climb(Step step, Run run, Walk* walk, Node node) except -1:
    """Continues a walk along the ancestor axis above `node`, from one match to the next."""
    cdef const int32_t* nearest = table_of(step, LATEST, run)
    while walk.wanted and nearest[node] != NO_NODE:
        node = nearest[node]
        run.meter.spend(1)
        run.push(ref_to(node))
        walk.wanted -= 1
    return 0
