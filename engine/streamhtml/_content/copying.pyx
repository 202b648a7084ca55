"""Builds an arena from a tree that someone else holds, so that its content can be read."""

from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport span_of
from streamhtml._dom.arena cimport DOCUMENT_NODE, NO_NODE, NO_QUIRKS, QUIRKS, Arena, new_arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.tags cimport DOCUMENT, TEXT
from streamhtml._tokenizer.text cimport DECODED, FROM_STR

from html import escape

from streamhtml._dom.arena import TREE_NAMES


cdef class TreeCopy:
    """Takes elements and texts in document order."""

    cdef Arena arena
    cdef Meter meter
    cdef Node current

    def __cinit__(self, limits, *, str tree, str url, bint in_quirks_mode):
        self.meter = Meter(limits)
        self.arena = new_arena(TREE_NAMES.index(tree), FROM_STR)
        self.arena.max_result = self.meter.max_result
        self.arena.url = url
        self.arena.quirks = QUIRKS if in_quirks_mode else NO_QUIRKS
        self.current = self.arena.add(DOCUMENT, NO_NODE, 0, 0, 0, self.meter)

    def open(self, str name not None, attributes):
        """Returns the new element."""
        written = "".join([f" {key}='{escape(value or '')}'" for key, value in attributes])
        spelling = encoded(name)
        self.current = self.add(self.arena.names.add_written(span_of(spelling)), written, 0)
        return self.current

    def text(self, str text not None):
        return self.add(TEXT, text, DECODED)

    def close(self):
        if self.current == DOCUMENT_NODE:
            raise ValueError("no element is open")
        self.arena.nodes.end[self.current] = self.arena.count
        self.current = self.arena.nodes.parent[self.current]

    def finish(self):
        while self.current != DOCUMENT_NODE:
            self.close()
        self.arena.nodes.end[DOCUMENT_NODE] = self.arena.count
        return self.arena.copy()

    cdef Node add(self, int name, str source, int flags) except -1:
        cdef Py_ssize_t start = self.arena.extra.size
        cdef bytes data = encoded(source)
        self.meter.spend(1)
        cdef Node node = self.arena.add(name, self.current, 0, 0, 0, self.meter)
        self.arena.extra.append(span_of(data))
        self.arena.point_to_extra(node, start, flags)
        return node


cdef bytes encoded(str text):
    return text.encode("utf-8", "surrogatepass")
