"""Element names as small integers, so that rules and selectors are table look-ups."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from streamhtml._base.interner cimport ABSENT
from streamhtml._base.spans cimport equal, equal_ignoring_case, span_of
from streamhtml._tokenizer.tags cimport FIRST_ELEMENT, KNOWN_NAMES
from streamhtml._tokenizer.text cimport AS_XML, append_name, first_encoded, to_str

from streamhtml._tokenizer.known_names import ELEMENT_NAMES

cdef tuple ENCODED_NAMES = tuple([name.encode() for name in ELEMENT_NAMES])
cdef Span spellings[<int>KNOWN_NAMES]


cdef inline uint64_t key_of(Span name, Bytes readable_end) noexcept nogil:
    """The first bytes of a name in lower case, all converted at once."""
    cdef uint64_t key = 0
    cdef uint64_t ones = 0x0101010101010101ULL
    cdef uint64_t ascii, upper_case
    cdef Py_ssize_t length = min(length_of(name), <Py_ssize_t>KEY_BYTES)
    if readable_end - name.start >= KEY_BYTES:
        memcpy(&key, name.start, KEY_BYTES)
        key &= key_masks[length]
    else:
        memcpy(&key, name.start, length)
    ascii = key & (0x7F * ones)
    upper_case = (ascii + (0x80 - <uint8_t>c'A') * ones) & ~(ascii + (0x7F - <uint8_t>c'Z') * ones)
    return key | (upper_case & ~key & (0x80 * ones)) >> 2


cdef int fill_tables() except -1:
    cdef int name
    cdef uint32_t index
    cdef Span spelling
    for index in range(KEY_BYTES + 1):
        memset(&key_masks[index], 0xFF, index)
    for name in range(FIRST_ELEMENT, KNOWN_NAMES):
        spelling = spellings[name] = span_of(ENCODED_NAMES[name - FIRST_ELEMENT])
        index = first_slot(key_of(spelling, spelling.end))
        while known_slots[index].name != NO_NAME:
            index = (index + 1) % (1 << SLOT_BITS)
        known_slots[index] = Slot(key_of(spelling, spelling.end), length_of(spelling), name)
    return 0


fill_tables()


cdef NameId search_known(Span name, Bytes readable_end) noexcept nogil:
    cdef uint64_t key = key_of(name, readable_end)
    cdef uint32_t index = first_slot(key)
    cdef Slot* slot = &known_slots[index]
    while slot.name != NO_NAME:
        if slot.key == key and slot.length == length_of(name):
            if slot.length <= KEY_BYTES or equal_ignoring_case(name, spellings[slot.name]):
                break
        index = (index + 1) % (1 << SLOT_BITS)
        slot = &known_slots[index]
    return slot.name


cdef NameId known_id(str name) except? 0:
    return FIRST_ELEMENT + ELEMENT_NAMES.index(name)


cdef int mark_names(uint32_t* table, str names, uint32_t flags) except -1:
    """Sets `flags` in a table of KNOWN_NAMES entries, for names separated by spaces."""
    for name in names.split():
        table[known_id(name)] |= flags
    return 0


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Names:
    """Numbers the known element names, and then the other names of one page.

    Those of HTML are all in lower case. The *_written methods take a name as it is in the input,
    and first pass it through append_name().
    """

    def __cinit__(self, int decoding=0):
        self.custom = Interner()
        self.scratch = Buffer()
        self.decoding = decoding

    cdef NameId find(self, Span name) noexcept nogil:
        """The id of exactly this name, or NO_NAME."""
        cdef NameId known = known_name(name, name.end)
        if known != NO_NAME and equal(name, spellings[known]):
            return known
        cdef int index = self.custom.find(name)
        return NO_NAME if index == ABSENT else KNOWN_NAMES + index

    cdef NameId find_written(self, Span written) except? 0 nogil:
        self.scratch.size = 0
        append_name(self.scratch, written, self.decoding)
        return self.find(self.scratch.since(0))

    cdef NameId add(self, Span name) except 0 nogil:
        cdef NameId known = known_name(name, name.end)
        if known != NO_NAME and (not self.decoding & AS_XML or equal(name, spellings[known])):
            return known
        return KNOWN_NAMES + self.custom.add(name)

    cdef NameId add_written(self, Span written) except 0 nogil:
        if self.decoding & AS_XML and first_encoded(written, 0) == written.end:
            return self.add(written)
        self.scratch.size = 0
        append_name(self.scratch, written, self.decoding)
        return self.add(self.scratch.since(0))

    cdef Span spelling(self, NameId name) noexcept nogil:
        return spellings[name] if name < KNOWN_NAMES else self.custom.get(name - KNOWN_NAMES)

    cdef str string(self, NameId name):
        if name < KNOWN_NAMES:
            return ELEMENT_NAMES[name - FIRST_ELEMENT]
        return to_str(self.spelling(name))

    cdef NameId count(self) noexcept nogil:
        return KNOWN_NAMES + self.custom.count

    cdef void truncate(self, NameId count) noexcept nogil:
        """Forgets the names added since count() was `count`."""
        self.custom.truncate(count - KNOWN_NAMES)
