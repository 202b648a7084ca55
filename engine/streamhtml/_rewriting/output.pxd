cimport cython
from libc.stdint cimport int64_t

from streamhtml._rewriting.output_buffer cimport OutputBuffer
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport TextMode
from streamhtml._base.spans cimport Span, length_of, span_at, span_of
from streamhtml._tokenizer.tags cimport TAG_LISTING, TAG_PRE, TAG_TEXTAREA
from streamhtml._tree.nesting cimport OpenElements

cdef extern from "Python.h":
    bint is_ascii "PyUnicode_IS_ASCII"(str text)
    void* PyUnicode_DATA(str text)
    Py_ssize_t PyUnicode_GET_LENGTH(str text)


@cython.final
cdef class Output:
    cdef OpenElements stack
    # Maps an input offset to the encoding for content inserted there, or to None if that is not
    # known yet.
    cdef object encoding_at
    cdef bint as_lxml  # the output is for lxml, which skips no newline and deletes every NUL
    cdef int64_t offset  # how many bytes of input have been passed on or left out
    cdef OutputBuffer written
    cdef Span chunk  # the input being read
    # Input to pass on unchanged. It comes after `written`, and has not been copied there yet.
    cdef Span run
    cdef bytes drained_tail
    cdef int64_t drained
    cdef Buffer owed  # the end tags of the elements that have just closed without one in the source
    # `owed` must be written, because an edit has removed or displaced the tag that implied them.
    cdef bint must_pay
    # The size of the output just after <pre> or <textarea>, where a parser skips a newline.
    cdef int64_t newline_skipped_at
    # The size of the output at the last edit. What follows there must not combine into markup with
    # what precedes, unless both were inserted as HTML.
    cdef int64_t seam, end_of_html
    cdef bint in_script_comment
    # The input ended in a script after "<!--", where "</script>" alone may not end it.
    cdef bint script_is_cut_short
    cdef bint ends_in_end_tag_open  # the page's last text ends in "</", which nothing may follow
    # SVG or MathML was misnested, so a browser may read as markup what we read as raw text.
    cdef bint in_doubt

    cdef int begin(self, Span chunk) except -1
    cdef int forward_apart(self, Span source) except -1 nogil
    cdef int write(self, Span markup) except -1 nogil
    cdef int owe_end_tag(self) except -1 nogil
    cdef int write_page_text(self, bytes text, TextMode mode) except -1
    cdef int write_exposed_text(self, bytes text, TextMode mode) except -1
    cdef int insert(self, list contents, TextMode mode) except -1
    cdef bytes encode(self, str text, bint raw)
    cdef bytes drain(self)

    cdef inline int64_t size(self) noexcept nogil:
        return self.drained + self.written.size + length_of(self.run)

    cdef inline void take(self, Span source, bint is_tag) noexcept nogil:
        """Accounts for input that is left out of the output."""
        self.offset += length_of(source)
        self.must_pay |= is_tag and self.owed.size > 0
        self.seam = self.size()

    cdef inline void enter_element(self) noexcept nogil:
        """The current element's start tag has been written."""
        self.in_script_comment = False
        if self.stack.top in (TAG_PRE, TAG_LISTING, TAG_TEXTAREA) and not self.as_lxml:
            self.newline_skipped_at = self.size()

    cdef inline int append(self, Span markup) except -1 nogil:
        """Appends more markup after a write(), which has already flushed `run` and `owed`."""
        return self.written.append(markup)

    cdef inline int append_text(self, str text, bint raw) except -1:
        if is_ascii(text):
            return self.append(ascii_span(text))
        encoded = self.encode(text, raw)
        return self.append(span_of(encoded))

    cdef inline int forward(self, const Span* source) except -1 nogil:
        """Passes a token on unchanged. Adjacent tokens of a chunk are copied later, all at once."""
        self.offset += source.end - source.start
        if source.start != self.run.end or source.end > self.chunk.end or self.owed.size:
            return self.forward_apart(source[0])
        self.run.end = source.end
        return 0


cdef inline Span ascii_span(str text) noexcept:
    """The caller keeps `text`, which is all ASCII, alive."""
    return span_at(PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text))
