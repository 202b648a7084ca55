"""A set of byte strings, numbered in the order of their arrival."""

import os

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from streamhtml._base.spans cimport Bytes, equal, span

cdef struct Entry:
    Py_ssize_t end  # where its key ends in `text`; the key starts where the previous one ends
    uint32_t hash
    uint32_t place  # the index of its slot in the hash table

# A slot of the hash table. Its low bits (see index_bits) are an entry's index, and its high bits
# are copied from that entry's hash. So a search can reject most wrong entries without reading them.
ctypedef uint32_t Slot
cdef Slot EMPTY = 0xFFFFFFFFU

cdef enum:
    FIRST_SLOTS = 64

# The hash is seeded at random, so that a page cannot be crafted to have colliding names.
cdef uint64_t SEED = int.from_bytes(os.urandom(8), "little")


cdef inline uint32_t hash_of(Span key) noexcept nogil:
    """A hash that gives neighbouring slots to keys that differ only in their last digit.

    A page with more names than fit in the CPU cache usually numbers them (a1, a2, ...), so ten of
    them then share one cache miss. The digit is also added to the high bits, which a search
    compares.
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
@cython.no_gc
@cython.freelist(8)
cdef class Interner:
    """find and add are linear in the key's length, get is O(1), and the newest keys can be removed.

    The hash table uses linear probing and is at most half full. Keys are always inserted from
    oldest to newest, so no other key's probe sequence crosses the newest key's slot. Removing the
    newest key therefore needs no tombstone.
    """

    def __cinit__(self):
        self.text = Buffer()
        self.entries = Buffer()
        self.table = Buffer()

    cdef int32_t find(self, Span key) noexcept nogil:
        """The key's number, or ABSENT."""
        return search(self, key, hash_of(key)) if self.count else ABSENT

    cdef int32_t add(self, Span key) except -1 nogil:
        """Adds the key if it is new, and returns its number. A new key gets the next number."""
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
