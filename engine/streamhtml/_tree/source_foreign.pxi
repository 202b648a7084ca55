# Where SVG and MathML start and end, which decides the text modes and whether CDATA is allowed.
# https://html.spec.whatwg.org/multipage/parsing.html#tree-construction-dispatcher

# Which start tags an element's content reads as HTML.
cdef enum:
    ALL_TAGS
    ALL_BUT_GLYPHS  # a MathML text integration point
    ONLY_SVG  # an <annotation-xml> that holds no HTML
    NO_TAGS


cdef inline bint is_read_as_html(uint8_t content, NameId name) noexcept nogil:
    if content == ALL_BUT_GLYPHS:
        return name != TAG_MGLYPH and name != TAG_MALIGNMARK
    return content == ALL_TAGS or (content == ONLY_SVG and name == TAG_SVG)


cdef bint leaves_foreign_content(const Token* tag) noexcept nogil:
    cdef Attribute found
    if tag.known_name != TAG_FONT:
        return traits[tag.known_name] & LEAVES_FOREIGN_CONTENT
    return (
        find_attribute(tag.data, word("color"), &found)
        or find_attribute(tag.data, word("face"), &found)
        or find_attribute(tag.data, word("size"), &found)
    )


cdef int leave_foreign_content(SourceNesting nesting) except -1 nogil:
    while nesting.current().content > ALL_BUT_GLYPHS:
        close_current(nesting, IMPLIED, NULL)
    return 0


cdef int foreign_content_of(const Token* tag, int namespace, Buffer scratch) except -1 nogil:
    cdef Attribute encoding
    if namespace == SVG:
        return ALL_TAGS if tag.known_name in (TAG_FOREIGNOBJECT, TAG_DESC, TAG_TITLE) else NO_TAGS
    if tag.known_name in (TAG_MI, TAG_MO, TAG_MN, TAG_MS, TAG_MTEXT):
        return ALL_BUT_GLYPHS
    if tag.known_name != TAG_ANNOTATION_XML:
        return NO_TAGS
    if not find_attribute(tag.data, word("encoding"), &encoding):
        return ONLY_SVG
    scratch.size = 0
    view_decoded(&encoding.value, ATTRIBUTE_VALUE, scratch)
    if equal_ignoring_case(encoding.value, word("text/html")):
        return ALL_TAGS
    if equal_ignoring_case(encoding.value, word("application/xhtml+xml")):
        return ALL_TAGS
    return ONLY_SVG


cdef int open_foreign(SourceNesting nesting, const Token* tag, int namespace) except -1 nogil:
    cdef int content = foreign_content_of(tag, namespace, nesting.scratch)
    cdef Scope* scope = push(nesting, tag)
    scope.namespace = namespace
    scope.content = content
    scope.mode = DATA
    if nesting.as_lxml and not tag.self_closing:
        scope.mode = traits[tag.known_name] & TEXT_MODE
    if content != NO_TAGS:
        scope.special = scope.boundary = scope.item_boundary = nesting.stack.depth - 1
    return announce(nesting, tag, tag.self_closing)
