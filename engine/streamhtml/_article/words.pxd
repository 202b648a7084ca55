cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from streamhtml._base.spans cimport Span

cdef enum:
    LEXICON_BITS = 16
    SET_BITS = 12

# The kinds of character that the model tells apart.
cdef enum:
    LOWER_CASE, UPPER_CASE, DIGIT, IDEOGRAPH  # words are made of these
    SPACE, FULL_STOP, COMMA, COLON, QUOTE, BRACKET, SEPARATOR, ELLIPSIS, COPYRIGHT, CURRENCY, SYMBOL
    KINDS

# A word as a scan finds it. Chinese and Japanese have no spaces, so each ideograph is a word.
cdef struct Word:
    uint32_t key  # a hash that ignores the case of ASCII letters, and which digits are used
    uint32_t exact_key  # a hash that tells the digits apart
    uint8_t kind  # of its first character

cdef struct Scan:
    Span rest
    int32_t counts[<int>KINDS]  # of the characters so far

# A Bloom filter with one hash, for the words of a title.
cdef struct WordSet:
    uint64_t bits[1 << (SET_BITS - 6)]


@cython.final
cdef class Lexicon:
    cdef uint16_t entries[1 << LEXICON_BITS]  # the rest of an entry is its index

    cdef inline int weight_of(self, uint32_t key) noexcept nogil:
        """From -127 to 127, and 0 for an unknown word."""
        cdef uint16_t entry = self.entries[key >> (32 - LEXICON_BITS)]
        return <int8_t>entry if entry >> 8 == <uint8_t>(key >> 8) else 0


cdef int kind_of(uint32_t character) noexcept nogil
cdef void start_scan(Scan* scan, Span text) noexcept nogil
cdef bint next_word(Scan* scan, Word* word) noexcept nogil


cdef inline uint32_t mix(uint32_t key, uint32_t value) noexcept nogil:
    """Adds a value to a hash."""
    key = (key ^ value) * 0x9E3779B1U
    return key ^ key >> 15


cdef inline void add_key(WordSet* words, uint32_t key) noexcept nogil:
    key >>= 32 - SET_BITS
    words.bits[key >> 6] |= 1ULL << (key & 63)


cdef inline bint has_key(const WordSet* words, uint32_t key) noexcept nogil:
    key >>= 32 - SET_BITS
    return words.bits[key >> 6] >> (key & 63) & 1
