"""Finds where a page's head ends, whichever tree is then built from it.

That is after </head> or before <body>, whichever comes first. A stray <div> ends the head for a
parser while the metadata goes on, so such an implied end counts only if neither tag starts
within PATIENCE bytes of it.

Some pages have more metadata even after those tags. For them there is a later cut, before the
first visible text that follows the head.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport (
    DATA,
    PLAINTEXT,
    RAWTEXT,
    RCDATA,
    SCRIPT_DATA,
    Machine,
    Sink,
    Token,
    decoding_of,
)
from streamhtml._base.meter cimport Meter, one_pass_meter
from streamhtml._tokenizer.names cimport mark_names
from streamhtml._base.spans cimport Bytes, length_of, span_of
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, TAG_BODY, TAG_BR, TAG_HEAD, TAG_HTML
from streamhtml._tokenizer.text cimport skip_written_spaces

cdef enum:
    PATIENCE = 64 * 1024
    NOT_FOUND = -1

cdef enum:
    TEXT_MODE = 0x07
    BELONGS_IN_HEAD = 0x08
    HOLDS_ANYTHING = 0x10  # its content does not end the head, in a browser that runs scripts

cdef uint32_t traits[<int>KNOWN_NAMES]
mark_names(traits, "html head base basefont bgsound link meta title", BELONGS_IN_HEAD)
mark_names(traits, "noframes noscript script style template", BELONGS_IN_HEAD)
mark_names(traits, "noscript template", HOLDS_ANYTHING)
mark_names(traits, "title textarea", RCDATA)
mark_names(traits, "style iframe noembed noframes xmp", RAWTEXT)
mark_names(traits, "script", SCRIPT_DATA)
mark_names(traits, "plaintext", PLAINTEXT)


@cython.final
cdef class HeadSink(Sink):
    cdef Meter meter
    cdef Buffer scratch
    cdef bint until_text
    cdef int64_t cut, end, implied_end
    cdef int64_t first_text  # the first visible text after `end`, or else after `implied_end`
    cdef int64_t open_holders

    def __cinit__(self, Meter meter not None, bint until_text):
        self.meter = meter
        self.until_text = until_text
        self.scratch = Buffer()
        self.cut = self.end = self.implied_end = self.first_text = NOT_FOUND

    cdef int start_tag(self, const Token* token) except -1 nogil:
        cdef uint32_t kind = traits[token.known_name]
        if token.known_name == TAG_BODY and self.may_end_at(token.offset):
            self.end_at_tag(token.offset)
        elif not kind & BELONGS_IN_HEAD:
            self.imply_end(token.offset)
        self.move_past(token)
        # As in lxml, a self-closing tag starts no raw text. A browser would read what follows as
        # text, so it finds no metadata there that we would miss.
        if token.self_closing:
            return DATA
        self.open_holders += kind & HOLDS_ANYTHING != 0
        return kind & TEXT_MODE

    cdef int end_tag(self, const Token* token) except -1 nogil:
        if token.known_name == TAG_HEAD and self.may_end_at(token.offset):
            self.end_at_tag(token.offset + length_of(token.source))
        elif token.known_name in (TAG_BODY, TAG_HTML, TAG_BR):
            self.imply_end(token.offset)
        elif traits[token.known_name] & HOLDS_ANYTHING and self.open_holders:
            self.open_holders -= 1
        return self.move_past(token)

    cdef int text(self, const Token* token) except -1 nogil:
        cdef Bytes content
        if token.mode == DATA and self.first_text == NOT_FOUND and not self.open_holders:
            content = skip_written_spaces(token.source, decoding_of(DATA), self.scratch)
            if content < token.source.end:
                self.first_text = token.offset + (content - token.source.start)
                self.imply_end(self.first_text)
        return self.move_past(token)

    cdef int comment(self, const Token* token) except -1 nogil:
        return self.move_past(token)

    cdef int end_of_input(self) except -1 nogil:
        self.cut = self.first_text if self.until_text else self.implied_end
        return 0

    cdef inline void end_at_tag(self, int64_t offset) noexcept nogil:
        self.end, self.first_text = offset, NOT_FOUND

    cdef inline void imply_end(self, int64_t offset) noexcept nogil:
        if self.implied_end == NOT_FOUND and not self.open_holders:
            self.implied_end = offset

    cdef inline bint may_end_at(self, int64_t offset) noexcept nogil:
        if self.end != NOT_FOUND:
            return False
        return self.implied_end == NOT_FOUND or offset - self.implied_end <= PATIENCE

    cdef inline int move_past(self, const Token* token) noexcept nogil:
        if self.may_end_at(token.offset + length_of(token.source)):
            return 0
        if self.end == NOT_FOUND:
            self.end = self.implied_end
        self.cut = self.first_text if self.until_text else self.end
        if self.cut != NOT_FOUND:
            self.meter.halted = True
        return 0


@cython.final
cdef class HeadFinder:
    """Takes a page's UTF-8 in chunks. Both methods return the offset of the head's end, or None.

    With `until_text`, the offset is that of the first visible text after the head.
    """

    cdef HeadSink sink
    cdef Machine machine
    cdef bint unusable  # while it reads, after an error, and once closed

    def __cinit__(self, limits=None, *, bint until_text=False):
        self.sink = HeadSink(one_pass_meter(limits), until_text)
        self.machine = Machine(self.sink, self.sink.meter)

    def feed(self, bytes chunk not None):
        return self.read(chunk, False)

    def close(self):
        return self.read(b"", True)

    cdef read(self, bytes chunk, bint is_last):
        if self.unusable:
            raise RuntimeError("this HeadFinder is in use, has failed or is closed")
        self.unusable = True
        self.sink.meter.enter()
        if is_last:
            self.machine.finish(span_of(chunk))
        else:
            self.machine.feed(span_of(chunk))
        self.sink.meter.leave()
        self.unusable = is_last
        return None if self.sink.cut == NOT_FOUND else self.sink.cut
