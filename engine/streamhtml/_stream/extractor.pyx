"""Fills fields and rows from a stream, and holds only what is still undecided or unfinished.

Each field of each row is a *slot*, which owns entries in the matcher. A hit makes a *candidate*,
which waits in its slot's queue for its condition, for its value, and for those before it. What
leaves a queue is written to a log without the GIL, and turned into objects after each chunk.
A row is a candidate whose value is its slots, and the page is the outermost row.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from streamhtml._dom.lxml_writer cimport LxmlWriter
from streamhtml._xpath.matching cimport normalize_space
from streamhtml._stream.gates cimport FALSE, PENDING, TRUE, Truth
from streamhtml._stream.lxml_feed cimport LxmlFeed
from streamhtml._stream.matcher cimport Hit, Matcher, Owner
from streamhtml._stream.pool cimport FIRST_HANDLE, Handle, Pool, pop_handle, push_handle
from streamhtml._stream.program cimport Program
from streamhtml._base.buffer cimport Buffer, out_of_memory
from streamhtml._base.guard cimport FeedGuard
from streamhtml._tokenizer.machine cimport Machine, Sink, Skipped, Token, decoding_of
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport Span, length_of, span_at, span_of, word
from streamhtml._tokenizer.tags cimport COMMENT, TEXT
from streamhtml._tokenizer.text cimport (
    ATTRIBUTE_VALUE,
    DECODED,
    FROM_STR,
    append_decoded,
    decode,
    to_str,
    view_decoded,
)
from streamhtml._tree.lxml_nesting cimport LxmlNesting
from streamhtml._tree.nesting cimport Listener, OpenElements

cdef enum:
    # Less is read in a few microseconds, while getting the GIL back may take milliseconds.
    WORTH_RELEASING_THE_GIL = 8192

include "extractor_parts/schema.pxi"
include "extractor_parts/listener.pxi"
include "extractor_parts/queues.pxi"
include "extractor_parts/captures.pxi"
include "extractor_parts/log.pxi"
include "extractor_parts/stopping.pxi"


@cython.final
cdef class Extraction:
    """One pass over the UTF-8 of one page. Its user calls it from one thread at a time.

    With `find_stop`, it reads on to the end of a tag or comment once it is done, and collects
    nothing: where it stops then depends on the bytes alone.
    """

    cdef Extractor extractor
    cdef Collector collector
    cdef LxmlFeed input
    cdef Meter meter
    cdef StopAtMarkup stop

    def __cinit__(self, Schema schema not None, limits, *, bint from_str=False, find_stop=False):
        self.meter = Meter(limits)
        self.extractor = Extractor(schema, self.meter, FROM_STR if from_str else 0)
        cdef Sink sink = LxmlNesting(self.extractor, self.extractor.stack)
        if find_stop:
            sink = self.stop = StopAtMarkup(sink, self.extractor)
        else:
            self.collector = Collector(self.extractor)
        self.input = LxmlFeed(Machine(sink, self.meter))
        self.extractor.begin(halts=not find_stop)
        self.collect()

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
        """For each field of the page, what it has so far: a count, or a list of strings or rows.

        A row is such a list again. Items may be taken off the lists of this one.
        """
        return self.collector.page

    def feed(self, bytes data not None, Py_ssize_t start=0):
        cdef Span chunk = span_of(data)
        chunk.start += min(max(start, 0), len(data))
        self.read_and_collect(chunk)

    cdef int read_and_collect(self, Span chunk) except -1:
        if self.meter.halted:
            return 0
        try:
            if length_of(chunk) < WORTH_RELEASING_THE_GIL:
                self.read(chunk)
            else:
                with nogil:
                    self.read(chunk)
        finally:
            self.collect()
        return 0

    cdef int read(self, Span chunk) except -1 nogil:
        self.meter.enter()
        self.input.feed(chunk)
        return self.meter.leave()

    def close(self):
        if not self.meter.halted:
            with nogil:
                self.meter.enter()
                self.input.finish()
                self.meter.leave()
        self.collect()

    cdef int collect(self) except -1:
        if self.collector is not None:
            self.collector.read(self.extractor.log.since(0))
        self.extractor.log.size = 0
        return 0


cdef class Inlet:
    """The base of a session, through which UTF-8 reaches its extraction without a Python call."""

    cdef readonly FeedGuard _guard
    #: Set once bytes need no transcoding. Until then, and for other chunks, _feed() is called.
    cdef public Extraction _reads_bytes

    def __cinit__(self):
        self._guard = FeedGuard("session")

    def feed(self, chunk):
        """Reads a chunk of any size: bytes in the session's encoding, or str."""
        cdef Extraction extraction = self._reads_bytes
        cdef bint has_failed = True
        self._guard.enter()
        try:
            if extraction is not None and type(chunk) is bytes:
                extraction.read_and_collect(span_of(chunk))
            else:
                self._feed(chunk)
            has_failed = False
        finally:
            self._guard.leave(has_failed)
