"""Gives the events of a stream to a reader for each matched element that is open."""

cimport cython

from streamhtml._content.addresses cimport NO_BASE
from streamhtml._content.inner_text cimport InnerText
from streamhtml._content.markdown cimport new_markdown
from streamhtml._content.reader cimport check_repeats, steps_for
from streamhtml._dom.arena cimport LXML_TREE
from streamhtml._content.rendering cimport (
    INHERITED,
    INNER_TEXT,
    PRESERVED,
    Rendering,
    white_space_of,
)
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, TAG_BASE, TAG_TEMPLATE
from streamhtml._tree.nesting cimport NOT_OPEN

cdef enum:
    # With more readers than this, each step misses the processor's caches and is charged more.
    ENTRIES_IN_CACHE = 256

cdef struct Entry:
    void* rendering  # NULL once it is abandoned
    Format format
    int32_t skipped  # how many elements are open that it does not read

# The elements that decide whether white space is preserved inside them, and then a 0.
cdef NameId deciding_names[<int>KNOWN_NAMES]
for position, known in enumerate(n for n in range(KNOWN_NAMES) if white_space_of(n) != INHERITED):
    deciding_names[position] = known


@cython.final
@cython.no_gc
cdef class Readings:
    """A stack with an entry for each such element. An event costs a step for each entry.

    An entry lives from start(), which comes before its element's open(), until pop().
    """

    def __cinit__(self, OpenElements stack not None, Meter meter not None, str url):
        self.stack = stack
        self.meter = meter
        self.addresses = Addresses(url)
        self.attribute_reader = Reader(stack.names, meter)
        self.entries = Buffer()
        self.renderings = []
        self.idle_texts = Buffer()
        self.idle_markdowns = Buffer()

    cdef int32_t start(self, Format format) except -1 nogil:
        """Returns the index of the new entry."""
        cdef void* rendering = take_rendering(self, format)
        (<Rendering>rendering).begin(is_preformatted(self.stack))
        (<Entry*>self.entries.extend(sizeof(Entry)))[0] = Entry(rendering, format, 0)
        self.wanted += 1
        return entry_count(self) - 1

    cdef int open(self, const Element* element) except -1 nogil:
        cdef Entry* entry
        cdef int32_t index
        if element.name == TAG_BASE:
            note_base(self, element)
        for index in range(begin_event(self, steps_for(element.attributes))):
            entry = entry_at(self, index)
            if entry.rendering == NULL:
                continue
            if entry.skipped or not (<Rendering>entry.rendering).open(element):
                entry.skipped += 1
            check_size(self, entry)
        return 0

    cdef int text(self, Span raw, int decoding) except -1 nogil:
        cdef Entry* entry
        cdef int32_t index
        for index in range(begin_event(self, steps_for(raw))):
            entry = entry_at(self, index)
            if entry.rendering != NULL and not entry.skipped:
                (<Rendering>entry.rendering).text(raw, decoding)
                check_size(self, entry)
        return 0

    cdef int close(self) except -1 nogil:
        cdef Entry* entry
        cdef int32_t index
        for index in range(begin_event(self, 1)):
            entry = entry_at(self, index)
            if entry.skipped:
                entry.skipped -= 1
            elif entry.rendering != NULL:
                (<Rendering>entry.rendering).close()
        return 0

    cdef int finish(self, int32_t index, Span* result) except -1 nogil:
        """The result is valid until the next start()."""
        cdef Entry* entry = entry_at(self, index)
        (<Rendering>entry.rendering).finish()
        result[0] = (<Rendering>entry.rendering).out.since(0)
        return check_size(self, entry)

    cdef int abandon(self, int32_t index) except -1 nogil:
        cdef Entry* entry = entry_at(self, index)
        if entry.format == INNER_TEXT:
            (<void**>self.idle_texts.extend(sizeof(void*)))[0] = entry.rendering
        else:
            (<void**>self.idle_markdowns.extend(sizeof(void*)))[0] = entry.rendering
        entry.rendering = NULL
        self.wanted -= 1
        return 0

    cdef void pop(self) noexcept nogil:
        """The last entry must have been abandoned."""
        self.entries.size -= sizeof(Entry)
        if not self.entries.size:
            self.repeated_steps = 0


cdef inline int32_t entry_count(Readings readings) noexcept nogil:
    return readings.entries.size // sizeof(Entry)


cdef inline Entry* entry_at(Readings readings, int32_t index) noexcept nogil:
    return <Entry*>readings.entries.data + index


cdef inline int32_t begin_event(Readings readings, int64_t steps) except -1 nogil:
    """Pays for an event, and returns how many entries may want it."""
    if not readings.wanted:
        return 0
    steps *= 1 + entry_count(readings) // ENTRIES_IN_CACHE
    readings.meter.spend(steps * entry_count(readings))
    readings.repeated_steps += steps * (entry_count(readings) - 1)
    check_repeats(readings.meter, readings.repeated_steps)
    return entry_count(readings)


cdef inline int check_size(Readings readings, const Entry* entry) except -1 nogil:
    cdef Py_ssize_t size = (<Rendering>entry.rendering).size()
    readings.meter.check_unfinished(size)
    return readings.meter.check_token(size)


cdef bint is_preformatted(OpenElements stack) noexcept nogil:
    cdef const NameId* name = deciding_names
    cdef int32_t innermost = NOT_OPEN
    while name[0]:
        innermost = max(innermost, stack.find(name[0]))
        name += 1
    return innermost != NOT_OPEN and white_space_of(stack.elements[innermost].name) == PRESERVED


cdef int note_base(Readings readings, const Element* element) except -1 nogil:
    cdef Span href
    if readings.addresses.base_offset == NO_BASE and readings.stack.find(TAG_TEMPLATE) == NOT_OPEN:
        if readings.attribute_reader.attribute(element, "href", &href):
            readings.addresses.set_base(href, element.offset)
    return 0


cdef void* take_rendering(Readings readings, Format format) except NULL nogil:
    if format == INNER_TEXT and readings.idle_texts.size:
        return pop_pointer(readings.idle_texts)
    if format != INNER_TEXT and readings.idle_markdowns.size:
        return pop_pointer(readings.idle_markdowns)
    return make_rendering(readings, format)


cdef inline void* pop_pointer(Buffer pointers) noexcept nogil:
    pointers.size -= sizeof(void*)
    return (<void**>(pointers.data + pointers.size))[0]


cdef void* make_rendering(Readings readings, Format format) except NULL with gil:
    cdef Rendering rendering
    if format == INNER_TEXT:
        rendering = InnerText(readings.stack.names, readings.meter)
    else:
        rendering = new_markdown(readings.stack.names, readings.meter, readings.addresses)
    rendering.tree_kind = LXML_TREE
    readings.renderings.append(rendering)
    return <void*>rendering
