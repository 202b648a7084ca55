from streamhtml.dom.arena cimport Arena
from streamhtml.dom.columns cimport Node

cpdef str outer_html(Arena arena, Node node)
cpdef dict attributes_of(Arena arena, Node node)
