"""A tree as columns in document order, over the bytes that it was parsed from."""

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX, uint32_t
from libc.string cimport memcpy

from streamhtml._dom.columns cimport (
    BYTES_PER_NODE,
    borrow_columns,
    copy_columns,
    resize_columns,
    return_columns,
    trim_columns,
)
from streamhtml._base.buffer cimport out_of_memory
from streamhtml._base.sanitizer cimport room_for
from streamhtml._tokenizer.text cimport DECODED, append_decoded

TREE_NAMES = ("lxml", "html5", "xml")
NAMESPACES = ("html", "svg", "math")
QUIRKS_MODES = ("no", "limited", "quirks")

cdef enum:
    BIG_TREE = 1 << 16
    HUGE_TREE = 1 << 21

cdef struct Origin:
    uint32_t in_extra
    uint32_t in_source


cdef Arena new_arena(TreeKind tree_kind, int decoding):
    """An arena with no nodes yet. The first one added must be the document."""
    cdef Arena arena = Arena.__new__(Arena)
    arena.tree_kind = tree_kind
    arena.decoding = decoding
    arena.names = Names(decoding)
    arena.extra = Buffer()
    arena.origins = Buffer()
    arena.source = arena.extra.data
    arena.root_element = NO_NODE
    arena.max_result = INT32_MAX
    borrow_columns(&arena.nodes)
    return arena


@cython.final
cdef class Arena:
    """A node is an index, and its descendants are the indices from there to its end.

    So a descendant test is an interval test, skipping a subtree is one jump, and finding a name
    is a vector scan of one column. Once built, an arena is only read, from any thread; edits are
    made on a copy, in which every node keeps its index.
    """

    def __init__(self):
        raise TypeError("an Arena is made by parsing")

    def __dealloc__(self):
        return_columns(&self.nodes)

    def __len__(self):
        return self.count

    @property
    def tree(self):
        return TREE_NAMES[self.tree_kind]

    @property
    def in_quirks_mode(self):
        return self.quirks == QUIRKS

    @property
    def nbytes(self):
        """The memory that the tree takes beyond its source."""
        check_parsed(self)
        return (
            <Py_ssize_t>self.nodes.capacity * BYTES_PER_NODE
            + self.extra.capacity
            + self.origins.capacity
            + self.names.custom.nbytes()
        )

    cdef int require_html(self) except -1:
        """For the readers of content, which go by what HTML's elements mean."""
        if self.tree_kind == XML_TREE:
            raise ValueError(
                "this reads only HTML, and the document is XML. For HTML inside it, give that "
                "element's text to parse()"
            )
        return 0

    cdef int set_source(self, object owner, Span source) except -1:
        """`owner` keeps the bytes alive and unchanged. Nodes hold offsets into them."""
        self.source_owner = owner
        self.source = source.start
        self.source_length = length_of(source)
        return 0

    cdef int grow(self, Meter meter) except -1 nogil:
        if self.count > meter.max_nodes or self.count == INT32_MAX:
            meter.refuse_nodes()
        cdef int64_t quarters
        cdef int64_t capacity = <int64_t>self.count * (2 if self.count < HUGE_TREE else 4)
        if self.count >= BIG_TREE and meter.parsed:
            # Capacity that is never written takes no memory, but copying a big tree is slow. So
            # estimate the final size from the nodes per byte so far, and add a quarter.
            quarters = 5 * <int64_t>self.source_length // meter.parsed
            capacity = max(capacity, min(self.count * quarters // 4, self.source_length))
        capacity = room_for(self.count + 1, capacity)
        return resize_columns(
            &self.nodes, self.count, min(capacity, meter.max_nodes + 1, INT32_MAX)
        )

    cdef int continue_text(self, Span raw, int64_t offset, int decoding) except -1 nogil:
        """Appends the source at `offset` to the last node."""
        cdef Node last = self.count - 1
        if (
            self.nodes.flags[last] == decoding
            and self.nodes.start[last] + self.nodes.length[last] == offset
        ):
            self.nodes.length[last] += length_of(raw)
        else:
            self.append_to_text(last, raw, decoding)
        return 0

    cdef int append_to_text(self, Node node, Span raw, int decoding) except -1 nogil:
        """`raw` must not lie in `extra`."""
        cdef Py_ssize_t start = move_to_end_of_extra(self, node)
        append_decoded(self.extra, raw, decoding | self.decoding)
        return self.point_to_extra(node, start, DECODED)

    cdef int note_origin(self, int64_t offset) except -1 nogil:
        """Records that the next bytes appended to `extra` come from `offset` in the source."""
        (<Origin*>self.origins.extend(sizeof(Origin)))[0] = Origin(self.extra.size, offset)
        return 0

    cdef int point_to_extra(self, Node node, Py_ssize_t start, uint8_t flags) except -1 nogil:
        """Sets the node's span to the bytes of `extra` from `start` to its end."""
        if <int64_t>self.extra.size > UINT32_MAX:
            out_of_memory()
        self.nodes.start[node] = start
        self.nodes.length[node] = self.extra.size - start
        self.nodes.flags[node] = IN_EXTRA | flags
        return 0

    cdef int64_t source_offset(self, Node node, Bytes p) noexcept nogil:
        """The source offset of `p`, which is the start of the node's span or in its attributes."""
        if not self.nodes.flags[node] & IN_EXTRA:
            return p - self.source
        cdef Origin* origins = <Origin*>self.origins.data
        cdef Py_ssize_t middle, low = 0
        cdef Py_ssize_t high = self.origins.size // sizeof(Origin)
        while high - low > 1:
            middle = (low + high) // 2
            if origins[middle].in_extra <= p - self.extra.data:
                low = middle
            else:
                high = middle
        return origins[low].in_source + (p - self.extra.data - origins[low].in_extra)

    cdef Arena take_nodes(self):
        """Moves all nodes to a new arena, the draft, and returns it.

        This arena is left empty, to be refilled from the draft with add_copy().
        """
        cdef Arena draft = Arena.__new__(Arena)
        cdef Columns empty
        borrow_columns(&empty)
        draft.nodes, self.nodes = self.nodes, empty
        draft.count, self.count = self.count, 0
        draft.root_element = self.root_element
        return draft

    cdef Node add_copy(self, Arena draft, Node node, Node parent, Meter meter) except -1 nogil:
        """Appends a copy of a node of `draft`, without its children. Adjacent texts are merged."""
        cdef NameId name = draft.nodes.name[node]
        cdef uint8_t flags = draft.nodes.flags[node] & ~FOSTERED
        cdef Py_ssize_t start = draft.nodes.start[node]
        cdef Py_ssize_t length = draft.nodes.length[node]
        cdef Node last = self.count - 1
        if node == draft.root_element:
            self.root_element = self.count
        if name != TEXT or self.nodes.name[last] != TEXT or self.nodes.parent[last] != parent:
            return self.add(name, parent, start, length, flags, meter)
        if flags & IN_EXTRA:
            joined_start = move_to_end_of_extra(self, last)
            repeat(self.extra, start, length)
            self.point_to_extra(last, joined_start, DECODED)
        else:
            self.append_to_text(last, span_at(self.source + start, length), flags)
        return last

    cdef int trim(self) except -1:
        return trim_columns(&self.nodes, self.count)

    cpdef Arena copy(self):
        check_parsed(self)
        cdef Arena copy = Arena.__new__(Arena)
        copy_columns(&copy.nodes, &self.nodes, self.count, self.count)
        copy.count = self.count
        copy.names = self.names
        copy.set_source(self.source_owner, span_at(self.source, self.source_length))
        copy.source_start = self.source_start
        copy.decoding = self.decoding
        copy.extra = Buffer()
        copy.extra.append(self.extra.since(0))
        copy.origins = self.origins
        if self.links is not None:
            copy.links = Buffer()
            copy.links.append(self.links.since(0))
        copy.root_element = self.root_element
        copy.tree_kind = self.tree_kind
        copy.scripting = self.scripting
        copy.quirks = self.quirks
        copy.max_result = self.max_result
        copy.url = self.url
        return copy


cdef int check_parsed(Arena arena) except -1:
    if arena.count == 0:
        raise TypeError("an Arena is made by parsing")
    return 0


cdef Py_ssize_t move_to_end_of_extra(Arena arena, Node text) except -1 nogil:
    """Copies a text node, decoded, to the end of `extra`, where more text can be appended.

    Returns the offset in `extra` at which the text starts.
    """
    cdef Py_ssize_t start = arena.extra.size
    cdef bint in_extra = arena.nodes.flags[text] & IN_EXTRA
    if in_extra and arena.nodes.start[text] + arena.nodes.length[text] == start:
        return arena.nodes.start[text]
    arena.note_origin(arena.source_offset(text, arena.span_of(text).start))
    if in_extra:
        repeat(arena.extra, arena.nodes.start[text], arena.nodes.length[text])
    else:
        append_decoded(arena.extra, arena.span_of(text), arena.decoding_of(text))
    return start


cdef int repeat(Buffer buffer, Py_ssize_t start, Py_ssize_t length) except -1 nogil:
    cdef void* copy = buffer.extend(length)
    memcpy(copy, buffer.data + start, length)
    return 0
