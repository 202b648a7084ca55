# The text of a property, spaced as extruct spaces it. That is not the inner text: a space is put
# at every tag, except next to punctuation, and hidden elements are read.

cdef enum:
    # The first two are also the number of newlines that an element's tags stand for.
    LINE = 1
    PARAGRAPH = 2
    SKIPPED = 4

cdef uint32_t layouts[KNOWN_NAMES]
mark_names(
    layouts,
    "article aside br dd details div dt fieldset figcaption footer form header hr legend li main "
    "nav table tr",
    LINE,
)
mark_names(layouts, "blockquote dl figure h1 h2 h3 h4 h5 h6 ol p pre title ul", PARAGRAPH)
mark_names(layouts, "link meta script style", SKIPPED)


cdef inline uint32_t layout_of(NameId name) noexcept:
    return layouts[name] if name < KNOWN_NAMES else 0


@cython.final
@cython.internal
cdef class Text:
    """Text that is being put together. What it has at any moment ends with a word."""

    cdef Markup markup  # whose scratch buffer has the text since the last tag
    cdef list pieces
    cdef Py_ssize_t length
    cdef uint32_t newlines  # that are due before the next word
    cdef Py_UCS4 last_character  # of the last run that had a word, which may be white space

    def __cinit__(self, Markup markup):
        self.markup = markup
        self.pieces = []

    cdef int tag(self, NameId name) except -1:
        cdef str run = to_str(self.markup.scratch.since(0))
        self.markup.meter.spend(1 + len(run) // 8)
        self.markup.scratch.size = 0
        if run and not run.isspace():
            piece = self.gap_before(run.lstrip()[0])
            piece += " ".join(run.split())
            self.pieces.append(piece)
            self.length += len(piece)
            self.newlines = 0
            self.last_character = run[-1]
        self.newlines = max(self.newlines, layout_of(name))
        return 0

    cdef str gap_before(self, Py_UCS4 first):
        if self.newlines:
            return "\n" * self.newlines
        if self.last_character.isspace():
            return " "
        return "" if self.last_character == "(" or first in ',:;.!?")' else " "


cdef int read_texts(Markup markup, list elements) except -1:
    """Gives its text to each element whose value may be that."""
    cdef Marked element
    cdef dict waiting = {
        element.node: element
        for element in elements
        if not element.has_named_properties and is_valued_by_text(markup, element)
    }
    for element in waiting.values():
        if element.text is None:
            read_text(markup, element, waiting)
    return 0


cdef int read_text(Markup markup, Marked outermost, dict waiting) except -1:
    """An inner element's text is a slice of the outer one's, so one walk serves them all."""
    cdef Arena arena = markup.arena
    cdef Text text = Text(markup)
    cdef Node node = outermost.node, end = arena.nodes.end[node]
    cdef Node outside = arena.nodes.parent[node]
    cdef Node current = outside  # the innermost element that is open
    cdef NameId name
    cdef Marked element
    cdef list met = [outermost]
    while True:
        while current != outside and arena.nodes.end[current] <= node:
            text.tag(arena.nodes.name[current])
            element = waiting.get(current)
            if element is not None:
                element.text_end = text.length
                met.append(element)
            current = arena.nodes.parent[current]
        if node >= end:
            break
        markup.meter.spend(1)
        name = arena.nodes.name[node]
        if name == TEXT or name == JOINED_TEXT:
            append_decoded(markup.scratch, arena.span_of(node), arena.decoding_of(node))
        elif layout_of(name) == SKIPPED:
            node = arena.nodes.end[node] - 1
        elif arena.nodes.end[node] > node + 1 or arena.is_element(node):
            text.tag(name)
            current = node
            element = waiting.get(node)
            if element is not None:
                element.text_start = text.length
        node = arena.skip_dropped(node + 1, end)
    cdef str whole = "".join(text.pieces)
    for element in met:
        element.text = whole
    return 0
