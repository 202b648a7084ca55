# Short cuts for the commonest tokens of a Run in a body. They do what the "in body" rules would.

from streamhtml._tokenizer.machine cimport describe_other_tag

ctypedef Builder RunSink

include "../../_tokenizer/run_loop.pxi"


cdef inline int give_start_tag(Builder b, const Token* tag) except -1 nogil:
    cdef NameId name = tag.known_name
    cdef Traits traits = html_traits[name]
    if not b.follows_body_rules():
        return b.start_tag(tag)
    if traits & BLOCK:
        close_paragraph(b)
    elif name == TAG_LI:
        prepare_list_item(b, b.stack.find(TAG_LI))
    elif traits & PHRASE or (traits & FORMATTING and is_first_of_its_name(b, name)):
        reconstruct_formatting(b)
    else:
        return b.start_tag(tag)
    cdef Node node = add_node(b, name, Place(b.stack.top.node, 0), tag.data, HTML)
    b.stack.push(node, name, traits)
    if traits & FORMATTING:
        b.stack.top.listing = b.formatting.push(node, name, b.stack.height)
    return DATA


cdef inline bint is_first_of_its_name(Builder b, NameId name) noexcept nogil:
    """Whether a formatting element surely has no earlier one to close."""
    return name != TAG_NOBR and b.formatting.find(name) == UNLISTED


cdef inline int give_end_tag(Builder b, const Token* tag) except -1 nogil:
    cdef const OpenElement* top = b.stack.top
    if tag.known_name != top.name or not b.follows_body_rules():
        return b.end_tag(tag)
    if top.traits & FORMATTING:
        return adoption_agency(b, top.name)
    if top.traits & SPECIAL and not top.traits & (BLOCK | IMPLIED_END | HEADING):
        return b.end_tag(tag)
    b.stack.pop()
    return 0


cdef inline int give_text(Builder b, const Token* text) except -1 nogil:
    """The text of a run has no NUL."""
    cdef Bytes start = text.source.start
    if not b.follows_body_rules() or b.frameset_ok or start == b.droppable_newline:
        return b.text(text)
    reconstruct_formatting(b)
    if b.moved:
        return insert_text_near_moved_nodes(b, text.source, decoding_of(DATA))
    return b.arena.add_text(
        b.stack.top.node, text.source, start - b.arena.source, decoding_of(DATA), b.meter
    )
