cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.interner cimport Interner
from streamhtml._base.spans cimport Bytes, Span, length_of
from streamhtml._tokenizer.tags cimport NO_NAME

# A kind of node, a known element name, or a name that was added to one Names table.
ctypedef uint32_t NameId

cdef enum:
    KEY_BYTES = 8
    SLOT_BITS = 10

cdef struct Slot:
    uint64_t key  # the name's first bytes, padded with zeros
    uint32_t length
    NameId name

cdef Slot known_slots[1 << SLOT_BITS]
cdef uint64_t key_masks[KEY_BYTES + 1]
cdef NameId search_known(Span name, Bytes readable_end) noexcept nogil
cdef NameId known_id(str name) except? 0
cdef int mark_names(uint32_t* table, str names, uint32_t flags) except -1


@cython.final
cdef class Names:
    cdef Interner custom
    cdef Buffer scratch
    cdef int decoding

    cdef NameId find(self, Span name) noexcept nogil
    cdef NameId find_written(self, Span written) except? 0 nogil
    cdef NameId add(self, Span name) except 0 nogil
    cdef NameId add_written(self, Span written) except 0 nogil
    cdef Span spelling(self, NameId name) noexcept nogil
    cdef str string(self, NameId name)
    cdef NameId count(self) noexcept nogil
    cdef void truncate(self, NameId count) noexcept nogil


cdef inline uint32_t first_slot(uint64_t key) noexcept nogil:
    """A multiplicative hash.

    The factor was found by random search, so that no two known names collide. Any other factor
    would be correct too, only slower.
    """
    return (key * 0x8708E9D260EF8C01ULL) >> (64 - SLOT_BITS)


cdef inline bint probe_known(Span name, NameId* found) noexcept nogil:
    """Finds a short known name in lower case, with one probe. KEY_BYTES must be readable."""
    cdef uint64_t key
    if not 0 < length_of(name) <= KEY_BYTES:
        return False
    memcpy(&key, name.start, KEY_BYTES)
    key &= key_masks[length_of(name)]
    cdef Slot* slot = &known_slots[first_slot(key)]
    found[0] = slot.name
    return slot.key == key and slot.length == length_of(name)


cdef inline NameId known_name(Span name, Bytes readable_end) noexcept nogil:
    """The fixed id of a name in any case, or NO_NAME."""
    cdef NameId found
    if readable_end - name.start >= KEY_BYTES and probe_known(name, &found):
        return found
    return search_known(name, readable_end)
