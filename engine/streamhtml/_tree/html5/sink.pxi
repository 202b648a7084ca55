# The parser's state, and the way from the tokenizer to the insertion modes.

cdef int64_t COPIED_BYTES_PER_NODE = 3
cdef int64_t DEFAULT_MAX_NODES = DEFAULT_LIMITS.max_nodes


@cython.final
cdef class Builder(Sink):
    """Reads a whole source at once, so that the spans of earlier tokens stay valid.

    The commonest tokens in a body go straight to their rules, without the dispatcher.
    """

    cdef Arena arena
    cdef Meter meter
    cdef ElementStack stack
    cdef FormattingList formatting
    cdef Mode mode, original_mode
    cdef Buffer template_modes
    cdef TextMode text_mode  # for the tokenizer, after the current start tag
    cdef Node head, body, form
    cdef bint is_fragment
    cdef NameId context  # of a fragment, if that is an HTML element
    cdef bint frameset_ok, fostering, keeps_comments, has_selected_content
    cdef list errors  # or None
    cdef dict form_ends  # or None. The offset of each form's end tag, by that of its start tag
    # The current start tag's self-closing flag is acknowledged, in the standard's sense.
    cdef bint acknowledged
    # The arena must be repacked: it is out of document order, or its `end` column is wrong.
    cdef bint moved
    # The address just after <pre>, <listing> or <textarea>, where a newline is ignored.
    cdef Bytes droppable_newline
    cdef int64_t copied_bytes, max_copied_bytes  # of formatting elements' tags
    cdef Buffer table_text, late_comments, later_html_tags, later_body_tags, scratch

    def __cinit__(
        self, Arena arena not None, Meter meter not None, bint keeps_comments, list errors
    ):
        self.errors = errors
        self.wants_instructions = self.frameset_ok = True
        self.keeps_comments = keeps_comments
        self.arena = arena
        self.meter = meter
        self.max_copied_bytes = COPIED_BYTES_PER_NODE * max(meter.max_nodes, DEFAULT_MAX_NODES)
        self.stack = ElementStack(arena, meter)
        self.formatting = FormattingList(arena)
        self.head = self.body = self.form = NO_NODE
        self.template_modes = Buffer()
        self.table_text = Buffer()
        self.late_comments = Buffer()
        self.later_html_tags = Buffer()
        self.later_body_tags = Buffer()
        self.scratch = Buffer()

    cdef inline bint follows_body_rules(self) noexcept nogil:
        """Whether tokens, other than the tags of table parts, now follow the "in body" rules."""
        return self.mode in (IN_BODY, IN_CELL) and self.stack.top.traits & NAMESPACE_FLAGS == HTML

    cdef int start_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        if name == NO_NAME:
            name = self.arena.names.add_written(token.name)
        cdef Event tag = event_of(START_TAG, name, token.data)
        tag.self_closing = token.self_closing
        self.text_mode = DATA
        self.acknowledged = False
        if self.follows_body_rules() and not tag.traits & TABLE_PART:
            start_tag_in_body(self, &tag)
        else:
            dispatch(self, &tag)
        if token.self_closing and not self.acknowledged and self.errors is not None:
            record_trailing_solidus(self, token)
        return self.text_mode

    cdef int end_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        cdef const OpenElement* top = self.stack.top
        if name == NO_NAME:
            name = self.arena.names.find_written(token.name)
        if name == top.name and self.follows_body_rules() and (
            not top.traits & (SPECIAL | FORMATTING) or top.traits & (BLOCK | IMPLIED_END | HEADING)
        ):
            self.stack.pop()
            return 0
        cdef Event tag = event_of(END_TAG, name, token.data)
        if tag.traits & FORMATTING and self.follows_body_rules():
            return adoption_agency(self, name)
        return dispatch(self, &tag)

    cdef int text(self, const Token* token) except -1 nogil:
        cdef Event text = event_of(CHARACTERS, NO_NAME, token.source)
        text.decoding = decoding_of(token.mode)
        if text.data.start == self.droppable_newline:
            text.data.start = skip_newline(self, &text)
            if length_of(text.data) == 0:
                return 0
        if self.follows_body_rules():
            return characters_in_body(self, &text)
        return dispatch(self, &text)

    cdef int read_run(self, Run* run, Meter meter) except -1 nogil:
        return give_run(self, run, meter)

    cdef int comment(self, const Token* token) except -1 nogil:
        return dispatch_new(self, COMMENT_OR_INSTRUCTION, COMMENT, token.data)

    cdef int instruction(self, const Token* token) except -1 nogil:
        return dispatch_new(self, COMMENT_OR_INSTRUCTION, INSTRUCTION, token.data)

    cdef int doctype(self, const Token* token) except -1 nogil:
        return dispatch_new(self, DOCTYPE_TOKEN, NO_NAME, token.data)

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        if token.source.start == self.droppable_newline:
            self.droppable_newline = token.source.end
        return 0

    cdef int cdata_allowed(self) except -1 nogil:
        return self.stack.top.traits & NAMESPACE_FLAGS != HTML

    cdef int end_of_input(self) except -1 nogil:
        dispatch_new(self, END_OF_FILE, NO_NAME, no_attributes(self))
        self.stack.pop_through(ROOT)
        self.arena.nodes.end[DOCUMENT_NODE] = self.arena.count
        flush_late_comments(self)
        add_merged_attributes(self, self.arena.root_element, self.later_html_tags)
        return add_merged_attributes(self, self.body, self.later_body_tags)


cdef int record_trailing_solidus(Builder b, const Token* tag) except -1 nogil:
    """Records the only tree construction error that the standard names.

    Its line and column are filled in later, from a SourceMap.
    """
    with gil:
        if len(b.errors) < MAX_ERRORS:
            name = "non-void-html-element-start-tag-with-trailing-solidus"
            b.errors.append(ParseError(name, tag.data.end - b.arena.source, 0, 0))
    return 0


cdef int dispatch_new(Builder b, Kind kind, NameId name, Span data) except -1 nogil:
    cdef Event event = event_of(kind, name, data)
    return dispatch(b, &event)


cdef int dispatch(Builder b, Event* event) except -1 nogil:
    cdef int outcome = REPROCESS
    while outcome == REPROCESS:
        if is_for_foreign_content(b, event):
            outcome = in_foreign_content(b, event)
        else:
            outcome = in_current_mode(b, event)
    return 0


ctypedef int (*InsertionMode)(Builder b, Event* event) except -1 nogil

# In the order of Mode.
cdef InsertionMode[21] INSERTION_MODES = [
    initial, before_html, before_head, in_head, in_head_noscript, after_head, in_body, in_text,
    in_table, in_table_text, in_caption, in_column_group, in_table_body, in_row, in_cell,
    in_template, after_body, in_frameset, after_frameset, after_after_body, after_after_frameset,
]


cdef inline int in_current_mode(Builder b, Event* event) except -1 nogil:
    return INSERTION_MODES[<int>b.mode](b, event)
