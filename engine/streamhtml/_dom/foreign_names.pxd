from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._base.spans cimport Span

# Both give names as a browser spells them, which differs from lower case only in SVG and MathML.
cdef Span element_spelling(Arena arena, Node element) noexcept nogil
cdef Span attribute_spelling(Arena arena, Node element, Span lower_case) noexcept nogil
