"""Finds the attributes that hold links, in one pass over the compact DOM."""

cimport cython
from libc.stdint cimport uint8_t

from streamhtml._dom.arena cimport SVG, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.foreign_names cimport attribute_spelling, element_spelling
from streamhtml._dom.inspection cimport check
from streamhtml._dom.values cimport written_value
from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport equal, length_of, span, word
from streamhtml._tokenizer.tags cimport JOINED_TEXT, KNOWN_NAMES, TEXT
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, append_decoded, decode, to_str

from functools import partial

from scrapy_streamhtml._compat.links.lists import SHARED_METER

cdef enum:
    NOT_ASKED, WANTED, UNWANTED

cdef enum:
    BYTES_PER_STEP = 64


@cython.final
@cython.internal
cdef class Finder:
    cdef Arena arena
    cdef Meter meter
    cdef object scan_tag, scan_attr
    cdef uint8_t known_tags[<int>KNOWN_NAMES]
    cdef dict wanted_attributes
    cdef AttributeList attributes
    cdef Buffer scratch
    # The text of the outermost link met last, and how much of it comes before each of its nodes.
    # Links within that link take slices, so that no node is visited twice.
    cdef Buffer text, text_offsets
    cdef Node text_top, text_end

    def __cinit__(self, Arena arena, scan_tag, scan_attr, limits):
        self.arena = arena
        self.meter = SHARED_METER.get() or Meter(limits)
        self.meter.parsed = arena.source_length
        self.scan_tag = scan_tag
        self.scan_attr = scan_attr
        self.wanted_attributes = {}
        self.attributes = AttributeList()
        self.scratch = Buffer()
        self.text = Buffer()
        self.text_offsets = Buffer()

    cdef bint ask(self, is_wanted, str name) except -1:
        """Only a function of the user's needs the budget paused, and Scrapy's own are partials."""
        if type(is_wanted) is partial:
            return bool(is_wanted(name))
        self.meter.leave()
        answer = is_wanted(name)
        self.meter.enter()
        return bool(answer)

    cdef inline bint wants_element(self, Node element) except -1:
        cdef NameId name = self.arena.nodes.name[element]
        if self.arena.namespace_of(element) == SVG:
            return self.ask(self.scan_tag, to_str(element_spelling(self.arena, element)))
        if name >= KNOWN_NAMES:
            return self.ask(self.scan_tag, self.arena.names.string(name))
        if self.known_tags[name] == NOT_ASKED:
            is_wanted = self.ask(self.scan_tag, self.arena.names.string(name))
            self.known_tags[name] = WANTED if is_wanted else UNWANTED
        return self.known_tags[name] == WANTED

    cdef bint wants_attribute(self, Node element, Py_ssize_t index) except -1:
        name = to_str(attribute_spelling(self.arena, element, self.attributes.name(index)))
        is_wanted = self.wanted_attributes.get(name)
        if is_wanted is None:
            is_wanted = self.wanted_attributes[name] = self.ask(self.scan_attr, name)
        return is_wanted

    cdef str attribute_value(self, Py_ssize_t index):
        return decode(
            written_value(self.arena, self.attributes.at(index)),
            ATTRIBUTE_VALUE | self.arena.decoding,
            self.scratch,
        )

    cdef str rel(self):
        cdef Py_ssize_t index
        for index in range(self.attributes.count):
            if equal(self.attributes.name(index), word("rel")):
                return self.attribute_value(index)
        return None

    cdef int read_text(self, Node top) except -1:
        cdef Arena arena = self.arena
        cdef Node node = top
        self.text_top, self.text_end = top, arena.nodes.end[top]
        self.text.size = self.text_offsets.size = 0
        cdef Py_ssize_t* offsets = <Py_ssize_t*>self.text_offsets.extend(
            (self.text_end - top + 1) * sizeof(Py_ssize_t)
        )
        while node < self.text_end:
            offsets[node - top] = self.text.size
            if node != top and arena.is_dropped(node):
                node = arena.nodes.end[node]
                continue
            if arena.nodes.name[node] == TEXT or arena.nodes.name[node] == JOINED_TEXT:
                append_decoded(self.text, arena.span_of(node), arena.decoding_of(node))
            node += 1
        offsets[node - top] = self.text.size
        return 0

    cdef str text_of(self, Node element):
        if element >= self.text_end:
            self.read_text(element)
        cdef Py_ssize_t* offsets = <Py_ssize_t*>self.text_offsets.data
        text = span(
            self.text.data + offsets[element - self.text_top],
            self.text.data + offsets[self.arena.nodes.end[element] - self.text_top],
        )
        self.meter.spend(1 + length_of(text) // BYTES_PER_STEP)
        self.meter.check_decoding(text)
        result = to_str(text)
        self.meter.charge_text(result)
        return result

    cdef int add_references(self, Node element, list found) except -1:
        cdef Py_ssize_t index
        cdef str text = None
        cdef str rel = None
        self.attributes.read(self.arena.span_of(element), self.arena.decoding)
        for index in range(self.attributes.count):
            if self.wants_attribute(element, index):
                if text is None:
                    text, rel = self.text_of(element), self.rel()
                found.append((self.attribute_value(index), text, rel))
        return 0


def find_references(Arena arena not None, Node top, scan_tag, scan_attr, limits):
    """(value, the element's text, its rel) for each wanted attribute at or below `top`."""
    check(arena, top)
    cdef Finder finder = Finder(arena, scan_tag, scan_attr, limits)
    cdef list found = []
    cdef Node node = top
    cdef Node end = arena.nodes.end[top]
    finder.meter.enter()
    while node < end:
        if arena.is_element(node) and finder.wants_element(node):
            finder.add_references(node, found)
        node = arena.skip_dropped(node + 1, end)
    finder.meter.leave()
    return found
