"""Fills fields and rows from a stream, and holds only what is still undecided or unfinished.

A *slot* is the state of one field in one row, and is an Owner to the matcher. Each hit from the
matcher becomes a *candidate* in its slot's queue. It leaves the queue once its condition is
decided, its value is complete and all earlier candidates have left. Results are written to a log
without the GIL, and turned into Python objects after each chunk.

A row is itself a candidate, whose value is the slots of its fields. The page is the outermost row.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from streamhtml._content.reader cimport Element
from streamhtml._content.readings cimport Readings
from streamhtml._content.rendering cimport INNER_TEXT, MARKDOWN, Format
from streamhtml._dom.arena cimport XML_TREE
from streamhtml._dom.lxml_writer cimport LxmlWriter
from streamhtml._dom.writer cimport Writer
from streamhtml._dom.xml_writer cimport XmlWriter
from streamhtml._xpath.matching cimport normalize_space
from streamhtml._stream.feed cimport Feed, XmlFeed
from streamhtml._stream.gates cimport FALSE, PENDING, TRUE, Truth
from streamhtml._stream.lxml_feed cimport LxmlFeed
from streamhtml._stream.matcher cimport Hit, Matcher, Owner
from streamhtml._stream.pool cimport FIRST_HANDLE, Handle, Pool, pop_handle, push_handle
from streamhtml._stream.program cimport Program
from streamhtml._base.buffer cimport Buffer, out_of_memory
from streamhtml._tokenizer.machine cimport (
    WORTH_RELEASING_THE_GIL,
    Machine,
    Sink,
    Skipped,
    Token,
    decoding_of,
)
from streamhtml._base.meter cimport (
    RESULT_OVERHEAD,
    RESULTS_WITHOUT_OVERHEAD,
    Meter,
    one_pass_meter,
    size_of_text,
)
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport Span, length_of, span_at, span_of, word
from streamhtml._tokenizer.tags cimport COMMENT, FIRST_ELEMENT, INSTRUCTION, TEXT
from streamhtml._tokenizer.text cimport (
    AS_XML,
    ATTRIBUTE_VALUE,
    DECODED,
    FROM_STR,
    append_decoded,
    decode,
    to_str,
    view_decoded,
)
from streamhtml._tree.nesting cimport FORGET_NAMES, Listener, OpenElements
from streamhtml._tree.xml_nesting cimport XmlNesting

from streamhtml._css import function_names
from streamhtml.errors import ResultTooLarge

include "extractor_parts/schema.pxi"
include "extractor_parts/listener.pxi"
include "extractor_parts/queues.pxi"
include "extractor_parts/waiting.pxi"
include "extractor_parts/captures.pxi"
include "extractor_parts/log.pxi"
include "extractor_parts/collector.pxi"
include "extractor_parts/backlog.pxi"
include "extractor_parts/stopping.pxi"
include "extractor_parts/runs.pxi"


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Extraction:
    """One pass over the UTF-8 of one page. Only one thread at a time may call it.

    With `find_stop` it collects no values. Once the query is done, it reads on to the end of a tag
    or comment and stops there, so that the place does not depend on how the input was split.
    `may_be_cut` is as in build_tree().
    """

    cdef Extractor extractor
    cdef Feed input
    cdef Meter meter
    cdef StopAtMarkup stop

    def __cinit__(
        self,
        Schema schema not None,
        limits,
        bint from_str,
        str url,
        bint may_be_cut=False,
        bint find_stop=False,
    ):
        cdef bint is_xml = schema.program.tree_kind == XML_TREE
        cdef int decoding = (FROM_STR if from_str else 0) | (AS_XML if is_xml else 0)
        cdef Sink sink
        self.meter = one_pass_meter(limits)
        self.extractor = Extractor(schema, self.meter, decoding, url)
        if is_xml:
            sink = XmlNesting(self.extractor, self.extractor.stack, may_be_cut)
        else:
            sink = FastLxmlNesting(self.extractor, self.extractor.stack)
        if find_stop:
            sink = self.stop = StopAtMarkup(sink, self.extractor)
        else:
            self.extractor.collector = Collector(schema, self.meter)
        machine = Machine(sink, self.meter)
        self.input = XmlFeed(machine) if is_xml else LxmlFeed(machine)
        self.extractor.begin(not find_stop)
        empty_log(self.extractor)

    @property
    def done(self):
        """Whether no later byte can change the values."""
        return self.extractor.is_done

    @property
    def stopped_at(self):
        """With `find_stop`: the offset in the input at which it has stopped, or None."""
        if self.stop is None or not self.stop.is_found:
            return None
        return self.stop.offset + self.input.removed

    @property
    def values(self):
        """What each top-level field has found so far: a count, or a list of strings or rows.

        A row is a list of the same form. The caller may remove items from the top-level fields'
        lists.
        """
        cdef Collector collector = <Collector?>self.extractor.collector
        collector.catch_up()
        return collector.page.fields

    @property
    def max_result(self):
        return self.meter.max_result

    def iterate(self):
        """Says that the caller removes the items of the only field after each chunk."""
        # A computed field has a count instead of items, or no output at all if it is a constant.
        if self.values and isinstance(self.values[0], list):
            self.extractor.collector.is_iterated = True

    def feed(self, bytes data not None):
        self.read_and_collect(span_of(data), False)

    def close(self, bytes data not None=b"", Py_ssize_t start=0):
        """Reads `data[start:]`, which is the last of the input."""
        cdef Span chunk = span_of(data)
        chunk.start += min(max(start, 0), len(data))
        self.read_and_collect(chunk, True)

    cdef int read_and_collect(self, Span chunk, bint is_last) except -1:
        if self.meter.halted:
            return 0
        try:
            if length_of(chunk) < WORTH_RELEASING_THE_GIL:
                self.read(chunk, is_last)
            else:
                with nogil:
                    self.read(chunk, is_last)
        finally:
            empty_log(self.extractor)
        return 0

    cdef int read(self, Span chunk, bint is_last) except -1 nogil:
        self.meter.enter()
        if length_of(chunk):
            self.input.feed(chunk)
        if is_last and not self.meter.halted:
            self.input.finish()
        return self.meter.leave()
