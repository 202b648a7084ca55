# Turns measures into the bytes that the trees compare. All of it is inlined.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy


cdef inline uint8_t share(double part, double whole) noexcept nogil:
    """From 0 for none of it to 255 for all."""
    return <uint8_t>(255 * max(min(part, whole), 0.0) / whole) if whole > 0 else 0


cdef inline uint8_t magnitude(double amount) noexcept nogil:
    """About 8 log2(1 + amount). It takes a float's bits, so that every platform agrees."""
    cdef float number = 1 + max(amount, 0.0)
    cdef uint32_t bits
    memcpy(&bits, &number, sizeof(bits))
    return min(<int>(bits >> 20) - (127 << 3), 255)


cdef inline uint8_t signed_magnitude(double amount) noexcept nogil:
    """128 for 0, and about 4 more or less for each doubling."""
    return 128 + (magnitude(amount) >> 1) - (magnitude(-amount) >> 1)


cdef inline uint8_t centred(double weight) noexcept nogil:
    """For a weight of the lexicon, from -127 to 127."""
    return <uint8_t>(128 + max(min(weight, 127.0), -127.0))
