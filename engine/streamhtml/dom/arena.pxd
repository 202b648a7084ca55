cimport cython
from libc.stdint cimport int64_t, uint8_t

from streamhtml.dom.columns cimport Columns, Node
from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.meter cimport Meter
from streamhtml.tokenizer.names cimport NameId, Names
from streamhtml.tokenizer.spans cimport Bytes, Span, span_at
from streamhtml.tokenizer.tags cimport FIRST_ELEMENT

cdef enum:
    NO_NODE = -1
    DOCUMENT_NODE = 0

# A node's flags.
cdef enum:
    DECODING_FLAGS = 0x1F  # of text and comments: the flags of tokenizer/text.pxd
    IN_EXTRA = 0x20  # the span lies in `extra` rather than in the source
    DROPPED = 0x40  # the node keeps its place in the columns, but is the root of its own tree


@cython.final
cdef class Arena:
    cdef Columns nodes
    cdef Node count
    cdef Names names
    cdef object source_owner
    cdef Bytes source
    cdef readonly Py_ssize_t source_length
    cdef int decoding  # FROM_STR or nothing
    cdef Buffer extra  # text that is not one span of the source
    cdef Buffer links  # live siblings, once a node has been dropped; otherwise None
    cdef readonly Node root_element

    cdef int set_source(self, object owner, Span source) except -1
    cdef int grow(self, Meter meter) except -1 nogil
    cdef int add_text(
        self, Node parent, Span raw, int64_t offset, int decoding, Meter meter
    ) except -1 nogil
    cdef int append_to_text(self, Node node, Span raw, int decoding) except -1 nogil
    cdef int trim(self) except -1
    cpdef Arena copy(self)

    cdef inline Node add(
        self, NameId name, Node parent, int64_t start, int64_t length, uint8_t flags, Meter meter
    ) except -1 nogil:
        """Appends a leaf. Whoever gives it descendants sets its end."""
        cdef Node node = self.count
        if node == self.nodes.capacity or node > meter.max_nodes:
            self.grow(meter)
        self.nodes.name[node] = name
        self.nodes.parent[node] = parent
        self.nodes.end[node] = node + 1
        self.nodes.start[node] = start
        self.nodes.length[node] = length
        self.nodes.flags[node] = flags
        self.count = node + 1
        return node

    cdef inline Span span_of(self, Node node) noexcept nogil:
        cdef Bytes base = self.source
        if self.nodes.flags[node] & IN_EXTRA:
            base = self.extra.data
        return span_at(base + self.nodes.start[node], self.nodes.length[node])

    cdef inline int decoding_of(self, Node node) noexcept nogil:
        return self.nodes.flags[node] & DECODING_FLAGS | self.decoding

    cdef inline bint is_element(self, Node node) noexcept nogil:
        return self.nodes.name[node] >= FIRST_ELEMENT

    cdef inline bint is_dropped(self, Node node) noexcept nogil:
        return self.nodes.flags[node] & DROPPED

    cdef inline Node parent(self, Node node) noexcept nogil:
        return NO_NODE if self.is_dropped(node) else self.nodes.parent[node]

    cdef inline Node skip_dropped(self, Node node, Node end) noexcept nogil:
        """The first node in [node, end) that is outside every dropped subtree there, or `end`."""
        while node < end and self.is_dropped(node):
            node = self.nodes.end[node]
        return node

    cdef inline Node first_child(self, Node node) noexcept nogil:
        cdef Node child = self.skip_dropped(node + 1, self.nodes.end[node])
        return child if child < self.nodes.end[node] else NO_NODE

    cdef inline Node next_sibling(self, Node node) noexcept nogil:
        cdef Node sibling, parent = self.parent(node)
        if parent == NO_NODE:
            return NO_NODE
        sibling = self.skip_dropped(self.nodes.end[node], self.nodes.end[parent])
        return sibling if sibling < self.nodes.end[parent] else NO_NODE

    cdef inline Node previous_sibling(self, Node node) noexcept nogil:
        """Climbs from the node before, which over all nodes visits each of them once."""
        cdef Node parent = self.parent(node)
        if parent == NO_NODE:
            return NO_NODE
        while True:
            node -= 1
            if node == parent:
                return NO_NODE
            while self.nodes.parent[node] != parent:
                node = self.nodes.parent[node]
            if not self.is_dropped(node):
                return node
