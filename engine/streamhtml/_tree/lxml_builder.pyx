"""Builds the compact DOM in lxml's shape."""

cimport cython

from streamhtml._dom.arena cimport LXML_TREE, new_arena
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.error_recorder cimport ErrorRecorder
from streamhtml._tokenizer.machine cimport WORTH_RELEASING_THE_GIL, Machine, Sink
from streamhtml._base.spans cimport Span, find_nul, span, span_of
from streamhtml._tokenizer.text cimport FROM_STR
from streamhtml._tree.lxml_input cimport (
    append_without_nuls,
    skip_byte_order_mark,
    skip_python_spaces,
    trailing_python_spaces,
)
from streamhtml._tree.nesting cimport KEEP_NAMES, OpenElements

include "builder.pxi"

ctypedef Builder RunListener

include "lxml_runs.pxi"


cdef inline int listener_text(Builder b, const Token* text) except -1 nogil:
    return b.arena.add_text(b.current, text.source, text.offset, decoding_of(DATA), b.meter)


cdef int read_page(Machine machine, Arena arena, Span page, Buffer cleaned) except -1 nogil:
    """At a NUL, the page is copied to `cleaned` without its NULs, and reading goes on there.

    The copy is the same up to that place, so the offsets in the nodes so far stay right.
    """
    cdef Span source = take_source(arena, page)
    cdef Py_ssize_t done = 0
    # Between two feeds, max_token applies to an unfinished character reference too. It must not
    # for a whole page, so one that is long enough to exceed it is read in one piece.
    if length_of(source) <= machine.meter.max_token:
        done = machine.feed_until_nul(source) - source.start
    if find_nul(span(source.start + done, source.end)) != source.end:
        append_without_nuls(cleaned, page)
        page = cleaned.since(0)
        source = take_source(arena, page)
    arena.source_start += source.start - page.start
    return machine.finish(span(source.start + done, source.end))


cdef inline Span take_source(Arena arena, Span page) noexcept nogil:
    arena.source = skip_byte_order_mark(page)
    arena.source_length = page.end - arena.source
    return span(arena.source, page.end)


def build_lxml_tree(
    bytes page not None,
    limits=None,
    *,
    Py_ssize_t start=0,
    from_str=False,
    strip=True,
    comments=True,
    list errors=None,
):
    """Parses the UTF-8 of `page[start:]`, to which the arena then refers."""
    cdef Meter meter = Meter(limits)
    meter.check_input(len(page) - start)
    meter.enter()
    cdef Arena arena = new_arena(LXML_TREE, FROM_STR if from_str else 0)
    arena.max_result = meter.max_result
    cdef Span source = span_of(page)
    cdef Buffer cleaned = Buffer()
    source.start += min(max(start, 0), len(page))
    if strip:
        source.start = skip_python_spaces(source)
        source.end = trailing_python_spaces(source)
    arena.source_start = source.start - span_of(page).start
    cdef OpenElements stack = OpenElements(arena.names, meter, KEEP_NAMES)
    cdef Sink sink = FastLxmlNesting(Builder(arena, meter, comments), stack)
    cdef Machine machine = Machine(sink if errors is None else ErrorRecorder(sink, errors), meter)
    if length_of(source) < WORTH_RELEASING_THE_GIL:
        read_page(machine, arena, source, cleaned)
    else:
        with nogil:
            read_page(machine, arena, source, cleaned)
    meter.leave()
    arena.source_owner = cleaned if cleaned.size else page
    arena.trim()
    return arena
