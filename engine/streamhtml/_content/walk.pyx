"""Gives a subtree of the DOM to a reader."""

cimport cython

from streamhtml._base.spans cimport Span, find_id, word
from streamhtml._content.addresses cimport Addresses
from streamhtml._content.inner_text cimport InnerText
from streamhtml._content.markdown cimport keep_for_reuse, new_markdown
from streamhtml._content.reader cimport Element, Reader, check_repeats, steps_for
from streamhtml._content.rendering cimport (
    INHERITED,
    INNER_TEXT,
    MARKDOWN,
    PRESERVED,
    default_options,
    white_space_of,
)
from streamhtml._content.table cimport Table
from streamhtml._dom.arena cimport LXML_TREE, NO_NODE, QUIRKS
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport (
    JOINED_TEXT,
    NO_NAME,
    TAG_BASE,
    TAG_TABLE,
    TAG_TEMPLATE,
    TEXT,
)
from streamhtml._tokenizer.text cimport to_str

from streamhtml._content.records import to_records

cdef enum:
    # What a slot of a table takes besides its text, in a list and in a dict.
    BYTES_PER_LIST_ITEM = 16
    BYTES_PER_DICT_ITEM = 64
    NODES_BETWEEN_CHECKS = 16  # of the size of an unfinished result
    SHORT_PAGE = 32768


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Walk:
    """The content that one call reads from one tree, within one budget. It charges no result."""

    def __cinit__(self, Arena arena not None, Meter meter not None):
        arena.require_html()
        self.arena = arena
        self.meter = meter
        self.options = default_options()
        self.last_parent = NO_NODE

    cdef str read(self, Node node, Format format):
        cdef Rendering rendering = rendering_for(self, format)
        rendering.begin(inherits_preformatting(self, node))
        drive(self, rendering, node)
        rendering.finish()
        self.meter.check_decoding(rendering.out.since(0))
        return to_str(rendering.out.since(0))


cdef Rendering rendering_for(Walk walk, Format format):
    cdef Rendering rendering = walk.inner_text if format == INNER_TEXT else walk.markdown
    if rendering is not None:
        return rendering
    if format == INNER_TEXT:
        rendering = walk.inner_text = InnerText(walk.arena.names, walk.meter)
    else:
        rendering = walk.markdown = new_markdown(walk.arena.names, walk.meter, addresses_of(walk))
    rendering.options = walk.options
    rendering.tree_kind = walk.arena.tree_kind
    rendering.in_quirks_mode = walk.arena.quirks == QUIRKS
    return rendering


cdef inline Element element_at(Arena arena, Node node) noexcept:
    if not arena.is_element(node):
        return Element(NO_NAME, word(""), 0)
    return Element(arena.nodes.name[node], arena.span_of(node), arena.nodes.start[node])


cdef int drive(Walk walk, Reader reader, Node root) except -1:
    """A root that is no element, such as a document or a text, is read as if inside one."""
    cdef Arena arena = walk.arena
    cdef Element element = element_at(arena, root)
    cdef Node end = arena.nodes.end[root]
    cdef Node current = root  # the innermost element that is open
    cdef Node node = root + arena.is_element(root)
    cdef NameId name
    cdef int64_t steps, visited = 0
    if not reader.open(&element):
        return 0
    while True:
        node = arena.skip_dropped(node, end)
        while current != root and arena.nodes.end[current] <= node:
            reader.close()
            current = arena.nodes.parent[current]
        if node >= end:
            walk.read_until = max(walk.read_until, end)
            return reader.close()
        steps = steps_for(arena.span_of(node))
        walk.meter.spend(steps)
        if node < walk.read_until:
            walk.repeated_steps += steps
            check_repeats(walk.meter, walk.repeated_steps)
        visited += 1
        if visited % NODES_BETWEEN_CHECKS == 0:
            walk.meter.check_unfinished(reader.size())
        name = arena.nodes.name[node]
        if arena.is_element(node):
            element = element_at(arena, node)
            if not reader.open(&element):
                node = arena.nodes.end[node]
                continue
            current = node
        elif name == TEXT or name == JOINED_TEXT:
            reader.text(arena.span_of(node), arena.decoding_of(node))
        node += 1


cdef int inherits_preformatting(Walk walk, Node node) except -1:
    cdef Arena arena = walk.arena
    cdef Node parent = arena.parent(node)
    cdef int white_space = INHERITED
    node = parent
    while node != NO_NODE and node != walk.last_parent and white_space == INHERITED:
        white_space = white_space_of(arena.nodes.name[node])
        node = arena.parent(node)
        walk.meter.spend(1)
    if white_space != INHERITED or node == NO_NODE:
        walk.last_is_preformatted = white_space == PRESERVED
    walk.last_parent = parent
    return walk.last_is_preformatted


cdef Node find_element(Walk walk, NameId name, Node start, Node end, Node top) except -2:
    """The first in [start, end) that is below `top`, and neither dropped nor in a template."""
    cdef Arena arena = walk.arena
    cdef Node node, ancestor
    while True:
        node = find_id(arena.nodes.name + start, arena.nodes.name + end, name) - arena.nodes.name
        if node == end:
            return NO_NODE
        ancestor = node
        while ancestor != top and not (
            arena.is_dropped(ancestor) or arena.nodes.name[ancestor] == TAG_TEMPLATE
        ):
            ancestor = arena.nodes.parent[ancestor]
            walk.meter.spend(1)
        if ancestor == top:
            return node
        start = arena.nodes.end[ancestor]


cdef Addresses addresses_of(Walk walk):
    cdef Arena arena = walk.arena
    cdef Addresses addresses = Addresses(arena.url)
    cdef Reader reader = Reader(arena.names, walk.meter)
    cdef Element element
    cdef Span href
    cdef Node node = find_element(walk, TAG_BASE, 0, arena.count, 0)
    while node != NO_NODE:
        element = element_at(arena, node)
        if reader.attribute(&element, "href", &href):
            addresses.set_base(href, element.offset if arena.tree_kind == LXML_TREE else 0)
            break
        node = find_element(walk, TAG_BASE, node + 1, arena.count, 0)
    return addresses


cdef int check_node(Arena arena, Node node) except -1:
    if arena is None or not 0 <= node < arena.count:
        raise IndexError(f"there is no node {node}")
    return 0


cdef Walk start_walk(Arena arena, Node node, double budget):
    check_node(arena, node)
    cdef Meter meter = Meter(None)
    meter.budget = budget
    meter.max_result = arena.max_result
    meter.parsed = arena.source_length
    return Walk(arena, meter)


cdef Table read_table(Arena arena, Node node, double budget, bint include_hidden):
    cdef Walk walk = start_walk(arena, node, budget)
    walk.options.include_hidden = include_hidden
    node = find_element(walk, TAG_TABLE, node, arena.nodes.end[node], node)
    if node == NO_NODE:
        raise ValueError("there is no table to read: select a <table>, or an element around one")
    cdef Table table = Table(rendering_for(walk, INNER_TEXT), inherits_preformatting(walk, node))
    drive(walk, table, node)
    return table


def inner_text_of(Arena arena, Node node, double budget, bint include_hidden=False):
    cdef Walk walk = start_walk(arena, node, budget)
    walk.options.include_hidden = include_hidden
    return walk.read(node, INNER_TEXT)


def markdown_of(
    Arena arena,
    Node node,
    double budget,
    bint include_hidden=False,
    bint links=True,
    bint images=True,
):
    cdef Walk walk = start_walk(arena, node, budget)
    walk.options = Options(include_hidden, links, images)
    cdef str markdown = walk.read(node, MARKDOWN)
    if max(arena.source_length, walk.markdown.out.capacity) <= SHORT_PAGE:
        keep_for_reuse(walk.markdown)
    return markdown


def contents_of(Arena arena, places, double budget):
    """For each (node, is_markdown) in document order, its Markdown or else its inner text."""
    cdef Walk walk = start_walk(arena, 0, budget)
    cdef list contents = []
    for node, is_markdown in places:
        check_node(arena, node)
        contents.append(walk.read(node, MARKDOWN if is_markdown else INNER_TEXT))
        walk.meter.charge_text(contents[-1])
    return contents


def table_of(Arena arena, Node node, double budget, bint include_hidden=False):
    """The rows of a table, or of the first table in a node."""
    return read_table(arena, node, budget, include_hidden).rows(BYTES_PER_LIST_ITEM)


def records_of(Arena arena, Node node, double budget, bint include_hidden=False):
    cdef Table table = read_table(arena, node, budget, include_hidden)
    rows = table.rows(BYTES_PER_DICT_ITEM)
    return to_records(rows, table.shapes())
