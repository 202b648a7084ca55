"""Lists a page's blocks of text, and the elements around them, in one pass over its tree."""

cimport cython
from libc.stdint cimport INT32_MAX
from libc.string cimport memset

from streamhtml._article.purposes cimport purpose_of
from streamhtml._article.words cimport COLON, SPACE, Lexicon, kind_of
from streamhtml._base.spans cimport Bytes, is_space, starts_with, word
from streamhtml._content.characters cimport character_at, previous_character, width_at
from streamhtml._content.reader cimport Element, steps_for
from streamhtml._content.rendering cimport (
    INLINE,
    INLINE_BLOCK,
    LINE_BREAK,
    QUOTED,
    Box,
    Rendering,
)
from streamhtml._dom.arena cimport QUIRKS
from streamhtml._dom.inspection cimport check
from streamhtml._structured.markup cimport Markup
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute
from streamhtml._tokenizer.tags cimport (
    JOINED_TEXT,
    NO_NAME,
    TAG_A,
    TAG_AUDIO,
    TAG_IFRAME,
    TAG_IMG,
    TAG_INPUT,
    TAG_RT,
    TAG_SCRIPT,
    TAG_SELECT,
    TAG_STYLE,
    TAG_SVG,
    TAG_TEMPLATE,
    TAG_TEXTAREA,
    TAG_VIDEO,
    TEXT,
)
from streamhtml._tokenizer.text cimport to_str

cdef enum:
    LINE_END = 0x0C  # a form feed, since the page's own newlines are only spaces
    SHORTEST_PROSE = 50  # in bytes. Few items of a menu are as long.

# What enter() notes for leave().
cdef enum:
    IS_BOX = 1
    IS_LINK = 2
    IS_LOCAL_LINK = 4


@cython.final
cdef class Outline:
    """What a browser would show at and below `root`. Its size is linear in that of the page."""

    def __cinit__(
        self, Markup markup not None, Node root, Lexicon lexicon not None, bint include_hidden=False
    ):
        cdef Arena arena = markup.arena
        check(arena, root)
        self.arena = arena
        self.meter = markup.meter
        self.part_buffer = Buffer()
        self.block_buffer = Buffer()
        cdef Surveyor surveyor = Surveyor(arena.names, self.meter)
        surveyor.outline = self
        self.includes_hidden = surveyor.options.include_hidden = include_hidden
        self.text_buffer = surveyor.out
        surveyor.tree_kind = arena.tree_kind
        surveyor.in_quirks_mode = arena.quirks == QUIRKS
        survey(surveyor, arena, root)
        read_purposes(self, lexicon)

    cdef void* allocate(self, Buffer buffer, Py_ssize_t count, Py_ssize_t size) except NULL:
        """Makes an empty buffer an array of `count` zeroed items."""
        self.meter.spend(count)
        return memset(buffer.extend(count * size), 0, count * size)

    def blocks_for_training(self):
        """For each block: its text and its first node."""
        cdef int32_t index
        return [
            (to_str(self.text_of(index)), self.blocks[index].first_node)
            for index in range(self.block_count)
        ]

    def parts_for_training(self, Lexicon lexicon not None):
        """For each part: the range of its blocks, the keys of the words that name it, its node."""
        cdef Part part
        cdef list parts = []
        for part in self.parts[:self.part_count]:
            keys = []
            purpose_of(part.name, attributes_of(self.arena, part.node), lexicon, keys)
            parts.append((part.first_block, part.end_block, keys, part.node))
        return parts


cdef inline Span attributes_of(Arena arena, Node node) noexcept:
    return arena.span_of(node) if arena.is_element(node) else word("")


cdef int read_purposes(Outline outline, Lexicon lexicon) except -1:
    """Waits until the elements with no text, which are about half of all, have been left out."""
    cdef int32_t index
    cdef Part* part
    cdef Span attributes
    for index in range(outline.part_count):
        part = &outline.parts[index]
        attributes = attributes_of(outline.arena, part.node)
        outline.meter.spend(steps_for(attributes))
        part.purpose = purpose_of(part.name, attributes, lexicon, None)
        part.inherited = part.purpose.hints
        if index:
            part.inherited |= outline.parts[part.parent].inherited
    return 0


cdef Py_ssize_t prose_in(Arena arena, Node element) noexcept:
    """About how many bytes of long texts there are in an element, apart from its code."""
    cdef Node node = element
    cdef Py_ssize_t total = 0
    cdef Span text
    cdef NameId name
    while node < arena.nodes.end[element]:
        name = arena.nodes.name[node]
        if name in (TAG_SCRIPT, TAG_STYLE, TAG_SVG, TAG_TEMPLATE):
            node = arena.nodes.end[node]
            continue
        if name == TEXT or name == JOINED_TEXT:
            text = arena.span_of(node)
            while text.start < text.end and is_space(text.start[0]):
                text.start += 1
            if text.end - text.start >= SHORTEST_PROSE:
                total += text.end - text.start
        node += 1
    return total


cdef int survey(Surveyor surveyor, Arena arena, Node root) except -1:
    """Walks the tree as _content/walk.pyx does, and tells the surveyor which node it is at."""
    cdef Node end = arena.nodes.end[root]
    cdef Node current = root  # the innermost element that is open
    cdef Node node = root + arena.is_element(root)
    cdef NameId name = arena.nodes.name[root] if arena.is_element(root) else NO_NAME
    cdef Element element = Element(name, attributes_of(arena, root), 0)
    surveyor.begin(False)
    surveyor.node = surveyor.boundary = root
    surveyor.part = surveyor.box = NONE
    if not surveyor.open(&element):
        return 0
    while True:
        node = arena.skip_dropped(node, end)
        while current != root and arena.nodes.end[current] <= node:
            surveyor.node = arena.nodes.end[current]
            surveyor.close()
            current = arena.nodes.parent[current]
        surveyor.node = node
        if node >= end:
            return surveyor.close()
        surveyor.meter.spend(steps_for(arena.span_of(node)))
        name = arena.nodes.name[node]
        if arena.is_element(node):
            element = Element(name, arena.span_of(node), 0)
            surveyor.objects.controls += name == TAG_SELECT
            if name in (TAG_RT, TAG_SELECT, TAG_SVG) or not surveyor.open(&element):
                surveyor.outline.hidden_prose += prose_in(arena, node)
                node = arena.nodes.end[node]
                continue
            current = node
        elif name == TEXT or name == JOINED_TEXT:
            surveyor.text(arena.span_of(node), arena.decoding_of(node))
        node += 1


@cython.final
cdef class Surveyor(Rendering):
    """Hears what is rendered, and fills an outline."""

    cdef Outline outline
    cdef Node node  # the one being read, or the one after an element that ends
    cdef Node boundary  # the first node after the last boundary between blocks
    cdef int32_t part, box  # the innermost open part, and the innermost that is a box
    cdef int32_t common  # the innermost open part that has the first text of the open block
    cdef Block* block  # the open one, or NULL
    cdef Buffer outer_boxes
    cdef int32_t open_links, open_local_links
    cdef bint owes_space, follows_break, is_new_link
    cdef Objects objects, objects_at_boundary

    def __cinit__(self):
        self.outer_boxes = Buffer()

    cdef int enter(self, Box box, const Element* element) except -1 nogil:
        cdef int note = 0
        cdef Attribute href
        cdef NameId name = element.name
        if name == TAG_IMG:
            self.objects.images += 1
        elif name in (TAG_INPUT, TAG_TEXTAREA):
            self.objects.controls += 1
        elif name in (TAG_IFRAME, TAG_VIDEO, TAG_AUDIO):
            self.objects.embeds += 1
        elif box == LINE_BREAK:
            self.break_line()
        elif name == TAG_A and find_attribute(element.attributes, word("href"), &href):
            note = IS_LINK | (IS_LOCAL_LINK if starts_with(href.value, word("#")) else 0)
            self.open_links += 1
            self.open_local_links += note & IS_LOCAL_LINK != 0
            self.is_new_link = True
        # Only an HTML element has a name here, so a formula stays in its paragraph.
        elif name != NO_NAME and box not in (INLINE, INLINE_BLOCK, QUOTED):
            note = IS_BOX
        if self.part == NONE:
            note |= IS_BOX
        if note & IS_BOX:
            self.end_block()
            (<int32_t*>self.outer_boxes.extend(sizeof(int32_t)))[0] = self.box
            self.box = self.outline.part_count
        self.open_part(name)
        return note

    cdef int leave(self, Box box, int note) except -1 nogil:
        cdef bint has_text = self.close_part()
        self.open_links -= note & IS_LINK != 0
        self.open_local_links -= note & IS_LOCAL_LINK != 0
        if note & IS_BOX:
            self.end_block()
            self.outer_boxes.size -= sizeof(int32_t)
            self.box = (<int32_t*>(self.outer_boxes.data + self.outer_boxes.size))[0]
            self.objects.empty_boxes += not has_text
        return 0

    cdef int write(self, Span text) except -1 nogil:
        cdef Bytes start = skip_blanks(text), end = text.end
        self.owes_space |= start != text.start
        if start == end:
            return 0
        while is_space(end[-1]):
            end -= 1
        if end - start > INT32_MAX - 1 - self.out.size:
            self.meter.refuse_result(self.out.size + (end - start))
        if self.block == NULL:
            self.out.append_byte(LINE_END)
            self.start_block()
        else:
            if self.open_links and not self.block.links and ends_with_colon(self.out.since(0)):
                self.block.label_bytes = self.out.size - self.block.text_start
            if self.owes_space:
                self.out.append_byte(LINE_END if self.follows_break else c' ')
        self.out.append(span(start, end))
        self.block.text_end = self.out.size
        self.block.owner = self.common
        self.block.last_part = self.part
        self.block.line_breaks += self.follows_break
        if self.open_links:
            self.block.links += self.is_new_link or not self.block.links
            self.block.linked_bytes += end - start
            self.block.local_bytes += end - start if self.open_local_links else 0
        self.owes_space = end != text.end
        self.follows_break = self.is_new_link = False
        return 0

    cdef inline int open_part(self, NameId name) except -1 nogil:
        cdef Part* part = <Part*>self.outline.part_buffer.extend(sizeof(Part))
        part.node = self.node
        part.name = name
        part.parent = self.part
        part.first_block = self.outline.block_count - (self.block != NULL)
        part.text_start = self.out.size
        self.outline.parts = <Part*>self.outline.part_buffer.data
        self.part = self.outline.part_count
        self.outline.part_count += 1
        return 0

    cdef inline bint close_part(self) noexcept nogil:
        """Returns whether the part has text. If not, it is removed."""
        cdef Part* part = &self.outline.parts[self.part]
        if self.common == self.part:
            self.common = part.parent
        self.part = part.parent
        part.text_end = self.out.size
        part.end_block = self.outline.block_count
        if part.text_end == part.text_start:
            self.outline.part_count -= 1
            self.outline.part_buffer.size -= sizeof(Part)
            return False
        part.first_block += self.outline.blocks[part.first_block].text_end <= part.text_start
        return True

    cdef inline int start_block(self) except -1 nogil:
        cdef Block* block = <Block*>self.outline.block_buffer.extend(sizeof(Block))
        memset(block, 0, sizeof(Block))
        block.first_node = self.boundary
        block.text_start = self.out.size
        block.box = self.box
        block.first_part = self.common = self.part
        block.before = self.objects_at_boundary
        self.outline.blocks = <Block*>self.outline.block_buffer.data
        self.outline.block_count += 1
        self.block = block
        self.follows_break = False
        return 0

    cdef inline void end_block(self) noexcept nogil:
        if self.block != NULL:
            self.block.end_node = self.node
            self.block.after = self.objects
        self.block = NULL
        self.boundary = self.node
        self.objects_at_boundary = self.objects

    cdef inline void break_line(self) noexcept nogil:
        """Two <br> in a row end a block, as that is how many pages write their paragraphs."""
        if self.follows_break and self.block != NULL:
            self.node += 1
            self.end_block()
        self.follows_break = self.owes_space = True


cdef inline bint ends_with_colon(Span text) noexcept nogil:
    return kind_of(character_at(previous_character(text.end))) == COLON


cdef inline Bytes skip_blanks(Span text) noexcept nogil:
    """Skips white space of any kind, so that a paragraph of `&nbsp;` is not a block."""
    cdef Bytes p = text.start
    while p < text.end and (is_space(p[0]) or p[0] >= 0x80 and kind_of(character_at(p)) == SPACE):
        p += width_at(p)
    return p
