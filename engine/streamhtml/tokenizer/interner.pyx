"""A set of byte strings, numbered in the order of their arrival."""

import os

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from streamhtml.tokenizer.spans cimport Bytes, equal, span

cdef struct Entry:
    Py_ssize_t end  # of its key in the text; it starts where the previous key ends
    uint32_t hash
    int32_t next  # an older entry of the same bucket, or ABSENT

cdef enum:
    FIRST_BUCKETS = 32

# A page cannot choose names that collide without knowing this.
cdef uint64_t SEED = int.from_bytes(os.urandom(8), "little")


cdef inline uint32_t hash_of(Span key) noexcept nogil:
    cdef uint64_t state = SEED
    cdef Bytes p = key.start
    while p < key.end:
        state = (state ^ p[0]) * 0x9E3779B97F4A7C15ULL
        state ^= state >> 32
        p += 1
    return <uint32_t>state


cdef inline Entry* entry(Interner interner, int32_t index) noexcept nogil:
    return <Entry*>interner.entries.data + index


cdef inline int32_t* bucket(Interner interner, uint32_t hash) noexcept nogil:
    return <int32_t*>interner.buckets.data + (hash & (interner.buckets.size // sizeof(int32_t) - 1))


cdef inline void link(Interner interner, int32_t index) noexcept nogil:
    cdef int32_t* head = bucket(interner, entry(interner, index).hash)
    entry(interner, index).next = head[0]
    head[0] = index


cdef int double_buckets(Interner interner) except -1 nogil:
    cdef int32_t index
    interner.buckets.extend(interner.buckets.size or FIRST_BUCKETS * sizeof(int32_t))
    memset(interner.buckets.data, ABSENT, interner.buckets.size)
    for index in range(interner.count):
        link(interner, index)
    return 0


@cython.final
cdef class Interner:
    """find and add cost the key's length, get is O(1), and the newest keys can be removed.

    Each bucket's chain runs from new to old, so the newest entry is always at the head of one.
    """

    def __cinit__(self):
        self.text = Buffer()
        self.entries = Buffer()
        self.buckets = Buffer()

    cdef int32_t find(self, Span key) noexcept nogil:
        """The key's number, or ABSENT."""
        if self.count == 0:
            return ABSENT
        cdef uint32_t hash = hash_of(key)
        cdef int32_t index = bucket(self, hash)[0]
        while index != ABSENT:
            if entry(self, index).hash == hash and equal(self.get(index), key):
                break
            index = entry(self, index).next
        return index

    cdef int32_t add(self, Span key) except -1 nogil:
        """The key's number, which is the old count if the key is new."""
        cdef int32_t index = self.find(key)
        cdef Entry* added
        if index != ABSENT:
            return index
        if self.count * <Py_ssize_t>sizeof(int32_t) >= self.buckets.size:
            double_buckets(self)
        self.text.append(key)
        added = <Entry*>self.entries.extend(sizeof(Entry))
        added.end = self.text.size
        added.hash = hash_of(key)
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
            bucket(self, entry(self, self.count).hash)[0] = entry(self, self.count).next
        self.entries.size = self.count * sizeof(Entry)
        self.text.size = entry(self, self.count - 1).end if self.count else 0

    cdef Py_ssize_t nbytes(self) noexcept nogil:
        return self.text.capacity + self.entries.capacity + self.buckets.capacity
