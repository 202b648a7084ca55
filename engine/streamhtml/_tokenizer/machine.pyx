"""The WHATWG tokenizer: chunks of UTF-8 in, spans of them out to a sink.

https://html.spec.whatwg.org/multipage/parsing.html#tokenization

The states here decide where each token ends. What a token says is worked out on demand, by
text.pyx, attributes.pxd and doctype.py. States of the standard that only spell out a fixed word,
such as "</script" or "[CDATA[", are a look-ahead that waits until enough bytes have come.

For a sink that `reads_xml`, the states of states/xml/ take the place of HTML's.
"""

cimport cython
from libc.stdint cimport uint8_t, uintptr_t
from libc.string cimport strlen

from streamhtml._tokenizer.attributes cimport find_name_end, find_unquoted_value_end
from streamhtml._tokenizer.names cimport known_name
from streamhtml._tokenizer.runs cimport NAME_STEP, ends_with_closing_quote
from streamhtml._base.sanitizer cimport SANITIZED
from streamhtml._base.spans cimport (
    equal,
    equal_ignoring_case,
    find_any,
    find_byte,
    find_end_tag,
    find_nul,
    find_text,
    is_alpha,
    is_alphanumeric,
    is_continuation,
    is_hex_digit,
    is_space,
    length_of,
    skip_spaces,
    span,
    span_at,
    starts_with,
    word,
)

# The states that follow those of TextMode.
cdef enum:
    SCRIPT_DATA_ESCAPED = 6
    SCRIPT_DATA_DOUBLE_ESCAPED
    TAG_OPEN
    TAG_NAME
    BEFORE_ATTRIBUTE_NAME
    ATTRIBUTE_NAME
    BEFORE_ATTRIBUTE_VALUE
    ATTRIBUTE_VALUE_DOUBLE_QUOTED
    ATTRIBUTE_VALUE_SINGLE_QUOTED
    ATTRIBUTE_VALUE_UNQUOTED
    COMMENT
    BOGUS_COMMENT
    DOCTYPE
    XML_TAG_NAME
    XML_ATTRIBUTES
    XML_ATTRIBUTE_VALUE
    XML_COMMENT
    XML_INSTRUCTION
    XML_DECLARATION
    XML_DOCTYPE

# What a state returns.
cdef enum:
    STARVED = 0  # it needs more input
    MOVED = 1

# How far a chunk is read.
cdef enum Extent:
    TO_END, TO_END_OF_INPUT, TO_NUL

cdef enum Lookahead:
    NO, YES, TOO_SOON

cdef enum:
    # How many bytes of a new chunk are first copied onto an unfinished token. Once that token ends,
    # the rest of the chunk is read in place.
    FIRST_JOIN = 256
    # Text holds back an unfinished character reference or end tag. Up to this many held bytes are
    # not checked against max_token.
    TEXT_HOLD_BACK = 64

# How far look_ahead() goes: past a stretch, and most often past the text that follows it. It is
# short in a sanitized build, so that the fuzzers' small pages outrun it too.
cdef Py_ssize_t READ_AHEAD = 100 if SANITIZED else LONGEST_STRETCH + 256

include "states/runs.pxi"
include "states/text.pxi"
include "states/raw_text.pxi"
include "states/script_data.pxi"
include "states/tag_open.pxi"
include "states/tags.pxi"
include "states/comments.pxi"
include "states/instructions.pxi"
include "states/xml/text.pxi"
include "states/xml/tags.pxi"
include "states/xml/declarations.pxi"


cdef class Sink:
    """Receives tokens. By default it ignores them."""

    cdef int start_tag(self, const Token* token) except -1 nogil:
        """Returns the TextMode of what follows."""
        return DATA

    cdef int end_tag(self, const Token* token) except -1 nogil:
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        """Text comes in fragments, which never split a character, a reference or a CRLF."""
        return 0

    cdef int comment(self, const Token* token) except -1 nogil:
        return 0

    cdef int instruction(self, const Token* token) except -1 nogil:
        return 0

    cdef int doctype(self, const Token* token) except -1 nogil:
        return 0

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        return 0

    cdef int cdata_allowed(self) except -1 nogil:
        return False

    cdef int is_open(self, Span name) except -1 nogil:
        """Whether an element of this name is open. Broken XML is taken to end at its end tag."""
        return False

    cdef int end_of_input(self) except -1 nogil:
        return 0

    cdef int read_run(self, Run* run, Meter meter) except -1 nogil:
        """Calls the methods above for a run's tokens, and returns the TextMode of what follows.

        A sink overrides this only for speed, with its own copy of run_loop.pxi.
        """
        return give_run(self, run, meter)


@cython.final
@cython.freelist(4)
cdef class Machine:
    """Reads each byte once, however the input is split, and holds only an unfinished token.

    It stops for good when the meter is halted. The caller must enter and leave the meter, and must
    not feed the machine after an error or from inside the sink.
    """

    def __cinit__(self, Sink sink not None, Meter meter not None):
        self.sink = sink
        self.reads_xml = sink.reads_xml
        self.meter = meter
        self.held = Buffer()
        self.last_start_tag = Buffer()

    cdef int begin_in(self, TextMode mode, Span last_start_tag) except -1 nogil:
        self.state = mode
        return remember_start_tag(self, last_start_tag)

    cdef int feed(self, Span chunk) except -1 nogil:
        read_chunk(self, chunk, TO_END)
        return 0

    cdef Bytes feed_until_nul(self, Span chunk) except NULL nogil:
        """Feeds the bytes before the first NUL, and returns where they end."""
        return read_chunk(self, chunk, TO_NUL)

    cdef int finish(self, Span last_chunk) except -1 nogil:
        read_chunk(self, last_chunk, TO_END_OF_INPUT)
        if self.meter.halted:
            return 0
        if CDATA_SECTION <= self.state <= SCRIPT_DATA_DOUBLE_ESCAPED:
            self.token.mode = CDATA_SECTION if self.state == CDATA_SECTION else SCRIPT_DATA
            self.sink.skipped(take(self, self.start), UNFINISHED_SECTION)
        return self.sink.end_of_input()


cdef Bytes read_chunk(Machine m, Span chunk, Extent extent) except NULL nogil:
    """Returns the end of what was read, unless the meter is halted."""
    cdef Py_ssize_t joined = 0
    cdef Py_ssize_t left
    cdef Span piece
    cdef bint is_last
    while m.held.size and not m.meter.halted:
        piece = piece_to_join(chunk, joined)
        if extent == TO_NUL and find_nul(piece) != piece.end:
            chunk.end = piece.end = find_nul(piece)
        m.held.append(piece)
        joined += length_of(piece)
        is_last = extent == TO_END_OF_INPUT and piece.end == chunk.end
        left = read_window(m, m.held.since(0), TO_END_OF_INPUT if is_last else TO_END)
        if piece.end == chunk.end or left > joined:
            m.held.discard(m.held.size - left)
            if piece.end == chunk.end:
                return chunk.end
        else:
            m.held.size = 0
            chunk.start += joined - left
    if m.meter.halted:
        return chunk.end
    left = read_window(m, chunk, extent)
    m.held.append(span(m.end - left, m.end))
    return m.end


cdef inline Span piece_to_join(Span chunk, Py_ssize_t joined) noexcept nogil:
    """The next bytes of a chunk to copy onto an unfinished token, after `joined` others."""
    cdef Py_ssize_t count = min(length_of(chunk) - joined, max(joined, <Py_ssize_t>FIRST_JOIN))
    if joined == 0:
        # Most unfinished tokens end at the first ">". Copying no further avoids starting another
        # token in `held`.
        count = min(count, find_byte(chunk.start, chunk.start + count, c'>') + 1 - chunk.start)
    return span_at(chunk.start + joined, count)


cdef Py_ssize_t read_window(Machine m, Span window, Extent extent) except -1 nogil:
    """Runs the states over a window, and returns how many bytes at its end are unfinished."""
    cdef int outcome = STARVED
    cdef Run run
    m.start = window.start
    m.cursor = window.start + m.scanned
    m.limit = window.end
    m.end = m.cursor if extent == TO_NUL else window.end
    m.at_end_of_input = extent == TO_END_OF_INPUT
    begin_runs(m, &run)
    while True:
        if outcome == STARVED:
            m.unseen = m.cursor
            look_ahead(m, m.end, READ_AHEAD)
        outcome = run_state(m, &run)
        if not count_token(m):
            return 0
        if outcome == STARVED and m.end == m.limit:
            break
    if m.state >= TAG_OPEN or m.end - m.start > TEXT_HOLD_BACK:
        m.meter.check_token(m.end - m.start)
    m.scanned = m.cursor - m.start
    return m.end - m.start


cdef inline void look_ahead(Machine m, Bytes p, Py_ssize_t count) noexcept nogil:
    """Moves the window's end to `count` bytes past `p`, or to a NUL, where it then stays.

    Searching a whole chunk for NULs first would fetch all of it from memory twice. This way the
    states still see no NUL, and they resume at the window's end as they do after a chunk.
    """
    count = min(count, m.limit - p)
    if m.end < p + count:
        m.end = find_nul(span(m.end, p + count))
        if m.end < p + count:
            m.limit = m.end


cdef inline int count_token(Machine m) except -1 nogil:
    """Returns whether to go on."""
    m.meter.parsed = m.offset
    if m.meter.halted:
        return False
    m.meter.spend(1)
    return True


cdef inline int run_state(Machine m, Run* run) except -1 nogil:
    if m.reads_xml:
        return run_xml_state(m)
    if m.state == DATA:
        return data_state(m, run)
    if m.state == TAG_NAME:
        return tag_name_state(m)
    if m.state == RCDATA or m.state == RAWTEXT or m.state == SCRIPT_DATA:
        return raw_text_state(m)
    if m.state == SCRIPT_DATA_ESCAPED or m.state == SCRIPT_DATA_DOUBLE_ESCAPED:
        return script_data_escaped_state(m)
    if m.state == PLAINTEXT:
        return flush_text(m, PLAINTEXT, m.end)
    if m.state == CDATA_SECTION:
        return cdata_section_state(m)
    if m.state == TAG_OPEN:
        return tag_open_state(m)
    if m.state == COMMENT:
        return comment_state(m)
    if m.state == BOGUS_COMMENT:
        return bogus_comment_state(m)
    if m.state == DOCTYPE:
        return doctype_state(m)
    return resume_attributes(m)


cdef int run_xml_state(Machine m) except -1 nogil:
    if m.state == DATA:
        return xml_data_state(m)
    if m.state == XML_ATTRIBUTES:
        return xml_attributes_state(m)
    if m.state == XML_ATTRIBUTE_VALUE:
        return xml_attribute_value_state(m)
    if m.state == CDATA_SECTION:
        return cdata_section_state(m)
    if m.state == XML_TAG_NAME:
        return xml_tag_name_state(m)
    if m.state == XML_COMMENT:
        return xml_comment_state(m)
    if m.state == XML_INSTRUCTION:
        return xml_instruction_state(m)
    if m.state == XML_DECLARATION:
        return xml_declaration_state(m)
    return xml_doctype_state(m)


cdef inline Token* take(Machine m, Bytes end) noexcept nogil:
    """Makes the bytes up to `end` the current token, and moves past them."""
    m.token.source = span(m.start, end)
    m.token.offset = m.offset
    m.offset += end - m.start
    m.start = m.cursor = end
    return &m.token


cdef inline Token* take_markup(Machine m, Bytes end) except NULL nogil:
    m.meter.check_token(end - m.start)
    m.state = DATA
    return take(m, end)


cdef inline int switch_to(Machine m, int state, Bytes cursor) noexcept nogil:
    m.state = state
    m.cursor = cursor
    return MOVED


cdef inline Lookahead look_for(Machine m, Bytes p, Span wanted, bint any_case) noexcept nogil:
    cdef Py_ssize_t count = min(m.end - p, length_of(wanted))
    if any_case:
        if not equal_ignoring_case(span_at(p, count), span_at(wanted.start, count)):
            return NO
    elif not starts_with(wanted, span_at(p, count)):
        return NO
    if count == length_of(wanted):
        return YES
    return NO if m.at_end_of_input else TOO_SOON
