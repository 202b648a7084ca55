from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node

cdef int check(Arena arena, Node node) except -1
cpdef str outer_html(Arena arena, Node node)
cpdef dict attributes_of(Arena arena, Node node)
