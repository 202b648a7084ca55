cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport Bytes, Span
from streamhtml._tokenizer.text cimport KEEP_NULS, REFERENCES

# The states that yield text. A sink chooses one of the first five after each start tag.
# tokens.py has the same for Python, in the same order.
cdef enum TextMode:
    DATA, RCDATA, RAWTEXT, SCRIPT_DATA, PLAINTEXT, CDATA_SECTION

# Input that the standard consumes without a token.
cdef enum Skipped:
    EMPTY_END_TAG  # "</>"
    CDATA_MARKER  # "<![CDATA[" or "]]>"
    UNFINISHED_START_TAG, UNFINISHED_END_TAG, UNFINISHED_INSTRUCTION
    UNFINISHED_SECTION  # empty: the input ended in CDATA, or in a script after "<!--"
    DECLARATION, UNFINISHED_MARKUP  # in XML: "<?xml ...?>", and whatever the input ends within

# Spans are undecoded, and valid only during the sink's call. Each byte of the input is in the
# source of exactly one token.
cdef struct Token:
    Span source
    int64_t offset  # of the source, from the start of the input
    Span name  # a tag's name, or a processing instruction's target
    Span data  # a tag's attributes, or what a comment, an instruction or a doctype holds
    NameId known_name  # of a tag of HTML, or NO_NAME
    bint self_closing
    TextMode mode  # of text
    # The token reaches the end of the input so far; if it is text, more of it may follow.
    bint cut_short

cdef enum:
    # Less input nearly always takes microseconds, while getting the GIL back may take milliseconds.
    WORTH_RELEASING_THE_GIL = 8192

cdef extern from "marks.h":
    enum:
        LONGEST_STRETCH "SH_LONGEST_STRETCH"
        SPARE_MARKS "SH_BLOCK"  # which listing the marks may overwrite

# A *run* is a series of ordinary tags and the text between them, in the data state. It is read from
# a list of *marks*: the places of "<", ">", "'" and NUL in a stretch of the window. Nearly every
# tag is a "<" whose next mark is its ">". A run ends before any text that has a NUL.
#
# A stretch is no longer than max_token, and ends at least NAME_STEP bytes before the window does.
cdef struct Run:
    Token token  # the last one given to the sink. The run goes on from the end of its source
    Bytes base  # the start of the stretch, from which marks are counted
    const uint16_t* mark  # the next one to read
    const uint16_t* marks_end
    Bytes end  # of the window
    uint64_t origin  # subtracting it turns an address in the window into an offset in the input
    int64_t max_token
    uint16_t marks[LONGEST_STRETCH + SPARE_MARKS]


cdef class Sink:
    cdef bint wants_instructions  # otherwise "<?" always starts a comment
    cdef bint reads_xml

    cdef int start_tag(self, const Token* token) except -1 nogil
    cdef int end_tag(self, const Token* token) except -1 nogil
    cdef int text(self, const Token* token) except -1 nogil
    cdef int comment(self, const Token* token) except -1 nogil
    cdef int instruction(self, const Token* token) except -1 nogil
    cdef int doctype(self, const Token* token) except -1 nogil
    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil
    cdef int cdata_allowed(self) except -1 nogil
    cdef int is_open(self, Span name) except -1 nogil
    cdef int end_of_input(self) except -1 nogil
    cdef int read_run(self, Run* run, Meter meter) except -1 nogil


@cython.final
cdef class Machine:
    cdef Sink sink
    cdef Meter meter
    cdef int state
    cdef Token token
    cdef Buffer held  # the bytes of a token that the last chunk left unfinished
    cdef Buffer last_start_tag
    # The window being read: [start, cursor) is scanned but not yet emitted.
    cdef Bytes start, cursor, end
    # Where `end` may move to. It is further only in feed_until_nul(): see look_ahead().
    cdef Bytes limit
    cdef Bytes unseen  # where this window's new bytes begin
    cdef int64_t offset  # of start
    cdef bint at_end_of_input
    # Offsets from `start`, which let a state resume in the next chunk.
    cdef Py_ssize_t scanned, name_end
    cdef bint in_end_tag, in_reference
    # The rest is for XML.
    cdef bint reads_xml
    cdef const char* closer  # what ends the current value, or part of a doctype. NULL outside one
    cdef bint in_subset
    cdef bint lacks_instruction_end  # the rest of the input has no "?>"

    cdef int begin_in(self, TextMode mode, Span last_start_tag) except -1 nogil
    cdef int feed(self, Span chunk) except -1 nogil
    cdef Bytes feed_until_nul(self, Span chunk) except NULL nogil
    cdef int finish(self, Span last_chunk) except -1 nogil


cdef bint describe_other_tag(Run* run, Bytes opening, Bytes next_mark) noexcept nogil


cdef inline int decoding_of(TextMode mode) noexcept nogil:
    """How text that was read in `mode` is decoded."""
    if mode == DATA:
        return REFERENCES | KEEP_NULS
    if mode == RCDATA:
        return REFERENCES
    return KEEP_NULS if mode == CDATA_SECTION else 0


cdef inline int64_t data_offset(const Token* token) noexcept nogil:
    return token.offset + (token.data.start - token.source.start)
