# Receives the nodes of a page, and drives the matcher, the queues and the captures.


@cython.final
@cython.no_gc
cdef class Extractor(Listener):
    cdef Schema schema
    cdef Matcher matcher
    cdef OpenElements stack
    cdef Meter meter
    cdef Pool candidates
    cdef Handle page  # the outermost row
    cdef Buffer log, scratch
    cdef Collector collector  # None when no values are wanted
    cdef uint32_t moment  # counts the calls of settle(), which outputs all that has become ready
    cdef int64_t copied  # the bytes of the values that candidates keep
    cdef bint is_done, halts, has_root, in_text

    cdef Buffer captures
    cdef Writer writer  # made when markup is first captured
    cdef Buffer string  # the text of the nodes whose string-value is captured
    cdef int32_t markup_captures, string_captures
    cdef Buffer markup_loans, string_loans
    cdef Readings readings  # None unless a field reads inner text or Markdown
    cdef bint is_empty  # the innermost open element has no child yet
    cdef Span comment_data  # while a comment or a processing instruction is the current node

    def __cinit__(self, Schema schema not None, Meter meter not None, int decoding, str url):
        self.schema = schema
        self.meter = meter
        self.matcher = Matcher(schema.program, meter, decoding, sizeof(Slot))
        self.matcher.released = Buffer()
        self.stack = OpenElements(self.matcher.names, meter, FORGET_NAMES)
        self.candidates = Pool(sizeof(Candidate))
        self.log = Buffer()
        self.scratch = Buffer()
        self.captures = Buffer()
        self.string = Buffer()
        self.markup_loans = Buffer()
        self.string_loans = Buffer()
        if schema.reads_content:
            self.readings = Readings(self.stack, meter, url)

    def __dealloc__(self):
        cdef Handle handle
        if self.candidates is not None:
            for handle in range(FIRST_HANDLE, self.candidates.count):
                free(candidate_at(self, handle).value)

    cdef int begin(self, bint halts) except -1:
        """Creates the page's slots.

        Each stays held until the root element has started its paths.
        """
        self.halts = halts
        self.page = self.candidates.take()
        add_slots(self, self.page, 0, self.schema.page_outputs)
        cdef Handle slot = candidate_at(self, self.page).first_slot
        while slot:
            self.matcher.start_at_document(slot, False)
            slot = slot_at(self, slot).next_in_row
        return self.matcher.commit()

    cdef int open(self, NameId name, const Token* tag) except -1 nogil:
        cdef Span attributes = word("") if tag == NULL else tag.data
        if self.in_text:
            end_text(self)
        if self.matcher.enter(name, attributes) or not self.has_root:
            if not self.has_root:
                self.has_root = True
                start_row(self, self.page)
            take_hits(self)
        return capture_start_tag(self, name, attributes, 0 if tag == NULL else tag.offset)

    cdef int close(self, NameId name) except -1 nogil:
        if self.in_text:
            end_text(self)
        if self.readings is not None:
            self.readings.close()
        if self.markup_captures:
            self.writer.end_tag(self.matcher.names, name, self.is_empty)
            self.is_empty = False
        return end_node(self)

    cdef int text(self, const Token* token) except -1 nogil:
        cdef int decoding = decoding_of(token.mode) | self.matcher.names.decoding
        cdef Span text
        if not self.in_text and self.matcher.may_match(TEXT):
            self.in_text = True
            if self.matcher.enter(TEXT, word("")):
                take_hits(self)
        if self.markup_captures:
            self.writer.text(token.source, decoding, self.stack.top)
            self.is_empty = False
        if self.readings is not None:
            self.readings.text(token.source, decoding)
        if self.string_captures:
            append_decoded(self.string, token.source, decoding)
        if self.matcher.text_readers:
            self.scratch.size = 0
            text = token.source
            view_decoded(&text, decoding, self.scratch)
            self.matcher.text(text)
            settle(self)
        return check_captures(self) if self.captures.size else 0

    cdef int comment(self, const Token* token) except -1 nogil:
        return read_aside(self, COMMENT, token)

    cdef int instruction(self, const Token* token) except -1 nogil:
        return read_aside(self, INSTRUCTION, token)

    cdef int end_of_input(self) except -1 nogil:
        return end_node(self)


cdef int read_aside(Extractor x, NameId kind, const Token* token) except -1 nogil:
    """Reads a comment or a processing instruction."""
    if x.in_text:
        end_text(x)
    x.comment_data = token.data
    # It has no attributes, but instruction_target() looks back from where they would be.
    if x.matcher.enter(kind, span_at(token.data.start, 0)):
        take_hits(x)
    if x.markup_captures:
        if kind == COMMENT:
            x.writer.comment(token.data, x.matcher.names.decoding)
        else:
            x.writer.instruction(token.name, token.data, x.matcher.names.decoding)
        x.is_empty = False
        check_captures(x)
    return end_node(x)


cdef int capture_start_tag(
    Extractor x, NameId name, Span attributes, int64_t offset
) except -1 nogil:
    cdef Element element
    if x.readings is not None:
        element = Element(name, attributes, offset)
        x.readings.open(&element)
    if x.markup_captures:
        x.writer.start_tag(x.matcher.names, name, attributes)
        x.is_empty = True
        check_captures(x)
    return 0


cdef inline int end_text(Extractor x) except -1 nogil:
    x.in_text = False
    return end_node(x)


cdef inline int end_node(Extractor x) except -1 nogil:
    cdef bint has_captures = x.captures.size > 0 and innermost_capture(x).depth == x.matcher.depth
    if has_captures:
        finish_captures(x)
    return settle(x) if x.matcher.close() or has_captures else 0


cdef int take_hits(Extractor x) except -1 nogil:
    """A row that starts here adds the hits of its own fields to the list."""
    cdef Py_ssize_t index = 0
    while index < x.matcher.hit_count():
        take_hit(x, x.matcher.hit(index)[0])
        index += 1
    x.matcher.commit()
    return settle(x)
