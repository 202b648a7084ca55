"""Writes the kept blocks, by giving the writers a copy of the tree with all else dropped."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from streamhtml._article.choice cimport Choice, Role
from streamhtml._article.outline cimport NONE, Block, Outline, Part
from streamhtml._article.purposes cimport Hints, purpose_of
from streamhtml._article.words cimport Lexicon
from streamhtml._content.reader cimport steps_for
from streamhtml._content.rendering cimport INNER_TEXT, MARKDOWN, Options
from streamhtml._content.walk cimport Walk
from streamhtml._dom.arena cimport DROPPED, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.names cimport NameId, mark_names
from streamhtml._tokenizer.tags cimport (
    KNOWN_NAMES,
    TAG_BASE,
    TAG_BUTTON,
    TAG_DIV,
    TAG_HR,
    TAG_IMG,
    TAG_MATH,
    TAG_PICTURE,
    TAG_PRE,
    TAG_RT,
    TAG_SCRIPT,
    TAG_SELECT,
    TAG_SVG,
    TAG_TABLE,
)

from streamhtml._article import vocabulary

cdef enum:
    MOST_BLOCKS_IN_FIGURE = 3

# The elements that shape the Markdown of what is in them.
cdef enum:
    TABLE_PART = 1
    OTHER_SHAPE = 2

cdef uint32_t shapes[<int>KNOWN_NAMES]
mark_names(shapes, "caption table tbody td tfoot th thead tr", TABLE_PART)
mark_names(shapes, "a b blockquote em h1 h2 h3 h4 h5 h6 i li ol strong ul", OTHER_SHAPE)

cdef Hints CLUTTER = vocabulary.hints(vocabulary.CLUTTER + " author")
cdef Hints FIGURE = vocabulary.hints("figure caption media")
cdef Lexicon NO_WORDS = Lexicon(())


def write_excerpt(Choice choice not None, bint links, bint images):
    """Returns the text and the Markdown."""
    if choice.first == NONE:
        return "", ""
    cdef Outline outline = choice.m.outline
    cdef Walk walk = Walk(Excerpt(choice).copy_tree(), outline.meter)
    walk.options = Options(outline.includes_hidden, links, images)
    cdef str text = walk.read(outline.parts[0].node, INNER_TEXT)
    outline.meter.charge_text(text)
    walk.read_until = 0  # The second reading is no repeat of a nested match.
    cdef str markdown = walk.read(outline.parts[0].node, MARKDOWN)
    outline.meter.charge_text(markdown)
    return text, markdown


@cython.final
cdef class Excerpt:
    """Knows which nodes are wanted."""

    cdef Choice choice
    cdef Outline outline
    cdef Arena arena
    cdef uint8_t* is_wanted  # for each node
    cdef int32_t top  # the innermost part that has all of the kept blocks

    def __cinit__(self, Choice choice not None):
        self.choice = choice
        self.outline = choice.m.outline
        self.arena = self.outline.arena
        self.is_wanted = <uint8_t*>choice.m.allocate(self.arena.count, 1)
        self.top = self.outline.blocks[choice.first].box
        while self.outline.parts[self.top].end_block <= choice.last:
            self.top = self.outline.parts[self.top].parent
        self.want_text()
        self.want_illustrations()

    cdef inline void want(self, Node start, Node end) noexcept:
        memset(self.is_wanted + start, True, end - start)

    cdef void want_text(self) noexcept:
        cdef int32_t index
        cdef Node end = 0
        cdef const Block* blocks = self.outline.blocks
        cdef const Role* roles = self.choice.roles
        cdef const Part* part
        for index in range(self.choice.first, self.choice.last + 1):
            if self.choice.is_kept[index]:
                self.want(blocks[index].first_node, blocks[index].end_node)
        # A structure needs its empty cells and items too.
        for index in range(self.outline.part_count):
            part = &self.outline.parts[index]
            if roles[index].structure == index and part.node >= end and self.is_all_kept(index):
                if roles[index].is_whole or part.name == TAG_TABLE:
                    end = self.arena.nodes.end[part.node]
                    self.want(part.node, end)

    cdef int want_illustrations(self) except -1:
        """Wants the images, formulas and rules between blocks, from the headline to the end."""
        cdef const Part* parts = self.outline.parts
        cdef int32_t block, host = 0, next_part = 1
        cdef int32_t headline = self.choice.m.headline, count = self.outline.block_count
        cdef int32_t first = min(headline + 1, self.choice.first) or self.choice.first
        cdef Node end, node = 0
        for block in range(first, self.choice.last + 2):
            node = self.outline.blocks[block - 1].end_node if block else parts[0].node
            end = self.arena.nodes.end[parts[0].node]
            if block < count:
                # An image may be in the same block as its caption.
                end = self.outline.blocks[block].first_node
                if block <= self.choice.last and not self.choice.is_kept[block]:
                    end = self.outline.blocks[block].end_node
            while node < end:
                while next_part < self.outline.part_count and parts[next_part].node <= node:
                    host, next_part = next_part, next_part + 1
                while self.arena.nodes.end[parts[host].node] <= node:
                    host = parts[host].parent
                node = self.consider(node, host, self.choice.first < block <= self.choice.last)
        return 0

    cdef Node consider(self, Node node, int32_t host, bint is_amid_text) except -1:
        """Returns the next node to consider. `host` is the innermost part around this one."""
        cdef NameId name = self.arena.nodes.name[node]
        cdef Node end = self.arena.nodes.end[node]
        if not self.arena.is_element(node) or node == self.outline.parts[host].node:
            return node + 1
        if not self.may_illustrate(host):
            return end
        self.outline.meter.spend(steps_for(self.arena.span_of(node)))
        if purpose_of(name, self.arena.span_of(node), NO_WORDS, None).hints & CLUTTER:
            return end
        if name in (TAG_IMG, TAG_PICTURE, TAG_MATH, TAG_SCRIPT) or name == TAG_HR and is_amid_text:
            self.want(node, end)
            return end
        return node + 1

    cdef bint may_illustrate(self, int32_t host) noexcept:
        """Whether the part is in the content, or is a figure there whose caption was dropped."""
        cdef const Part* part = &self.outline.parts[host]
        cdef int32_t wider = self.choice.m.settings[host].wider
        cdef Hints hints = self.choice.m.settings[host].hints
        if self.choice.kept_within(host):
            return host >= self.top
        if part.end_block - part.first_block > MOST_BLOCKS_IN_FIGURE or hints & CLUTTER:
            return False
        return hints & FIGURE and self.choice.kept_within(wider) and (
            2 * self.choice.m.within(host).linked <= self.choice.m.within(host).size
        )

    cdef Arena copy_tree(self):
        cdef Arena copy = self.arena.copy()
        cdef Node node, root = self.outline.parts[0].node
        cdef Node end = copy.nodes.end[root]
        cdef NameId name
        self.outline.meter.spend(copy.count)
        for node in reversed(range(root + 1, end)):
            name = copy.nodes.name[node]
            if name in (TAG_RT, TAG_SELECT, TAG_SVG):  # which the outline leaves out too
                copy.nodes.flags[node] |= DROPPED
            elif self.is_wanted[node] or name == TAG_BASE:
                self.is_wanted[node] = self.is_wanted[copy.nodes.parent[node]] = True
        for node in range(root + 1, end):
            if self.is_wanted[node]:
                continue
            # What stood between two runs of text must still keep them apart.
            if copy.is_element(node) and self.is_wanted[copy.nodes.parent[node]]:
                make_plain(copy, node)
            else:
                copy.nodes.flags[node] |= DROPPED
        self.remove_layout(copy)
        return copy

    cdef void remove_layout(self, Arena copy) noexcept:
        """What merely holds the content, such as a cell or an item, must not shape its Markdown."""
        cdef int32_t index, structure
        cdef const Part* part
        for index in range(self.outline.part_count):
            part, structure = &self.outline.parts[index], self.choice.roles[index].structure
            if self.choice.roles[index].is_whole:
                if part.name == TAG_BUTTON and self.outline.parts[structure].name == TAG_PRE:
                    copy.nodes.flags[part.node] |= DROPPED
            elif index <= self.top and self.choice.kept_within(index):
                if shape_of(part.name):
                    make_plain(copy, part.node)
            elif shape_of(part.name) == TABLE_PART and structure != NONE:
                if not self.is_all_kept(structure):
                    make_plain(copy, part.node)

    cdef inline bint is_all_kept(self, int32_t index) noexcept:
        cdef const Part* part = &self.outline.parts[index]
        return self.choice.kept_within(index) == part.end_block - part.first_block


cdef inline uint32_t shape_of(NameId name) noexcept:
    return shapes[name] if name < KNOWN_NAMES else 0


cdef inline void make_plain(Arena copy, Node element) noexcept:
    """Makes it a <div> with no attributes."""
    copy.nodes.name[element] = TAG_DIV
    copy.nodes.length[element] = 0
