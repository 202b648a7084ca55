# Formatting elements: opening, reopening and untangling them.

cdef enum:
    SHORTEST_TAGS = 7  # <b></b>


cdef inline int count_copy(Builder b, Node element) except -1 nogil:
    """Counts a copy of a formatting element against the limit on repeated markup.

    A copy shares its original's span and so is cheap to build, but serializing or querying the tree
    pays for every copy in full.
    """
    b.copied_bytes += b.arena.nodes.length[element] + SHORTEST_TAGS
    if b.copied_bytes > b.max_copied_bytes:
        with gil:
            raise TooManyCopies(b.copied_bytes, b.max_copied_bytes)
    return 0


cdef inline int insert_formatting(Builder b, const Event* tag) except -1 nogil:
    insert(b, tag)
    b.stack.top.listing = b.formatting.push(b.stack.top.node, tag.name, b.stack.height)
    return DONE


cdef inline bint is_open(Builder b, Listing listing) noexcept nogil:
    return b.stack.holds(b.formatting.at(listing).slot, b.formatting.at(listing).node)


cdef inline bint must_reopen_formatting(Builder b) noexcept nogil:
    cdef Listing last = b.formatting.last
    return last and b.formatting.after_last_marker(last) and not is_open(b, last)


cdef inline int reconstruct_formatting(Builder b) except -1 nogil:
    return reopen_formatting(b) if must_reopen_formatting(b) else 0


cdef int reopen_formatting(Builder b) except -1 nogil:
    cdef Listing listing = b.formatting.last
    cdef Listing earlier = b.formatting.before(listing, ALL)
    cdef Listed* entry
    while earlier and not is_open(b, earlier):
        listing = earlier
        earlier = b.formatting.before(listing, ALL)
    while listing:
        entry = b.formatting.at(listing)
        count_copy(b, entry.node)
        open_element(b, entry.name, traits_of(entry.name), b.arena.span_of(entry.node))
        entry.node = b.stack.top.node
        entry.slot = b.stack.height
        b.stack.top.listing = listing
        listing = entry.later[<int>ALL]
        b.meter.spend(1)
    return 0


cdef int adoption_agency(Builder b, NameId subject) except -1 nogil:
    """https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm"""
    cdef Listing listing
    cdef Slot slot
    cdef int _
    if b.stack.top.name == subject and not b.formatting.listing_of(b.stack.top):
        b.stack.pop()
        return DONE
    for _ in range(8):
        listing = b.formatting.find(subject)
        if listing == UNLISTED:
            return any_other_end_tag(b, subject)
        slot = b.formatting.at(listing).slot
        if is_open(b, listing):
            if not b.stack.is_in_scope(slot):
                break
            if b.stack.has_special_above(slot):
                adopt(b, listing, slot)
                continue
            b.stack.pop_through(slot)
        b.formatting.remove(listing)
        break
    return DONE


cdef int adopt(Builder b, Listing listing, Slot slot) except -1 nogil:
    """One round of the outer loop, for a formatting element that has a furthest block."""
    cdef Slot block = b.stack.above(slot)
    while not b.stack.at(block).traits & SPECIAL:
        block = b.stack.above(block)
    count_copy(b, b.stack.at(slot).node)
    cdef Node wrapper = wrap_children(b, b.stack.at(block), b.stack.at(slot).node)
    cdef Node last_node = clone_ancestors(b, listing, slot, block)
    cdef Place place = place_in(b, b.stack.at(b.stack.below(slot)))
    b.arena.nodes.parent[last_node] = place.parent
    b.arena.nodes.flags[last_node] = place.flags
    b.moved = True

    cdef Slot lowered
    b.stack.at(slot).node = b.formatting.at(listing).node = wrapper
    while slot != block:
        lowered = slot
        slot = b.stack.lift(slot)
        b.formatting.at(b.formatting.listing_of(b.stack.at(lowered))).slot = lowered
    b.formatting.at(listing).slot = slot
    return 0


cdef Node clone_ancestors(Builder b, Listing listing, Slot slot, Slot block) except -1 nogil:
    """The inner loop. Returns the outermost clone, or the furthest block if there is none."""
    cdef Node last_node = b.stack.at(block).node
    cdef Slot visited, following = b.stack.below(block)
    cdef Listing between
    cdef Node clone
    cdef int count = 0
    while following != slot:
        visited, following = following, b.stack.below(following)
        between = b.formatting.listing_of(b.stack.at(visited))
        count += 1
        if count > 3 or not between:
            if between:
                b.formatting.remove(between)
            b.stack.remove(visited)
            continue
        count_copy(b, b.stack.at(visited).node)
        clone = clone_element(b, b.stack.at(visited).node)
        b.stack.at(visited).node = b.formatting.at(between).node = clone
        if last_node == b.stack.at(block).node:
            b.formatting.move_after(listing, between)
        b.arena.nodes.parent[last_node] = clone
        last_node = clone
    return last_node


cdef Node clone_element(Builder b, Node element) except -1 nogil:
    cdef NameId name = b.arena.nodes.name[element]
    return add_node(b, name, Place(NO_NODE, 0), b.arena.span_of(element), HTML)


cdef Node wrap_children(Builder b, OpenElement* block, Node model) except -1 nogil:
    """Puts all of a block's children in a clone of `model`, and returns that clone.

    The children are not touched. Their parent node is overwritten with the clone, and a new node is
    made for the block. That is O(1), and keeps siblings in index order.
    """
    cdef Node wrapper = block.node
    block.node = clone_element(b, wrapper)
    if b.form == wrapper:
        b.form = block.node
    b.arena.nodes.name[wrapper] = b.arena.nodes.name[model]
    b.arena.nodes.start[wrapper] = b.arena.nodes.start[model]
    b.arena.nodes.length[wrapper] = b.arena.nodes.length[model]
    b.arena.nodes.flags[wrapper] = HTML
    b.arena.nodes.parent[wrapper] = block.node
    return wrapper
