"""What the serializers of lxml's tree and of XML share. Both can also be driven by a stream."""

from streamhtml._base.spans cimport word
from streamhtml._dom.values cimport instruction_target
from streamhtml._tokenizer.tags cimport COMMENT, DOCTYPE, INSTRUCTION, JOINED_TEXT, TEXT
from streamhtml._tokenizer.text cimport append_decoded


cdef class Writer:
    """Appends to `out`. A subclass writes tags and text."""

    def __cinit__(self):
        self.out = Buffer()
        self.decoded = Buffer()
        self.attributes = AttributeList()

    cdef int start_tag(self, Names names, NameId name, Span attributes) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int end_tag(self, Names names, NameId name, bint is_empty) except -1 nogil:
        """With `is_empty`, the start tag is the last thing that was written."""
        with gil:
            raise NotImplementedError

    cdef int text(self, Span raw, int decoding, NameId parent) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int comment(self, Span raw, int decoding) except -1 nogil:
        return enclose(self.out, "<!--", raw, decoding, "-->")

    cdef int instruction(self, Span target, Span raw, int decoding) except -1 nogil:
        enclose(self.out, "<?", target, decoding, " " if raw.start < raw.end else "")
        return enclose(self.out, "", raw, decoding, "?>")

    cdef int subtree(self, Arena arena, Node root) except -1 nogil:
        cdef Node end = arena.nodes.end[root]
        cdef Node outside = arena.nodes.parent[root] if arena.is_element(root) else root
        cdef Node node = root
        cdef Node current = outside  # the innermost element that is open
        cdef NameId name
        cdef bint is_empty
        while node < end:
            name = arena.nodes.name[node]
            is_empty = arena.is_element(node)
            if is_empty:
                self.start_tag(arena.names, name, arena.span_of(node))
                current = node
            elif name == TEXT or name == JOINED_TEXT:
                name = arena.nodes.name[arena.nodes.parent[node]]
                self.text(arena.span_of(node), arena.decoding_of(node), name)
            elif name == COMMENT:
                self.comment(arena.span_of(node), arena.decoding_of(node))
            elif name == INSTRUCTION:
                self.instruction(
                    instruction_target(arena, node), arena.span_of(node), arena.decoding
                )
            elif name == DOCTYPE:
                enclose(self.out, "<!DOCTYPE", arena.span_of(node), arena.decoding, ">")
            node = arena.skip_dropped(node + 1, end)
            while current != outside and arena.nodes.end[current] <= node:
                self.end_tag(arena.names, arena.nodes.name[current], is_empty)
                is_empty = False
                current = arena.nodes.parent[current]
        return 0


cdef inline int enclose(
    Buffer out, const char* opening, Span raw, int decoding, const char* closing
) except -1 nogil:
    out.append(word(opening))
    append_decoded(out, raw, decoding)
    return out.append(word(closing))
