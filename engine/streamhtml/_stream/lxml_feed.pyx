"""Prepares a stream for the tokenizer, as _tree/lxml_input.pyx prepares a whole page.

It strips whitespace from both ends, deletes NULs and drops a byte order mark.
"""

cimport cython

from streamhtml._base.spans cimport Bytes, Span, is_continuation, length_of, span, span_at, word
from streamhtml._tree.lxml_input cimport skip_python_spaces, trailing_python_spaces

cdef enum:
    MARK_LENGTH = 3
    PAST_MARK = -1
    # This much trailing whitespace may be held back even if max_token is smaller.
    SPACES_ALWAYS_HELD = 65536

cdef Span MARK = word(b"\xef\xbb\xbf")
cdef Span INVALID_BYTE = word(b"\xff")


@cython.final
@cython.no_gc
cdef class LxmlFeed(Feed):
    def __cinit__(self):
        self.held = Buffer()

    cdef int feed(self, Span chunk) except -1 nogil:
        if self.held.size == 0:
            self.held.append(span(pass_stripped(self, chunk), chunk.end))
        else:
            self.held.append(chunk)
            self.held.discard(pass_stripped(self, self.held.since(0)) - <Bytes>self.held.data)
        if self.held.size > SPACES_ALWAYS_HELD and not self.machine.meter.halted:
            self.machine.meter.check_token(self.held.size)
        return 0

    cdef int finish(self) except -1 nogil:
        if self.held.size > self.held_spaces:
            pass_without_nuls(self, self.held.since(0))
        if self.mark_length > 0:
            self.machine.feed(span_at(MARK.start, self.mark_length))
        return self.machine.finish(word(""))


cdef Bytes unfinished_space(Span text) noexcept nogil:
    """The start of a final, incomplete character that could be whitespace; otherwise the end."""
    if length_of(text) >= 1 and (text.end[-1] == 0xC2 or 0xE1 <= text.end[-1] <= 0xE3):
        return text.end - 1
    if length_of(text) >= 2 and 0xE1 <= text.end[-2] <= 0xE3 and is_continuation(text.end[-1]):
        return text.end - 2
    return text.end


cdef Bytes pass_stripped(LxmlFeed feed, Span text) except NULL nogil:
    """Passes on what str.strip() is sure to leave, and returns where that ends."""
    cdef Bytes whole = unfinished_space(text)
    cdef Bytes start = text.start
    if not feed.has_begun:
        start = skip_python_spaces(span(start, whole))
        feed.removed += start - text.start
        feed.has_begun = start < whole
    cdef Bytes spaces = trailing_python_spaces(span(start + feed.held_spaces, whole))
    if spaces == start + feed.held_spaces:
        spaces = start
    feed.held_spaces = whole - spaces
    pass_without_nuls(feed, span(start, spaces))
    return spaces


cdef int pass_without_nuls(LxmlFeed feed, Span text) except -1 nogil:
    cdef Bytes end
    while length_of(text) and not feed.machine.meter.halted:
        end = text.start + 1
        if text.start[0] == 0:
            feed.removed += 1
        elif feed.after_nul and is_continuation(text.start[0]):
            # parsel decodes first, so the halves of a character that a NUL splits stay invalid.
            take_as_mark(feed, INVALID_BYTE.start[0])
            feed.machine.feed(INVALID_BYTE)
        elif not take_as_mark(feed, text.start[0]):
            end = feed.machine.feed_until_nul(text)
        feed.after_nul = text.start[0] == 0
        text.start = end
    return 0


cdef inline int take_as_mark(LxmlFeed feed, unsigned char byte) except -1 nogil:
    """Returns whether the byte is held back, as part of what may be a byte order mark."""
    if feed.mark_length == PAST_MARK:
        return False
    if feed.mark_length < MARK_LENGTH and byte == MARK.start[feed.mark_length]:
        feed.mark_length += 1
        return True
    if feed.mark_length == MARK_LENGTH:
        feed.removed += MARK_LENGTH
    elif feed.mark_length:
        feed.machine.feed(span_at(MARK.start, feed.mark_length))
    feed.mark_length = PAST_MARK
    return False
