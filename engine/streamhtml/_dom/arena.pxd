cimport cython
from libc.stdint cimport int64_t, uint8_t

from streamhtml._dom.columns cimport Columns, Node
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId, Names
from streamhtml._base.spans cimport Bytes, Span, length_of, span_at
from streamhtml._tokenizer.tags cimport FIRST_ELEMENT, NO_NAME, TEXT

cdef enum:
    NO_NODE = -1
    DOCUMENT_NODE = 0

# A node's flags.
cdef enum:
    DECODING_FLAGS = 0x1F  # for text and comments: the decoding flags of _tokenizer/text.pxd
    NAMESPACE_FLAGS = 0x03  # of elements
    IN_EXTRA = 0x20  # the span lies in `extra` rather than in the source
    DROPPED = 0x40  # the node was dropped: it keeps its index, but is the root of a tree of its own
    # Foster-parented. Set only while the html5 tree is built: see _tree/html5/repacking.pyx.
    FOSTERED = 0x80

# In the order of TREE_NAMES, NAMESPACES and QUIRKS_MODES.
cdef enum TreeKind:  # whose rules built a tree, and so also how it is read
    LXML_TREE, HTML5_TREE, XML_TREE
cdef enum:
    HTML, SVG, MATHML
cdef enum:
    NO_QUIRKS, LIMITED_QUIRKS, QUIRKS


@cython.final
cdef class Arena:
    cdef Columns nodes
    cdef Node count
    cdef Names names
    cdef object source_owner
    cdef Bytes source
    cdef readonly Py_ssize_t source_start  # how many bytes of the page come before the source
    cdef readonly Py_ssize_t source_length
    cdef int decoding  # the flags FROM_STR and AS_XML, where they apply
    cdef Buffer extra  # text that is not one span of the source
    cdef Buffer origins  # where in the source each part of `extra` came from
    cdef Buffer links  # a Link of editing.pxd for each node. It is None until a node is dropped
    cdef dict indexes  # what queries keep for later ones: see _xpath/expressions/indexes.pxi
    cdef readonly Node root_element  # NO_NODE in a fragment
    cdef TreeKind tree_kind
    cdef readonly bint scripting
    cdef readonly int quirks
    cdef readonly int64_t max_result  # of the Limits that it was parsed under
    cdef public str url  # of the page, or None. Whoever has it parsed sets this before any reading.

    cdef int require_html(self) except -1
    cdef int set_source(self, object owner, Span source) except -1
    cdef int grow(self, Meter meter) except -1 nogil
    cdef int continue_text(self, Span raw, int64_t offset, int decoding) except -1 nogil
    cdef int append_to_text(self, Node node, Span raw, int decoding) except -1 nogil
    cdef int note_origin(self, int64_t offset) except -1 nogil
    cdef int point_to_extra(self, Node node, Py_ssize_t start, uint8_t flags) except -1 nogil
    cdef int64_t source_offset(self, Node node, Bytes p) noexcept nogil
    cdef Arena take_nodes(self)
    cdef Node add_copy(self, Arena draft, Node node, Node parent, Meter meter) except -1 nogil
    cdef int trim(self) except -1
    cpdef Arena copy(self)

    cdef inline Node add(
        self, NameId name, Node parent, int64_t start, int64_t length, uint8_t flags, Meter meter
    ) except -1 nogil:
        """Appends a node with no children. A caller that adds descendants must update its end."""
        if not self.has_room(meter):
            self.grow(meter)
        return self.add_in_room(name, parent, start, length, flags)

    cdef inline bint has_room(self, Meter meter) noexcept nogil:
        return self.count != self.nodes.capacity and self.count <= meter.max_nodes

    cdef inline Node add_in_room(
        self, NameId name, Node parent, int64_t start, int64_t length, uint8_t flags
    ) noexcept nogil:
        """add(), for a caller that has asked has_room()."""
        cdef Node node = self.count
        self.nodes.name[node] = name
        self.nodes.parent[node] = parent
        self.nodes.end[node] = node + 1
        self.nodes.start[node] = start
        self.nodes.length[node] = length
        self.nodes.flags[node] = flags
        self.count = node + 1
        return node

    cdef inline int add_text(
        self, Node parent, Span raw, int64_t offset, int decoding, Meter meter
    ) except -1 nogil:
        """Appends a text node, or extends the last node if that is text with the same parent."""
        cdef Node last = self.count - 1
        if (self.nodes.name[last] == TEXT) & (self.nodes.parent[last] == parent):
            return self.continue_text(raw, offset, decoding)
        return self.add(TEXT, parent, offset, length_of(raw), decoding, meter)

    cdef inline Span span_of(self, Node node) noexcept nogil:
        cdef Bytes base = self.source
        if self.nodes.flags[node] & IN_EXTRA:
            base = self.extra.data
        return span_at(base + self.nodes.start[node], self.nodes.length[node])

    cdef inline int decoding_of(self, Node node) noexcept nogil:
        return self.nodes.flags[node] & DECODING_FLAGS | self.decoding

    cdef inline bint is_element(self, Node node) noexcept nogil:
        return self.nodes.name[node] >= FIRST_ELEMENT

    cdef inline int namespace_of(self, Node element) noexcept nogil:
        return self.nodes.flags[element] & NAMESPACE_FLAGS

    cdef inline NameId html_name(self, Node node) noexcept nogil:
        """NO_NAME for anything but an HTML element."""
        if self.is_element(node) and self.namespace_of(node) == HTML:
            return self.nodes.name[node]
        return NO_NAME

    cdef inline bint reaches_end(self, Node node) noexcept nogil:
        """Whether the input ends within a comment or a doctype."""
        return self.span_of(node).end == self.source + self.source_length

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
        """Climbs from the preceding node in document order.

        Over all nodes, that is O(n) in total.
        """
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


cdef Arena new_arena(TreeKind tree_kind, int decoding)
