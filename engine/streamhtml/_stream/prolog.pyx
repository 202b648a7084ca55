"""Tells XML from HTML by what comes before the root element, and by the root's name."""

cimport cython
from libc.math cimport INFINITY

from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal,
    equal_ignoring_case,
    find_text,
    length_of,
    skip_spaces,
    span,
    span_at,
    span_of,
    starts_with,
    word,
)
from streamhtml._stream.feed cimport XmlFeed
from streamhtml._tokenizer.attributes cimport find_name_end
from streamhtml._tokenizer.machine cimport (
    DATA,
    DECLARATION,
    UNFINISHED_MARKUP,
    Machine,
    Sink,
    Skipped,
    Token,
)


@cython.final
cdef class Prolog(Sink):
    """Halts the meter once it knows. Until then, `is_xml` is the answer if nothing more comes."""

    cdef Meter meter
    cdef bint is_xml

    def __cinit__(self, Meter meter not None):
        self.reads_xml = True
        self.meter = meter
        meter.budget = INFINITY  # The caller reads little, and may wait long between chunks.

    cdef int start_tag(self, const Token* token) except -1 nogil:
        self.meet_root(token.name)
        return DATA

    cdef void meet_root(self, Span name) noexcept nogil:
        self.is_xml = is_root_of_feed(name) or (self.is_xml and not is_html(name))
        self.meter.halted = True

    cdef int doctype(self, const Token* token) except -1 nogil:
        cdef Bytes name = skip_spaces(token.data.start, token.data.end)
        if is_html(span(name, find_name_end(name, token.data.end, c'['))):
            self.is_xml = False
            self.meter.halted = True
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        if not (self.is_xml or is_blank(token.source)):
            self.meter.halted = True
        return 0

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        cdef Bytes name = token.source.start + 1
        # PHP programs put <?xml encoding="utf-8"?> before HTML, but a declaration has a version.
        if what == DECLARATION and find_text(token.source, word("version")) != NULL:
            self.is_xml = True
        elif what == UNFINISHED_MARKUP:
            self.meet_root(span(name, find_name_end(name, token.source.end, c'>')))
        return 0


cdef inline bint is_html(Span name) noexcept nogil:
    return equal_ignoring_case(name, word("html"))


cdef bint is_root_of_feed(Span name) noexcept nogil:
    return (
        equal(name, word("rss"))
        or equal(name, word("rdf:RDF"))  # RSS 1.0
        or equal(name, word("feed"))
        or equal(name, word("urlset"))
        or equal(name, word("sitemapindex"))
    )


cdef bint is_blank(Span text) noexcept nogil:
    """Byte order marks count as blank. A site that joins several files may send several."""
    text.start = skip_spaces(text.start, text.end)
    while starts_with(text, word(b"\xef\xbb\xbf")):
        text.start = skip_spaces(text.start + 3, text.end)
    return length_of(text) == 0


@cython.final
cdef class PrologReader:
    """Reads the start of a document's UTF-8, in chunks."""

    cdef Prolog prolog
    cdef XmlFeed input

    def __cinit__(self):
        self.prolog = Prolog(Meter(None))
        self.input = XmlFeed(Machine(self.prolog, self.prolog.meter))

    def feed(self, bytes data not None):
        """Returns whether more input can no longer change the answer."""
        self.input.feed(span_of(data))
        return self.prolog.meter.halted

    def close(self):
        """Returns whether the document is XML."""
        if not self.prolog.meter.halted:
            self.input.finish()
            self.prolog.meter.halted = True
        return self.prolog.is_xml


def starts_as_html(page):
    """A quick answer for most pages. If it is False, the page may still be HTML."""
    if type(page) is not bytes:
        return False
    cdef Span rest = span_of(page)
    rest.start = skip_spaces(rest.start, rest.end)
    return opens_with(rest, word("<!doctype html")) or opens_with(rest, word("<html"))


cdef inline bint opens_with(Span text, Span opening) noexcept nogil:
    cdef Py_ssize_t length = length_of(opening)
    return (
        length_of(text) > length
        and equal_ignoring_case(span_at(text.start, length), opening)
        and text.start[length] in b" >"
    )
