cimport cython
from libc.stdint cimport int32_t, uint8_t

from streamhtml._article.purposes cimport Hints, Purpose
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport Span, span
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.names cimport NameId

cdef enum:
    NONE = -1  # no part, or no block

# An element that shows some text. Part 0 is the root, and a parent comes before its children.
cdef struct Part:
    Purpose purpose
    Hints inherited  # its own hints and those of its ancestors
    Node node
    NameId name
    int32_t parent
    int32_t first_block, end_block  # the blocks that have some of its text
    int32_t text_start, text_end

# What a page has besides text.
cdef struct Objects:
    int32_t images, controls, embeds, empty_boxes

# A run of text that is laid out on lines of its own, such as a paragraph, an item or a cell.
cdef struct Block:
    Node first_node, end_node  # the nodes between the boundaries before and after it
    int32_t text_start, text_end
    int32_t box  # the innermost part that is laid out as a block
    int32_t owner  # the innermost part that has all of its text
    int32_t first_part, last_part  # the parents of its first and last text
    int32_t links, linked_bytes, local_bytes, line_breaks  # a local link leads within the page
    int32_t label_bytes  # of the text before its first link, if that ends with a colon
    Objects before, after  # how many the page has before the block starts, and when it ends


@cython.final
cdef class Outline:
    cdef Arena arena
    cdef Meter meter
    cdef bint includes_hidden
    cdef readonly Py_ssize_t hidden_prose  # about how many bytes of it were left out as hidden
    cdef Buffer text_buffer, part_buffer, block_buffer
    cdef Part* parts
    cdef Block* blocks
    cdef readonly int32_t part_count, block_count

    cdef inline Span text_between(self, int32_t start, int32_t end) noexcept nogil:
        return span(self.text_buffer.data + start, self.text_buffer.data + end)

    cdef inline Span text_of(self, int32_t block) noexcept nogil:
        return self.text_between(self.blocks[block].text_start, self.blocks[block].text_end)

    cdef inline NameId tag_of(self, int32_t block) noexcept nogil:
        return self.parts[self.blocks[block].box].name

    cdef inline Hints hints_of(self, int32_t block) noexcept nogil:
        return self.parts[self.blocks[block].owner].inherited

    cdef void* allocate(self, Buffer buffer, Py_ssize_t count, Py_ssize_t size) except NULL
