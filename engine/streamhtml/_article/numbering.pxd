# Numbers distinct pairs of integers from 0, in a table whose size is known beforehand.

from libc.stdint cimport int32_t, uint32_t, uint64_t

cdef struct Slot:
    uint64_t pair
    int32_t place  # its number plus 1, or 0 if the slot is empty

# `slots` starts as zeros. `multiplier` is random and odd, so that no page can be made to collide.
cdef struct Numbering:
    Slot* slots
    int bits
    uint64_t multiplier
    int32_t count


cdef inline int bits_for(Py_ssize_t pairs) noexcept nogil:
    """A table of 1 << bits slots is at most two thirds full."""
    cdef int bits = 2
    while (<Py_ssize_t>2 << bits) < 3 * pairs:
        bits += 1
    return bits


cdef inline int32_t number_of(Numbering* numbers, uint32_t first, uint32_t second) noexcept nogil:
    cdef uint64_t pair = <uint64_t>first << 32 | second
    cdef uint64_t mixed = pair * numbers.multiplier
    cdef size_t index = (mixed ^ mixed >> 32) * numbers.multiplier >> (64 - numbers.bits)
    while numbers.slots[index].place and numbers.slots[index].pair != pair:
        index = (index + 1) & ((<size_t>1 << numbers.bits) - 1)
    if not numbers.slots[index].place:
        numbers.count += 1
        numbers.slots[index] = Slot(pair, numbers.count)
    return numbers.slots[index].place - 1
