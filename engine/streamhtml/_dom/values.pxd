from streamhtml._dom.arena cimport LXML_TREE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport Attribute
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Span

cdef Span boolean_attribute(Span name) noexcept nogil
cdef int append_string_value(Buffer out, Arena arena, Node node) except -1 nogil
cdef str string_value(Arena arena, Node node, Buffer scratch)
cdef dict attribute_dict(Arena arena, Node node, Buffer scratch)
cdef Span instruction_target(Arena arena, Node instruction) noexcept nogil
cdef object doctype_of(Arena arena, Node doctype)


cdef inline Span lxml_value(const Attribute* attribute) noexcept nogil:
    """The undecoded value as lxml reads it: a bare `checked` reads "checked"."""
    return attribute.value if attribute.has_value else boolean_attribute(attribute.name)


cdef inline Span written_value(Arena arena, const Attribute* attribute) noexcept nogil:
    return lxml_value(attribute) if arena.tree_kind == LXML_TREE else attribute.value
