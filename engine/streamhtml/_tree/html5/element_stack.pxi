# https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements

ctypedef int32_t Slot

cdef enum:
    NOT_OPEN = 0  # a slot that holds no element, and is in no scope
    ROOT = 1

cdef struct OpenElement:
    Node node
    NameId name  # NO_NAME for a foreign element, which no rule for HTML names matches
    uint32_t key  # the name and whether it is foreign
    Traits traits
    # The slots of the nearest elements below and above with the same key. In a hole at either end
    # of a run of holes, they are the slots of the elements on either side of the run.
    Slot lower, higher
    # The slot of the nearest HTML element at or below this one, which may since have become a hole.
    Slot html
    int32_t listing  # its entry among the active formatting elements, if it ever had one
    # How many elements at or below this one are SPECIAL, BOUNDS_SCOPE and SHIELDS_LIST_ITEM.
    int32_t specials, scope_bounds, shields


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class ElementStack:
    """Pushing, popping, finding a name and every scope check are O(1), and so is removal.

    An element that is removed from the middle leaves a hole, so that those above keep their slots.
    Scope checks compare running counts: if the top has the same count of a trait as some element,
    nothing above that element has the trait.
    """

    cdef Arena arena
    cdef Meter meter
    cdef Buffer elements
    # The innermost element of each key. The table is in `first_table`, which saves an allocation,
    # until a page's own names need a larger one.
    cdef Slot* innermost
    cdef uint32_t key_count
    cdef Slot first_table[2 * <int>KNOWN_NAMES]
    cdef Buffer larger_table
    cdef OpenElement* top
    cdef Slot height  # the top's slot
    cdef int32_t holes

    def __cinit__(self, Arena arena not None, Meter meter not None):
        self.arena = arena
        self.meter = meter
        self.elements = Buffer()
        self.innermost = self.first_table
        self.key_count = 2 * <int>KNOWN_NAMES
        self.larger_table = Buffer()
        self.top = <OpenElement*>extend_with_zeros(self.elements, sizeof(OpenElement))

    cdef inline OpenElement* at(self, Slot slot) noexcept nogil:
        return <OpenElement*>self.elements.data + slot

    cdef inline Slot* innermost_of(self, uint32_t key) noexcept nogil:
        return self.innermost + key

    cdef inline int check_depth(self) except -1 nogil:
        return self.meter.refuse_depth() if self.height - self.holes >= self.meter.max_depth else 0

    cdef inline bint has_room(self) noexcept nogil:
        """Whether an element with a known name can surely be pushed as things are."""
        cdef Py_ssize_t spare = self.elements.capacity - self.elements.size
        return spare >= <Py_ssize_t>sizeof(OpenElement) and self.height < self.meter.max_depth

    cdef int push(self, Node node, NameId name, Traits traits) except -1 nogil:
        cdef bint is_foreign = traits & NAMESPACE_FLAGS != HTML
        self.check_depth()
        if name >= KNOWN_NAMES:
            self.make_room(2 * name + is_foreign)
        if self.elements.capacity - self.elements.size < <Py_ssize_t>sizeof(OpenElement):
            self.elements.grow(sizeof(OpenElement))
            self.top = self.at(self.height)
        self.push_in_room(node, name, traits, is_foreign)
        return 0

    cdef inline void push_in_room(
        self, Node node, NameId name, Traits traits, bint is_foreign
    ) noexcept nogil:
        cdef uint32_t key = 2 * name + is_foreign
        cdef Slot slot = self.height + 1
        cdef OpenElement* top = self.top + 1
        self.elements.size += sizeof(OpenElement)
        top.node = node
        top.name = NO_NAME if is_foreign else name
        top.key = key
        top.traits = traits
        top.lower = self.innermost_of(key)[0]
        top.higher = NOT_OPEN
        top.html = top[-1].html if is_foreign else slot
        top.listing = UNLISTED
        top.specials = top[-1].specials + (traits & SPECIAL != 0)
        top.scope_bounds = top[-1].scope_bounds + (traits & BOUNDS_SCOPE != 0)
        top.shields = top[-1].shields + (traits & SHIELDS_LIST_ITEM != 0)
        self.at(top.lower).higher = self.innermost_of(key)[0] = self.height = slot
        self.top = top

    cdef int make_room(self, uint32_t key) except -1 nogil:
        if key < self.key_count:
            return 0
        if self.innermost == self.first_table:
            self.larger_table.append(span_at(self.first_table, sizeof(self.first_table)))
        extend_with_zeros(self.larger_table, (key + 1 - self.key_count) * sizeof(Slot))
        self.innermost = <Slot*>self.larger_table.data
        self.key_count = key + 1
        return 0

    cdef inline void pop(self) noexcept nogil:
        cdef OpenElement* top = self.top
        self.arena.nodes.end[top.node] = self.arena.count
        self.innermost_of(top.key)[0] = top.lower
        self.at(top.lower).higher = NOT_OPEN
        self.height -= 1
        self.top = top - 1
        self.elements.size -= sizeof(OpenElement)
        if self.holes:
            self.pop_holes()

    cdef void pop_holes(self) noexcept nogil:
        cdef Slot height = self.below(self.height + 1)
        self.holes -= self.height - height
        self.height = height
        self.top = self.at(height)
        self.elements.size = (height + 1) * sizeof(OpenElement)

    cdef inline void pop_through(self, Slot slot) noexcept nogil:
        while self.height >= slot:
            self.pop()

    cdef inline Slot below(self, Slot slot) noexcept nogil:
        return self.at(slot - 1).lower if self.at(slot - 1).traits & HOLE else slot - 1

    cdef inline Slot above(self, Slot slot) noexcept nogil:
        return self.at(slot + 1).higher if self.at(slot + 1).traits & HOLE else slot + 1

    cdef inline Slot find(self, NameId name, bint is_foreign=False) noexcept nogil:
        """The innermost element of this name."""
        cdef uint32_t key = 2 * name + is_foreign
        return self.innermost_of(key)[0] if key < self.key_count else NOT_OPEN

    cdef inline bint is_open(self, NameId known_name) noexcept nogil:
        return self.innermost_of(2 * known_name)[0] != NOT_OPEN

    cdef inline bint holds(self, Slot slot, Node node) noexcept nogil:
        return slot <= self.height and self.at(slot).node == node

    cdef inline bint is_in_scope(self, Slot slot) noexcept nogil:
        return self.at(slot).scope_bounds == self.top.scope_bounds

    cdef inline bint has_special_above(self, Slot slot) noexcept nogil:
        return self.at(slot).specials != self.top.specials

    cdef inline Slot find_in_scope(self, NameId name) noexcept nogil:
        cdef Slot slot = self.find(name)
        return slot if self.is_in_scope(slot) else NOT_OPEN

    cdef inline Slot find_in_table_scope(self, NameId name) noexcept nogil:
        cdef Slot slot = self.find(name)
        return slot if slot >= max(self.find(TAG_TABLE), self.find(TAG_TEMPLATE)) else NOT_OPEN

    cdef Slot innermost_html(self) noexcept nogil:
        """The slot of the innermost HTML element. Path compression makes it amortized O(log n)."""
        cdef Slot* link = &self.top.html
        cdef Slot hole, found = link[0]
        while self.at(found).traits & HOLE:
            found = self.at(found - 1).html
        while link[0] != found:
            hole = link[0]
            link[0] = found
            link = &self.at(hole - 1).html
        return found

    cdef void remove(self, Slot slot) noexcept nogil:
        """Removes an element from anywhere in the stack.

        Removing a special element means correcting the counts of all above it. That happens only
        for the head or the most recent form, so each element's counts are corrected at most once.
        """
        cdef OpenElement* element = self.at(slot)
        cdef Slot other
        if slot == self.height:
            self.pop()
            return
        if element.traits & SPECIAL:
            for other in range(slot + 1, self.height + 1):
                self.at(other).specials -= 1
                self.at(other).shields -= 1
        self.link(element.key, element.lower, element.higher)
        cdef Slot below = self.below(slot)
        cdef Slot above = self.above(slot)
        element.node = NO_NODE
        element.traits = HOLE
        self.at(below + 1).higher = above
        self.at(above - 1).lower = below
        self.holes += 1

    cdef inline void link(self, uint32_t key, Slot lower, Slot higher) noexcept nogil:
        self.at(lower).higher = higher
        if higher == NOT_OPEN:
            self.innermost_of(key)[0] = lower
        else:
            self.at(higher).lower = lower

    cdef Slot lift(self, Slot slot) noexcept nogil:
        """Swaps a formatting element with the HTML element above it, and returns its new slot."""
        cdef Slot above = self.above(slot)
        cdef OpenElement lifted = self.at(slot)[0]
        cdef OpenElement lowered = self.at(above)[0]
        if lifted.key == lowered.key:
            lifted.lower, lowered.lower = lowered.lower, lifted.lower
            lifted.higher, lowered.higher = lowered.higher, lifted.higher
        lifted.specials = lowered.specials
        lifted.shields = lowered.shields
        self.put(slot, lowered)
        self.put(above, lifted)
        return above

    cdef inline void put(self, Slot slot, OpenElement element) noexcept nogil:
        element.html = slot
        self.at(slot)[0] = element
        self.link(element.key, element.lower, slot)
        self.link(element.key, slot, element.higher)


cdef inline void* extend_with_zeros(Buffer buffer, Py_ssize_t count) except NULL nogil:
    return memset(buffer.extend(count), 0, count)
