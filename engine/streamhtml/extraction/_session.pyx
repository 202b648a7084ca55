"""One page on its way through a query, chunk by chunk.

It is compiled because chunks may be small, and so may pages.
"""

from streamhtml._base.guard cimport FeedGuard

from functools import partial

from streamhtml._content.urls import check_url
from streamhtml._encoding.transcoding import Transcoder
from streamhtml._stream.prolog import starts_as_html
from streamhtml._tree import build_tree
from streamhtml.errors import IncompleteDocument
from streamhtml.extraction._detecting import Detector
from streamhtml.extraction._results import build_result
from streamhtml.extraction._settled import find_settled
from streamhtml.limits import check_input


cdef class Session:
    """Runs a query on one page that arrives in chunks. `Query.session()` creates it.

    Call `feed()` with each chunk, and then `close()` for the result.
    """

    cdef dict __dict__
    cdef object __weakref__
    cdef readonly object _query, _lane
    cdef readonly object _extraction  # made for the first text, when it is known to be str or not
    cdef public bint _iterates  # see Extraction.iterate()
    cdef FeedGuard guard
    cdef object transcoder, encoding, url
    cdef bint awaits_tree  # the query names none, and the page has not yet shown whether it is XML
    cdef object detector
    cdef bint from_str
    cdef object feed_utf8  # the extraction's feed(), once bytes are known to be UTF-8
    cdef object page  # for a query that needs a tree
    cdef Py_ssize_t length  # of that page before it was transcoded
    cdef object found, result

    def __cinit__(self):
        self.guard = FeedGuard.__new__(FeedGuard, "session")

    def __init__(self, query, encoding, url=None):
        self._query = query
        self.encoding = encoding
        self.url = None if url is None else check_url(url)
        self.transcoder = Transcoder(encoding)
        self.awaits_tree = query._tree is None
        if not self.awaits_tree:
            begin(self)

    @property
    def done(self):
        """Whether no later byte can change the result. Further chunks are then ignored."""
        return self.guard.closed or (self._extraction is not None and self._extraction.done)

    def feed(self, chunk):
        """Reads the next chunk of the page, which may have any size.

        The chunks of one page must be all bytes or all str.
        """
        cdef bint has_failed = True
        self.guard.enter()
        try:
            if self.feed_utf8 is not None and type(chunk) is bytes:
                self.feed_utf8(chunk)
            else:
                feed_any(self, chunk)
            has_failed = False
        finally:
            self.guard.leave(has_failed)

    def close(self):
        """Ends the page, and returns a dict with the value of each field.

        A second call returns the same result.
        """
        if self.found is None:
            self.found = finish(self)
        if self.result is None:
            self.result = build_result(self._query._fields, self.found)
        return self.result

    def _finish(self):
        return finish(self)

    def _find_settled(self):
        """After IncompleteDocument from a query that needs a tree: the items that are certain."""
        query, page, self.page = self._query, self.page, None
        parse = partial(
            build_tree, tree="xml", limits=query.limits, from_str=self.from_str, may_be_cut=True
        )
        return find_settled(query, page, parse)


cdef int begin(Session session) except -1:
    session._lane = session._query._stream_lane
    if session._query._tree == "xml" or session._query._unfit_for_html:
        session.transcoder = Transcoder(session.encoding, is_xml=True)
    if session._lane is None:
        session.page = bytearray()
    return 0


cdef int shows_tree(Session session, chunk) except -1:
    """If it does not, the detector holds the chunk."""
    if session.detector is None:
        if starts_as_html(chunk):
            return True
        session.detector = Detector(session.encoding)
    return session.detector.feed(chunk)


cdef int choose_tree(Session session) except -1:
    detector, session.detector = session.detector, None
    is_xml = detector is not None and detector.close()
    if is_xml or session._query._unfit_for_html:
        session._query = session._query._for_page(is_xml=is_xml)
    session.awaits_tree = False
    begin(session)
    for chunk in () if detector is None else detector.held:
        feed_any(session, chunk)
    return 0


cdef int feed_any(Session session, chunk) except -1:
    if session.awaits_tree:
        if not shows_tree(session, chunk):
            return 0
        choose_tree(session)
    if session._lane is None:
        session.length = check_input(chunk, session._query.limits, session.length)
    if session.done:
        return 0
    data = session.transcoder.feed(chunk)
    session.from_str = session.transcoder.from_str
    read(session, data)
    if session.transcoder.passes_bytes_on and session._extraction is not None:
        session.feed_utf8 = session._extraction.feed
    return 0


cdef int read(Session session, data) except -1:
    if session._lane is None:
        check_input(data, session._query.limits, len(session.page))
        session.page += data
    elif data:
        extraction_of(session).feed(data)
    return 0


cdef object extraction_of(Session session):
    if session._extraction is None:
        limits = session._query._limits
        session._extraction = session._lane.begin(limits, session.from_str, session.url)
        if session._iterates:
            session._extraction.iterate()
    return session._extraction


cdef object finish(Session session):
    cdef bint has_failed = True
    session.guard.enter()
    try:
        if session.awaits_tree:
            choose_tree(session)
        read(session, session.transcoder.close())
        session.guard.closed = True
        found = read_as_tree(session) if session._lane is None else close_stream(session)
        has_failed = False
        return found
    finally:
        session.guard.leave(has_failed)


cdef object read_as_tree(Session session):
    page, session.page = bytes(session.page), None
    try:
        return session._query._read_as_tree(page, 0, from_str=session.from_str, url=session.url)
    except IncompleteDocument:
        session.page = page
        raise


cdef object close_stream(Session session):
    extraction = extraction_of(session)
    extraction.close()
    return session._lane.computed(extraction) if session._lane.has_formulas else extraction.values
