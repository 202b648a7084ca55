"""Builds the compact DOM of an XML document."""

cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Bytes, Span, find_control, span, span_of
from streamhtml._dom.arena cimport XML_TREE, new_arena
from streamhtml._tokenizer.machine cimport WORTH_RELEASING_THE_GIL, Machine
from streamhtml._tokenizer.text cimport AS_XML, FROM_STR
from streamhtml._tree.nesting cimport KEEP_NAMES, OpenElements
from streamhtml._tree.xml_nesting cimport XmlNesting

include "builder.pxi"


cdef int read_document(Machine machine, Arena arena, Span source, Buffer cleaned) except -1 nogil:
    """A document that has control characters is first copied to `cleaned` without them."""
    cdef Bytes control = find_control(source.start, source.end)
    if control != source.end:
        while control != source.end:
            cleaned.append(span(source.start, control))
            machine.meter.spend(1)
            source.start = control + 1
            control = find_control(source.start, source.end)
        cleaned.append(source)
        source = cleaned.since(0)
    arena.source = source.start
    arena.source_length = length_of(source)
    return machine.finish(source)


def build_xml_tree(
    bytes page not None,
    limits=None,
    *,
    Py_ssize_t start=0,
    from_str=False,
    comments=True,
    may_be_cut=False,
):
    """Parses the UTF-8 of `page[start:]`, to which the arena then refers."""
    cdef Meter meter = Meter(limits)
    meter.check_input(len(page) - start)
    meter.enter()
    cdef Arena arena = new_arena(XML_TREE, AS_XML | (FROM_STR if from_str else 0))
    arena.max_result = meter.max_result
    arena.source_start = min(max(start, 0), len(page))
    cdef Span source = span_of(page)
    cdef Buffer cleaned = Buffer()
    source.start += arena.source_start
    cdef OpenElements stack = OpenElements(arena.names, meter, KEEP_NAMES)
    cdef Builder builder = Builder(arena, meter, comments)
    cdef Machine machine = Machine(XmlNesting(builder, stack, may_be_cut), meter)
    if length_of(source) < WORTH_RELEASING_THE_GIL:
        read_document(machine, arena, source, cleaned)
    else:
        with nogil:
            read_document(machine, arena, source, cleaned)
    meter.leave()
    arena.source_owner = cleaned if cleaned.size else page
    arena.trim()
    return arena
