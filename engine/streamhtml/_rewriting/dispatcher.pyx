"""One pass over one page: matches each element, calls the handlers and applies their edits.

It keeps the GIL, which it would have to take back for every handler. sessions.py guards it
against misuse.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from streamhtml._rewriting.charset cimport Charset
from streamhtml._rewriting.handles cimport Element, Handle, SourceComment, TextFragment
from streamhtml._rewriting.output cimport Output
from streamhtml._rewriting.parts cimport ElementPart, Part
from streamhtml._stream.matcher cimport Matcher, start_tag_matcher
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport (
    CDATA_MARKER,
    CDATA_SECTION,
    DATA,
    EMPTY_END_TAG,
    UNFINISHED_SECTION,
    Machine,
    Run,
    Skipped,
    TextMode,
    Token,
    decoding_of,
)
from streamhtml._base.meter cimport Meter, one_pass_meter
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport Bytes, Span, length_of, span_at, span_of, to_bytes, word
from streamhtml._tokenizer.tags cimport TAG_HEAD, TAG_MATH, TAG_SVG
from streamhtml._tokenizer.text cimport FROM_STR, REFERENCES, append_decoded
from streamhtml._tree.nesting cimport FORGET_NAMES, NOT_OPEN, OpenElements
from streamhtml._tree.source_nesting cimport (
    END_TAG,
    HTML,
    IMPLIED,
    Ending,
    SourceNesting,
    ends_current_element,
    only_opens,
    pop_element,
    push_plain_element,
)

from streamhtml._rewriting.fragments import fragment_length

include "elements.pxi"
include "texts.pxi"


@cython.final
cdef class Dispatcher(SourceNesting):
    cdef tuple rules
    cdef list selector_rules  # for each of the matcher's selectors, the index of its rule
    cdef object state
    cdef Matcher matcher
    cdef Charset charset
    cdef Output output  # None for a Scanner
    cdef bint stopped
    # The open elements that still have edits or handlers to finish, and the depth of the innermost.
    cdef list pending
    cdef int32_t pending_depth
    cdef bint discarding  # the content of the innermost pending element is being removed
    # How many pending elements were unwrapped in a way that may turn their raw text into markup.
    cdef int32_t misread
    # The rules whose text and comment handlers apply here. `collectors` counts the open elements
    # that collect their text.
    cdef set watching
    cdef list text_handlers, comment_handlers
    cdef int32_t collectors
    cdef bint wants_text, wants_whole_text, watching_comments
    cdef Buffer collected
    # Text is buffered here until it fills a fragment or the text node ends.
    cdef Buffer fragment
    cdef TextMode fragment_mode
    cdef Py_ssize_t fragment_limit

    def __cinit__(self, stack, scripting, Matcher matcher not None, tuple rules not None, state):
        self.rules = rules
        self.state = state
        self.matcher = matcher
        self.charset = Charset()
        self.pending = []
        self.pending_depth = NOT_OPEN
        self.collected = Buffer()
        self.fragment = Buffer()
        self.fragment_limit = FRAGMENT_SIZE
        self.selector_rules, self.text_handlers, self.comment_handlers = [], [], []
        self.watching = set()
        for index, rule in enumerate(rules):
            if rule.selector is None:
                self.watching.add(index)
            else:
                self.selector_rules.append(index)
        if self.watching:
            choose_handlers(self)

    cdef int read_run(self, Run* run, Meter meter) except -1 nogil:
        return give_run(self, run, meter)

    cdef int opened(self, NameId name, const Token* tag, bint empty) except -1 nogil:
        end_text(self)
        if self.charset.needs_transcoding(tag.data):
            match_transcoded(self, name, tag.data)
        else:
            self.matcher.open(name, tag.data)
        if self.matcher.hit_count() and not self.discarding and not self.stopped:
            return start_element(self, tag, empty)
        return pass_on_start_tag(self, tag)

    cdef int closing(self, Ending ending, const Token* end_tag) except -1 nogil:
        end_text(self)
        self.matcher.close()
        if ending == IMPLIED and self.current().namespace != HTML and self.output is not None:
            self.output.in_doubt = True
        if self.stack.depth - 1 == self.pending_depth:
            return end_element(self, ending, end_tag)
        return write_end(self, ending, end_tag)

    cdef int stray_end_tag(self, const Token* tag) except -1 nogil:
        end_text(self)
        if self.output is not None:
            self.output.in_doubt |= max(self.stack.find(TAG_SVG), self.stack.find(TAG_MATH)) >= 0
        return pass_on(self, tag)

    cdef int content(self, const Token* text) except -1 nogil:
        if ends_in_end_tag_open(text) and self.output is not None:
            self.output.ends_in_end_tag_open = True
        # Raw text in an element with pending edits also goes through add_text(), so that the output
        # can check that page text and inserted text do not combine into markup.
        cdef bint has_edits = self.misread or self.stack.depth - 1 == self.pending_depth
        if self.wants_text or (text.mode != DATA and has_edits):
            if not self.discarding:
                return add_text(self, text)
        return pass_on(self, text)

    cdef int comment(self, const Token* token) except -1 nogil:
        end_text(self)
        if self.watching_comments and not self.discarding:
            return handle_comment(self, token)
        return pass_on_last(self, token) if token.cut_short else pass_on(self, token)

    cdef int instruction(self, const Token* token) except -1 nogil:
        end_text(self)
        return pass_on(self, token)

    cdef int doctype(self, const Token* token) except -1 nogil:
        end_text(self)
        return pass_on_last(self, token) if token.cut_short else pass_on(self, token)

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        end_text(self)
        if what == CDATA_MARKER and self.misread:  # The section is written as ordinary text.
            self.output.take(token.source, False)
            return 0
        if what == EMPTY_END_TAG or what == CDATA_MARKER:
            return pass_on(self, token)
        if what != UNFINISHED_SECTION:
            return pass_on_last(self, token)
        if self.output is None or self.discarding or self.misread:
            return 0
        if token.mode == CDATA_SECTION:
            return self.output.owed.append(word("]]>"))
        self.output.script_is_cut_short = True
        return 0

    cdef int end_of_input(self) except -1 nogil:
        end_text(self)
        return SourceNesting.end_of_input(self)


include "runs.pxi"


cdef inline bint ends_in_end_tag_open(const Token* text) noexcept nogil:
    cdef Bytes end = text.source.end
    return length_of(text.source) > 1 and end[-2] == c'<' and end[-1] == c'/' and text.mode == DATA


cdef inline int pass_on(Dispatcher d, const Token* token) except -1 nogil:
    if d.output is None:
        return 0
    if d.discarding:
        d.output.take(token.source, False)
        return 0
    return d.output.forward(&token.source)


cdef inline int pass_on_start_tag(Dispatcher d, const Token* tag) except -1 nogil:
    pass_on(d, tag)
    if d.output is not None and not d.discarding:
        d.output.enter_element()
    return 0


cdef int pass_on_last(Dispatcher d, const Token* token) except -1 nogil:
    """Writes a token that the end of input has cut short.

    The open elements are closed first, because the unfinished token would swallow anything that
    their handlers insert after it.
    """
    cdef bint discarded = d.discarding
    d.end_of_input()
    return 0 if discarded else pass_on(d, token)


cdef int match_transcoded(Dispatcher d, NameId name, Span attributes) except -1 with gil:
    transcoded = d.charset.to_utf8(attributes)
    return d.matcher.open(name, span_of(transcoded))


cdef inline int describe(Dispatcher d, Part part, Span source, Span data) except -1:
    part.charset = d.charset
    part.editable = d.output is not None
    part.source = to_bytes(source)
    part.data_start = data.start - source.start
    part.data_end = data.end - source.start
    return 0


cdef int call(Dispatcher d, handler, Handle handle, Part part) except -1:
    """Calls a handler. Its time is not charged to the budget."""
    if d.stopped:
        return 0
    cdef bint is_timed = d.stack.meter.budget != INFINITY
    if is_timed:
        d.stack.meter.leave()
    handle.part = part
    try:
        handler(handle, d.state)
    finally:
        handle.part = None
    if is_timed:
        d.stack.meter.enter()
    if part.stops:
        d.stopped = True
        # A Rewriter reads on, to finish the edits that were asked for.
        d.stack.meter.halted = d.output is None
    return 0


@cython.final
cdef class Pass:
    cdef Dispatcher dispatcher
    cdef Machine machine

    def __cinit__(self, program, tuple rules, state, scripting, limits, encoding_at, bint as_lxml):
        """With `encoding_at` (see Output) the pass rewrites the page. With None it only scans."""
        cdef Meter meter = one_pass_meter(limits)
        cdef Matcher matcher = start_tag_matcher(program, meter, 0)
        cdef OpenElements stack = OpenElements(matcher.names, meter, FORGET_NAMES)
        self.dispatcher = Dispatcher(stack, scripting, matcher, rules, state)
        self.dispatcher.as_lxml = as_lxml
        self.dispatcher.wants_instructions = not as_lxml
        if encoding_at is not None:
            self.dispatcher.output = Output(stack, encoding_at, as_lxml)
        self.machine = Machine(self.dispatcher, meter)

    @property
    def stopped(self):
        return self.dispatcher.stopped

    def read(self, bytes data not None, *, bint final, bint from_str, str legacy_encoding=None):
        """Returns the output, if there is one. `data` is UTF-8 unless it has a legacy encoding."""
        cdef Dispatcher d = self.dispatcher
        d.charset.legacy = legacy_encoding
        d.charset.decoding = d.stack.names.decoding = FROM_STR if from_str else 0
        if d.output is not None:
            d.output.begin(span_of(data))
        d.stack.meter.enter()
        if final:
            self.machine.finish(span_of(data))
        else:
            self.machine.feed(span_of(data))
        d.stack.meter.leave()
        return b"" if d.output is None else d.output.drain()
