# https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes

cdef struct Place:
    Node parent
    uint8_t flags  # FOSTERED, if it is before the parent's last child

cdef struct LateComment:
    Node parent
    Event event


cdef inline Place place_in(Builder b, const OpenElement* target) noexcept nogil:
    """The appropriate place for inserting a node."""
    cdef Slot table, template
    if not (b.fostering and target.traits & FOSTERS):
        return Place(target.node, 0)
    b.moved = True
    table = b.stack.find(TAG_TABLE)
    template = b.stack.find(TAG_TEMPLATE)
    if table <= template:
        return Place(b.stack.at(max(template, <Slot>ROOT)).node, 0)
    return Place(b.arena.nodes.parent[b.stack.at(table).node], FOSTERED)


cdef inline Node add_node(
    Builder b, NameId name, Place place, Span data, uint8_t flags
) except -1 nogil:
    return b.arena.add(
        name, place.parent, data.start - b.arena.source, length_of(data), flags | place.flags,
        b.meter,
    )


cdef inline int open_element(Builder b, NameId name, Traits traits, Span data) except -1 nogil:
    cdef Node node = add_node(b, name, place_in(b, b.stack.top), data, traits & NAMESPACE_FLAGS)
    return b.stack.push(node, name, traits)


cdef inline int insert(Builder b, const Event* tag) except -1 nogil:
    return open_element(b, tag.name, tag.traits, tag.data)


cdef inline Span no_attributes(Builder b) noexcept nogil:
    """The empty span at offset 0, which marks an element that has no tag in the source."""
    return span_at(b.arena.source, 0)


cdef int insert_implied(Builder b, NameId name) except -1 nogil:
    return open_element(b, name, traits_of(name), no_attributes(b))


cdef inline int insert_void(Builder b, const Event* tag) except -1 nogil:
    b.stack.check_depth()
    b.acknowledged = True
    add_node(b, tag.name, place_in(b, b.stack.top), tag.data, HTML)
    return DONE


cdef int insert_raw_text_element(Builder b, const Event* tag, TextMode mode) except -1 nogil:
    """The generic raw text and RCDATA element parsing algorithms."""
    insert(b, tag)
    b.text_mode = mode
    b.original_mode = b.mode
    b.mode = IN_TEXT
    return DONE


cdef inline int insert_text(Builder b, Span text, int decoding) except -1 nogil:
    if b.fostering or b.moved:
        return insert_text_near_moved_nodes(b, text, decoding)
    b.arena.add_text(b.stack.top.node, text, text.start - b.arena.source, decoding, b.meter)
    return DONE


cdef int insert_text_near_moved_nodes(Builder b, Span text, int decoding) except -1 nogil:
    cdef Place place = place_in(b, b.stack.top)
    cdef Node last = b.arena.count - 1
    # Foster-parented text goes before the table, so it must not merge with text that does not.
    if b.arena.nodes.name[last] != TEXT or b.arena.nodes.flags[last] & FOSTERED != place.flags:
        add_node(b, TEXT, place, text, decoding)
        return DONE
    b.arena.add_text(place.parent, text, text.start - b.arena.source, decoding, b.meter)
    last = b.arena.count - 1
    b.arena.nodes.flags[last] = b.arena.nodes.flags[last] | place.flags
    return DONE


cdef int insert_comment(Builder b, const Event* comment) except -1 nogil:
    """A processing instruction goes where a comment would."""
    cdef Node parent = b.stack.top.node if b.stack.height else DOCUMENT_NODE
    if b.keeps_comments:
        add_node(b, comment.name, Place(parent, 0), comment.data, 0)
    return DONE


cdef int insert_late_comment(Builder b, const Event* comment, Node parent) except -1 nogil:
    """Queues a comment that comes after </body>, to be added at the end of the parse.

    Later text, even a newline, still goes into the body, and so comes before it in the tree.
    """
    cdef LateComment* late
    if b.keeps_comments:
        late = <LateComment*>b.late_comments.extend(sizeof(LateComment))
        late.parent = parent
        late.event = comment[0]
    return DONE


cdef int flush_late_comments(Builder b) except -1 nogil:
    cdef LateComment* late = <LateComment*>b.late_comments.data
    cdef Node node
    while b.late_comments.size:
        node = add_node(b, late.event.name, Place(late.parent, 0), late.event.data, 0)
        b.moved |= b.arena.nodes.end[late.parent] != node
        b.arena.nodes.end[late.parent] = b.arena.nodes.end[DOCUMENT_NODE] = node + 1
        b.late_comments.size -= sizeof(LateComment)
        late += 1
    return 0


cdef int merge_attributes(Builder b, Buffer later_tags, const Event* tag) except -1 nogil:
    """Notes a repeated <html> or <body> tag. Its attributes are added when the parse ends."""
    if length_of(tag.data):
        (<Span*>later_tags.extend(sizeof(Span)))[0] = tag.data
    return DONE


cdef int add_merged_attributes(Builder b, Node element, Buffer later_tags) except -1 nogil:
    """Appends the attributes of repeated <html> or <body> tags to the element's own.

    Duplicates can stay: all code that reads attributes takes the first of a name, which is what the
    standard asks for here.
    """
    cdef Py_ssize_t index, start = b.arena.extra.size
    if later_tags.size == 0:
        return 0
    if b.arena.nodes.start[element]:
        append_attributes(b.arena, b.arena.span_of(element))
    for index in range(later_tags.size // <int>sizeof(Span)):
        append_attributes(b.arena, (<Span*>later_tags.data)[index])
    return b.arena.point_to_extra(element, start, HTML)


cdef int append_attributes(Arena arena, Span attributes) except -1 nogil:
    """Appends one tag's attributes, and a separator so that the next ones cannot become a value."""
    cdef Attribute last
    cdef bint lacks_value = False
    arena.note_origin(attributes.start - arena.source)
    arena.extra.append(attributes)
    while next_attribute(&attributes, &last):
        lacks_value = last.has_value and last.value.start == last.end
    return arena.extra.append(word('"" /' if lacks_value else " /"))
