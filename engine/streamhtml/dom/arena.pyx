"""A tree as columns in document order, over the bytes that it was parsed from."""

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX

from streamhtml.dom.columns cimport (
    BYTES_PER_NODE,
    borrow_columns,
    copy_columns,
    resize_columns,
    return_columns,
)
from streamhtml.tokenizer.buffer cimport out_of_memory
from streamhtml.tokenizer.spans cimport length_of
from streamhtml.tokenizer.tags cimport TEXT
from streamhtml.tokenizer.text cimport DECODED, append_decoded


def new_arena(int decoding):
    """An arena with no nodes yet. The first one added must be the document."""
    cdef Arena arena = Arena.__new__(Arena)
    arena.decoding = decoding
    arena.names = Names(decoding)
    arena.extra = Buffer()
    arena.source = arena.extra.data
    arena.root_element = NO_NODE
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
    def nbytes(self):
        """The memory that the tree takes beyond its source."""
        return (
            <Py_ssize_t>self.nodes.capacity * BYTES_PER_NODE
            + self.extra.capacity
            + self.names.custom.nbytes()
        )

    cdef int set_source(self, object owner, Span source) except -1:
        """`owner` keeps the bytes alive and unchanged. Nodes hold offsets into them."""
        self.source_owner = owner
        self.source = source.start
        self.source_length = length_of(source)
        return 0

    cdef int grow(self, Meter meter) except -1 nogil:
        if self.count > meter.max_nodes or self.count == INT32_MAX:
            meter.refuse_nodes()
        return resize_columns(
            &self.nodes, self.count, min(2 * <int64_t>self.count, meter.max_nodes + 1, INT32_MAX)
        )

    cdef int add_text(
        self, Node parent, Span raw, int64_t offset, int decoding, Meter meter
    ) except -1 nogil:
        """Appends the source at `offset` to the last node if that is a text of this parent."""
        cdef Node last = self.count - 1
        if self.nodes.name[last] != TEXT or self.nodes.parent[last] != parent:
            self.add(TEXT, parent, offset, length_of(raw), decoding, meter)
        elif (
            self.nodes.flags[last] == decoding
            and self.nodes.start[last] + self.nodes.length[last] == offset
        ):
            self.nodes.length[last] += length_of(raw)
        else:
            self.append_to_text(last, raw, decoding)
        return 0

    cdef int append_to_text(self, Node node, Span raw, int decoding) except -1 nogil:
        """Continues a text that is in the source, or is the last one in `extra`."""
        cdef Py_ssize_t start = self.nodes.start[node]
        if not self.nodes.flags[node] & IN_EXTRA:
            start = self.extra.size
            append_decoded(self.extra, self.span_of(node), self.decoding_of(node))
        append_decoded(self.extra, raw, decoding | self.decoding)
        if <int64_t>self.extra.size > UINT32_MAX:
            out_of_memory()
        self.nodes.start[node] = start
        self.nodes.length[node] = self.extra.size - start
        self.nodes.flags[node] = IN_EXTRA | DECODED
        return 0

    cdef int trim(self) except -1:
        """Moves a finished tree to a block of its size, and pools the roomy one."""
        cdef Columns exact
        if self.count < self.nodes.capacity - self.nodes.capacity // 8:
            copy_columns(&exact, &self.nodes, self.count, self.count)
            return_columns(&self.nodes)
            self.nodes = exact
        return 0

    cpdef Arena copy(self):
        cdef Arena copy = Arena.__new__(Arena)
        copy_columns(&copy.nodes, &self.nodes, self.count, self.count)
        copy.count = self.count
        copy.names = self.names
        copy.set_source(self.source_owner, span_at(self.source, self.source_length))
        copy.decoding = self.decoding
        copy.extra = Buffer()
        copy.extra.append(self.extra.since(0))
        if self.links is not None:
            copy.links = Buffer()
            copy.links.append(self.links.since(0))
        copy.root_element = self.root_element
        return copy
