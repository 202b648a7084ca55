# Short cuts for the commonest tokens of a Run in a body. They do what the "in body" rules would.

from streamhtml._tokenizer.machine cimport describe_other_tag

ctypedef Builder RunSink

include "../../_tokenizer/run_loop.pxi"


cdef inline int give_start_tag(Builder b, const Token* tag) except -1 nogil:
    cdef NameId name = tag.known_name
    cdef Traits traits = html_traits[name]
    if not (b.follows_body_rules() and b.stack.has_room() and b.arena.has_room(b.meter)):
        return b.start_tag(tag)
    if traits & BLOCK:
        if b.stack.is_open(TAG_P):
            close_paragraph(b)
    elif name == TAG_LI:
        prepare_list_item(b, b.stack.find(TAG_LI))
    elif must_reopen_formatting(b):
        return b.start_tag(tag)
    elif traits & VOID_PHRASE:
        b.frameset_ok = False
        add_child(b, name, tag.data)
        return DATA
    elif not (traits & PHRASE or (traits & FORMATTING and is_first_of_its_name(b, name))):
        return b.start_tag(tag)
    cdef Node node = add_child(b, name, tag.data)
    b.stack.push_in_room(node, name, traits, False)
    if traits & FORMATTING:
        b.stack.top.listing = b.formatting.push(node, name, b.stack.height)
    return DATA


cdef inline Node add_child(Builder b, NameId name, Span attributes) noexcept nogil:
    cdef int64_t start = attributes.start - b.arena.source
    return b.arena.add_in_room(name, b.stack.top.node, start, length_of(attributes), HTML)


cdef inline bint is_first_of_its_name(Builder b, NameId name) noexcept nogil:
    """Whether a formatting element surely has no earlier one to close."""
    return name != TAG_NOBR and b.formatting.find(name) == UNLISTED


cdef inline int give_end_tag(Builder b, const Token* tag) except -1 nogil:
    cdef const OpenElement* top = b.stack.top
    if tag.known_name != top.name or not b.follows_body_rules():
        return b.end_tag(tag)
    if top.traits & FORMATTING:
        if not b.formatting.is_last(top):
            return adoption_agency(b, top.name)
        b.formatting.remove(b.formatting.last)
    elif top.traits & SPECIAL and not top.traits & (BLOCK | IMPLIED_END | HEADING):
        return b.end_tag(tag)
    b.stack.pop()
    return 0


cdef inline int give_text(Builder b, const Token* text) except -1 nogil:
    """The text of a run has no NUL."""
    cdef Bytes start = text.source.start
    if not b.follows_body_rules() or b.frameset_ok or start == b.droppable_newline:
        return b.text(text)
    if must_reopen_formatting(b):
        reopen_formatting(b)
    if b.moved:
        return insert_text_near_moved_nodes(b, text.source, decoding_of(DATA))
    return b.arena.add_text(
        b.stack.top.node, text.source, start - b.arena.source, decoding_of(DATA), b.meter
    )
