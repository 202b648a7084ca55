# Finds the elements that have microdata's attributes, and the item that each belongs to.

cdef enum:
    HAS_ITEMSCOPE = 1
    HAS_ITEMPROP = 2
    HAS_ITEMREF = 4
    HAS_ID = 8

cdef enum:
    SEARCH_BLOCK = 256


@cython.final
@cython.no_gc
@cython.internal
cdef class Marked:
    """An element with `itemscope`, `itemprop` or `id`."""

    cdef Node node
    cdef Node owner  # the nearest item around it, or NO_NODE
    cdef bint is_item, is_property, has_named_properties, is_opened
    cdef list names, references  # the words of `itemprop` and `itemref`
    cdef str text  # has the element's text at [text_start, text_end), once that has been read
    cdef Py_ssize_t text_start, text_end
    cdef object value
    cdef Size charged  # for `value`


@cython.final
@cython.internal
cdef class Index:
    """The marked elements of one subtree. Those with only an `id` are kept if `with_ids`."""

    cdef Arena arena
    cdef list elements  # the items and properties, in document order
    cdef dict properties  # for each item's node and for NO_NODE, those it owns, in document order
    cdef dict ids  # the first element with each
    cdef bint has_references

    def __cinit__(self, Markup markup, Node root, bint with_ids):
        cdef Arena arena = markup.arena
        cdef Node node = root, end = arena.nodes.end[root]
        cdef list open_items = []
        cdef int marks, wanted = HAS_ITEMSCOPE | HAS_ITEMPROP | (HAS_ID if with_ids else 0)
        self.arena = arena
        self.elements = []
        self.properties = {NO_NODE: []}
        self.ids = {}
        while node < end:
            markup.meter.spend(1)
            if arena.is_element(node):
                marks = marks_of(arena.span_of(node))
                if marks & wanted:
                    self.add(markup, node, marks & (wanted | HAS_ITEMREF), open_items)
            node = arena.skip_dropped(node + 1, end)

    cdef int add(self, Markup markup, Node node, int marks, list open_items) except -1:
        cdef Marked element = Marked()
        while open_items and self.arena.nodes.end[(<Marked>open_items[-1]).node] <= node:
            open_items.pop()
        cdef Marked owner = open_items[-1] if open_items else None
        element.node = node
        element.owner = NO_NODE if owner is None else owner.node
        if marks & HAS_ITEMPROP:
            element.is_property = True
            element.names = words_of(markup, node, b"itemprop")
            self.properties[element.owner].append(element)
            if element.names and owner is not None:
                owner.has_named_properties = True
        if marks & HAS_ITEMSCOPE:
            element.is_item = True
            element.references = words_of(markup, node, b"itemref") if marks & HAS_ITEMREF else []
            self.has_references |= len(element.references) > 0
            self.properties[node] = []
            open_items.append(element)
        if element.is_item or element.is_property:
            self.elements.append(element)
        if marks & HAS_ID:
            self.ids.setdefault(markup.attribute(node, b"id"), element)
        return 0

    cdef list properties_at(self, Marked target):
        """What an `itemref` to the target adds, found without walking its subtree."""
        if target.is_item:
            return [target] if target.is_property else self.properties[target.node]
        cdef list owned = self.properties[target.owner]
        cdef Node end = self.arena.nodes.end[target.node]
        return owned[count_before(owned, target.node) : count_before(owned, end)]


cdef Py_ssize_t count_before(list elements, Node node) except -1:
    cdef Py_ssize_t middle, low = 0, high = len(elements)
    while low < high:
        middle = (low + high) // 2
        if (<Marked>elements[middle]).node < node:
            low = middle + 1
        else:
            high = middle
    return low


cdef list words_of(Markup markup, Node element, const char* name):
    return (markup.attribute(element, name) or "").split()


cdef inline int marks_of(Span attributes) noexcept nogil:
    cdef Attribute attribute
    cdef int marks = 0
    while next_attribute(&attributes, &attribute):
        if equal_ignoring_case(attribute.name, word("itemprop")):
            marks |= HAS_ITEMPROP
        elif equal_ignoring_case(attribute.name, word("itemscope")):
            marks |= HAS_ITEMSCOPE
        elif equal_ignoring_case(attribute.name, word("itemref")):
            marks |= HAS_ITEMREF
        elif equal_ignoring_case(attribute.name, word("id")):
            marks |= HAS_ID
    return marks


cdef bint may_have_items(Markup markup) noexcept:
    """Most pages have none, and searching their source costs less than splitting every tag."""
    cdef Arena arena = markup.arena
    if arena.nodes.end[markup.root] - markup.root < arena.count // 2:
        return True
    # The copy of a tree that lxml holds has no source, and keeps its tags in `extra`.
    cdef Span source = span_at(arena.source, arena.source_length)
    return mentions_itemscope(source) or mentions_itemscope(arena.extra.since(0))


cdef bint mentions_itemscope(Span source) noexcept nogil:
    """In any case. A block is searched closely only if it has the word's rare "msc"."""
    cdef Span wanted = word("itemscope")
    cdef Py_ssize_t index, count, starts = length_of(source) - length_of(wanted) + 1
    cdef Bytes block = source.start
    cdef uint8_t has_clue
    while starts > 0:
        count = min(starts, SEARCH_BLOCK)
        has_clue = 0
        # This loop has no branch, so that the compiler can vectorize it.
        for index in range(count):
            has_clue |= (
                (<uint8_t>(block[index + 3] | 0x20) == c'm')
                & (<uint8_t>(block[index + 4] | 0x20) == c's')
                & (<uint8_t>(block[index + 5] | 0x20) == c'c')
            )
        if has_clue:
            for index in range(count):
                if equal_ignoring_case(span_at(block + index, length_of(wanted)), wanted):
                    return True
        block += count
        starts -= count
    return False
