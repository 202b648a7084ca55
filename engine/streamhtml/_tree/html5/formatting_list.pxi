# https://html.spec.whatwg.org/multipage/parsing.html#the-list-of-active-formatting-elements

ctypedef int32_t Listing

cdef enum:
    UNLISTED = 0  # an entry that holds no element, and lies before every marker
    UNSIGNED = -1  # the entry's signature has not been computed
    MOST_ALIKE = 3  # the Noah's Ark clause

# Each entry is in up to three linked lists: all entries (ALL), those with its tag name (NAMESAKES),
# and those with its name and attributes (ALIKE). It joins the third only when its signature is
# computed.
cdef enum Chain:
    ALL, NAMESAKES, ALIKE, CHAINS

cdef struct Listed:
    Node node  # NO_NODE in an unused entry
    Slot slot  # where the node is on the stack, if it is still open
    NameId name
    int32_t markers  # how many markers come before it in the list
    int32_t signature  # equal for elements with the same name and attributes
    Listing earlier[<int>CHAINS]
    Listing later[<int>CHAINS]


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class FormattingList:
    """Every operation is O(1), except that an element's attributes may be read once.

    That happens only when more than three of one name are listed, which is rare on real pages.
    """

    cdef Arena arena
    cdef Buffer entries
    cdef Listing unused  # the head of a free list of entries
    cdef int32_t markers
    cdef Listing last
    cdef Listing last_of_name[<int>KNOWN_NAMES]
    cdef Buffer last_of_signature
    cdef Signatures signatures  # None until they are needed

    def __cinit__(self, Arena arena not None):
        self.arena = arena
        self.entries = Buffer()
        self.last_of_signature = Buffer()
        extend_with_zeros(self.entries, sizeof(Listed))
        self.at(UNLISTED).node = NO_NODE
        self.at(UNLISTED).markers = -1

    cdef inline Listed* at(self, Listing listing) noexcept nogil:
        return <Listed*>self.entries.data + listing

    cdef inline Listing after_last_marker(self, Listing listing) noexcept nogil:
        return listing if self.at(listing).markers == self.markers else UNLISTED

    cdef inline Listing find(self, NameId name) noexcept nogil:
        return self.after_last_marker(self.last_of_name[name])

    cdef inline Listing before(self, Listing listing, Chain chain) noexcept nogil:
        return self.after_last_marker(self.at(listing).earlier[<int>chain])

    cdef inline Listing listing_of(self, const OpenElement* element) noexcept nogil:
        return element.listing if self.at(element.listing).node == element.node else UNLISTED

    cdef inline bint is_last(self, const OpenElement* element) noexcept nogil:
        """Whether the list ends with this element, and not with a marker."""
        return self.at(self.after_last_marker(self.last)).node == element.node

    cdef inline Listing* end_of(self, Listing listing, Chain chain) noexcept nogil:
        if chain == ALL:
            return &self.last
        if chain == NAMESAKES:
            return &self.last_of_name[self.at(listing).name]
        return <Listing*>self.last_of_signature.data + self.at(listing).signature

    cdef inline void join(self, Listing* end, Chain chain, Listing a, Listing b) noexcept nogil:
        self.at(a).later[<int>chain] = b
        if b == UNLISTED:
            end[0] = a
        else:
            self.at(b).earlier[<int>chain] = a

    cdef inline void append(self, Listing listing, Chain chain) noexcept nogil:
        cdef Listing* end = self.end_of(listing, chain)
        self.join(end, chain, end[0], listing)
        self.join(end, chain, listing, UNLISTED)

    cdef inline void unlink(self, Listing listing, Chain chain) noexcept nogil:
        cdef Listed* entry = self.at(listing)
        self.join(
            self.end_of(listing, chain), chain, entry.earlier[<int>chain], entry.later[<int>chain]
        )

    cdef inline Listing push(self, Node node, NameId name, Slot slot) except -1 nogil:
        cdef Listing listing = self.unused
        if listing == UNLISTED:
            listing = self.entries.size // sizeof(Listed)
            self.entries.extend(sizeof(Listed))
        else:
            self.unused = self.at(listing).later[<int>ALL]
        cdef Listed* entry = self.at(listing)
        entry.node = node
        entry.slot = slot
        entry.name = name
        entry.markers = self.markers
        entry.signature = UNSIGNED
        self.append(listing, ALL)
        self.append(listing, NAMESAKES)
        if self.one_too_many(listing, NAMESAKES):
            self.limit_likes(listing)
        return listing

    cdef inline void remove(self, Listing listing) noexcept nogil:
        self.unlink(listing, ALL)
        self.unlink(listing, NAMESAKES)
        if self.at(listing).signature != UNSIGNED:
            self.unlink(listing, ALIKE)
        self.at(listing).node = NO_NODE
        self.at(listing).later[<int>ALL] = self.unused
        self.unused = listing

    cdef void move_after(self, Listing listing, Listing bookmark) noexcept nogil:
        """Moves an entry to just after `bookmark` in the list of all entries.

        Only the last entry of a name is ever moved, and only toward the end, so its other two lists
        stay in order.
        """
        self.unlink(listing, ALL)
        self.join(&self.last, ALL, listing, self.at(bookmark).later[<int>ALL])
        self.join(&self.last, ALL, bookmark, listing)

    cdef void clear_to_last_marker(self) noexcept nogil:
        while self.after_last_marker(self.last):
            self.remove(self.last)
        self.markers = max(self.markers - 1, 0)

    cdef inline Listing one_too_many(self, Listing listing, Chain chain) noexcept nogil:
        cdef int _
        for _ in range(MOST_ALIKE):
            listing = self.before(listing, chain)
            if listing == UNLISTED:
                break
        return listing

    cdef int limit_likes(self, Listing newest) except -1 nogil:
        cdef Listing listing = newest
        cdef Listing earlier = self.before(listing, NAMESAKES)
        while earlier and self.at(earlier).signature == UNSIGNED:
            listing = earlier
            earlier = self.before(listing, NAMESAKES)
        while listing:
            self.sign(listing)
            listing = self.at(listing).later[<int>NAMESAKES]
        listing = self.one_too_many(newest, ALIKE)
        if listing:
            self.remove(listing)
        return 0

    cdef int sign(self, Listing listing) except -1 nogil:
        cdef Listed* entry = self.at(listing)
        if self.signatures is None:
            with gil:
                self.signatures = Signatures()
        entry.signature = self.signatures.of(self.arena, entry.node)
        if entry.signature * sizeof(Listing) == <size_t>self.last_of_signature.size:
            extend_with_zeros(self.last_of_signature, sizeof(Listing))
        self.append(listing, ALIKE)
        return 0
