"""A set of byte strings, numbered in the order of their arrival."""

import os

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from streamhtml._base.spans cimport Bytes, equal, span

cdef struct Entry:
    Py_ssize_t end  # of its key in the text; it starts where the previous key ends
    uint32_t hash
    uint32_t place  # of its slot

# The low bits of a slot, as many as can number the slots, are an entry's index. The others are
# those of its hash, so that a search seldom has to visit an entry that is not the one it wants.
ctypedef uint32_t Slot
cdef Slot EMPTY = 0xFFFFFFFFU

cdef enum:
    FIRST_SLOTS = 64

# A page cannot choose names that collide without knowing this.
cdef uint64_t SEED = int.from_bytes(os.urandom(8), "little")


cdef inline uint32_t hash_of(Span key) noexcept nogil:
    """Keys that differ only in a last digit get neighbouring slots.

    Where there are more keys than the processor's caches hold, they are usually numbered, and then
    ten of them share one cache miss. The digit also goes into the high bits, which slots compare.
    """
    cdef uint64_t state = SEED
    cdef uint32_t digit = 0
    cdef Bytes p = key.start
    while p < key.end:
        digit = p[0] & 0xF if p + 1 == key.end else 0
        state = (state ^ (p[0] - digit)) * 0x9E3779B97F4A7C15ULL
        state ^= state >> 32
        p += 1
    return <uint32_t>state + digit + (digit << 28)


cdef inline Entry* entry(Interner interner, int32_t index) noexcept nogil:
    return <Entry*>interner.entries.data + index


cdef inline Slot* slots(Interner interner) noexcept nogil:
    return <Slot*>interner.table.data


cdef inline uint32_t index_bits(Interner interner) noexcept nogil:
    return interner.table.size // sizeof(Slot) - 1


cdef inline int32_t search(Interner interner, Span key, uint32_t hash) noexcept nogil:
    cdef uint32_t mask = index_bits(interner)
    cdef uint32_t place = hash & mask
    cdef uint32_t index
    while slots(interner)[place] != EMPTY:
        index = slots(interner)[place] ^ (hash & ~mask)
        if index <= mask and equal(interner.get(index), key):
            return index
        place = (place + 1) & mask
    return ABSENT


cdef inline void link(Interner interner, int32_t index) noexcept nogil:
    cdef uint32_t mask = index_bits(interner)
    cdef uint32_t hash = entry(interner, index).hash
    cdef uint32_t place = hash & mask
    while slots(interner)[place] != EMPTY:
        place = (place + 1) & mask
    slots(interner)[place] = (hash & ~mask) | index
    entry(interner, index).place = place


cdef int double_table(Interner interner) except -1 nogil:
    cdef int32_t index
    interner.table.extend(interner.table.size or FIRST_SLOTS * sizeof(Slot))
    memset(interner.table.data, 0xFF, interner.table.size)
    for index in range(interner.count):
        link(interner, index)
    return 0


@cython.final
cdef class Interner:
    """find and add cost the key's length, get is O(1), and the newest keys can be removed.

    The table is probed linearly and is at most half full. Keys take their slots from old to new, so
    no search has to pass the slot of the newest, which can simply be emptied.
    """

    def __cinit__(self):
        self.text = Buffer()
        self.entries = Buffer()
        self.table = Buffer()

    cdef int32_t find(self, Span key) noexcept nogil:
        """The key's number, or ABSENT."""
        return search(self, key, hash_of(key)) if self.count else ABSENT

    cdef int32_t add(self, Span key) except -1 nogil:
        """The key's number, which is the old count if the key is new."""
        cdef uint32_t hash = hash_of(key)
        cdef int32_t index = search(self, key, hash) if self.count else ABSENT
        cdef Entry* added
        if index != ABSENT:
            return index
        if 2 * <Py_ssize_t>sizeof(Slot) * self.count >= self.table.size:
            double_table(self)
        self.text.append(key)
        added = <Entry*>self.entries.extend(sizeof(Entry))
        added.end = self.text.size
        added.hash = hash
        link(self, self.count)
        self.count += 1
        return self.count - 1

    cdef Span get(self, int32_t index) noexcept nogil:
        cdef Py_ssize_t start = entry(self, index - 1).end if index else 0
        return span(self.text.data + start, self.text.data + entry(self, index).end)

    cdef void truncate(self, int32_t count) noexcept nogil:
        """Forgets all but the first `count` keys."""
        while self.count > count:
            self.count -= 1
            slots(self)[entry(self, self.count).place] = EMPTY
        self.entries.size = self.count * sizeof(Entry)
        self.text.size = entry(self, self.count - 1).end if self.count else 0

    cdef Py_ssize_t nbytes(self) noexcept nogil:
        return self.text.capacity + self.entries.capacity + self.table.capacity
