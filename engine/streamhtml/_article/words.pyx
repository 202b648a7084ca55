"""Splits text into words in any script, and looks up what the model has learnt of each."""

cimport cython
from cpython.unicode cimport Py_UNICODE_ISALPHA, Py_UNICODE_ISDECIMAL, Py_UNICODE_ISUPPER
from libc.string cimport memset

from streamhtml._base.spans cimport Bytes, span_of
from streamhtml._content.characters cimport character_at, width_at

cdef enum:
    TABULATED = 0x3100  # the kinds of the characters below this are in a table
    FULL_WIDTH_OFFSET = 0xFEE0  # from an ASCII character to its form in Chinese and Japanese
    TEXT_SEED = 1

cdef uint8_t kinds[<int>TABULATED]


cdef void tabulate():
    cdef Py_UCS4 character
    cdef int code
    for code in range(<int>TABULATED):
        character = code
        if Py_UNICODE_ISDECIMAL(character):
            kinds[code] = DIGIT
        elif Py_UNICODE_ISUPPER(character):
            kinds[code] = UPPER_CASE
        elif code >= 0x3040:  # kana
            kinds[code] = IDEOGRAPH
        # The ranges hold the accents and vowel signs of Latin, Hebrew, Arabic and Indic scripts.
        elif Py_UNICODE_ISALPHA(character) or 0x300 <= code < 0x370 or 0x590 <= code < 0x2000:
            kinds[code] = LOWER_CASE
        else:
            kinds[code] = SYMBOL
    for kind, characters in {
        LOWER_CASE: "\xad",
        SPACE: " \t\n\r\f\xa0\u2002\u2003\u2009\u200a\u200b\u200e\u200f\u202f\u3000",
        FULL_STOP: ".!?。।؟۔։",
        COMMA: ",;、،",
        COLON: ":",
        QUOTE: "\"'‘’‚“”„«»「」『』",
        BRACKET: "()[]【】",
        SEPARATOR: "|/·•›>→—–",
        ELLIPSIS: "…",
        COPYRIGHT: "©@",
        CURRENCY: "$€£¥₹₽%",
    }.items():
        for character in characters:
            kinds[<uint32_t>character] = kind


tabulate()


cdef int kind_of(uint32_t character) noexcept nogil:
    if character < TABULATED:
        return kinds[character]
    if character < 0xA000:
        return IDEOGRAPH
    if 0xFF01 <= character <= 0xFF5E:
        return kinds[character - FULL_WIDTH_OFFSET]
    if character == 0xFEFF:
        return SPACE
    return LOWER_CASE if character < 0xD800 else SYMBOL


cdef void start_scan(Scan* scan, Span text) noexcept nogil:
    """`text` is decoded."""
    scan.rest = text
    memset(scan.counts, 0, sizeof(scan.counts))


cdef bint next_word(Scan* scan, Word* word) noexcept nogil:
    cdef Bytes p = scan.rest.start
    cdef uint32_t character, key = TEXT_SEED, digits = 0
    cdef int kind, first_kind = SPACE
    while p < scan.rest.end:
        if p[0] < 0x80:
            character, kind = p[0] | 0x20, kinds[p[0]]
            p += 1
        else:
            character = character_at(p)
            kind = kind_of(character)
            if kind == IDEOGRAPH and first_kind != SPACE:
                break
            p += width_at(p)
        scan.counts[kind] += 1
        if kind < SPACE:
            if first_kind == SPACE:
                first_kind = kind
            if kind == DIGIT:
                digits, character = 10 * digits + character, c'0'
            key = 33 * key + character
            if kind == IDEOGRAPH:
                break
        elif first_kind != SPACE:
            break
    scan.rest.start = p
    word[0] = Word(mix(key, 0), mix(key, digits), first_kind)
    return first_kind != SPACE


@cython.final
cdef class Lexicon:
    """For each common word, how much more often it is found in main content than outside it.

    An entry has the high 24 bits of a word's key, and its weight in the low 8. If two entries
    need the same slot, the later one gets it.
    """

    def __cinit__(self, entries):
        cdef uint32_t entry
        for entry in entries:
            self.entries[entry >> (32 - LEXICON_BITS)] = <uint16_t>entry


def keys_of_text(str text not None):
    """The keys of a text's words, for training."""
    cdef bytes data = text.encode("utf-8", "surrogatepass")
    cdef Scan scan
    cdef Word word
    cdef list keys = []
    start_scan(&scan, span_of(data))
    while next_word(&scan, &word):
        keys.append(word.key)
    return keys
