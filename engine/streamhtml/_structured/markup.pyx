"""What the readers of structured data ask of a tree, within one budget and one max_result."""

cimport cython

from streamhtml._base.meter cimport RESULT_OVERHEAD, RESULTS_WITHOUT_OVERHEAD, size_of_text
from streamhtml._base.spans cimport Span, find_id, length_of, word
from streamhtml._dom.arena cimport HTML5_TREE, NO_NODE
from streamhtml._dom.inspection cimport check
from streamhtml._dom.values cimport string_value
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport (
    TAG_BASE,
    TAG_BODY,
    TAG_HEAD,
    TAG_HTML,
    TAG_META,
    TAG_NOSCRIPT,
    TAG_SCRIPT,
)
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, decode

from urllib.parse import urljoin

cdef enum:
    BYTES_PER_STEP = 32
    STEPS_TO_JOIN_URLS = 500
    # Each URL of the page costs as much as its base is long, even if none of that is in the result.
    LONGEST_BASE = 2048


@cython.final
cdef class Markup:
    """The subtree at `root`, for one call."""

    def __cinit__(self, Arena arena not None, Node root, double budget):
        check(arena, root)
        self.arena = arena
        self.root = root
        self.scratch = Buffer()
        self.meter = Meter(None)
        self.meter.budget = budget
        self.meter.max_result = arena.max_result
        self.meter.parsed = arena.source_length
        self.meter.enter()

    def check_budget(self):
        """To be called before and after work that cannot be interrupted."""
        self.meter.expect_long_step()

    cpdef int charge(self, int64_t characters, int64_t values) except -1:
        self.charged.characters += characters
        self.charged.values += values
        self.meter.spend(1)
        return self.meter.check_result(
            self.charged.characters
            + RESULT_OVERHEAD * max(0, self.charged.values - RESULTS_WITHOUT_OVERHEAD)
        )

    cpdef int charge_text(self, str text) except -1:
        self.meter.spend(len(text) // BYTES_PER_STEP)
        return self.charge(size_of_text(text), 1)

    cpdef str attribute(self, Node element, const char* name):
        """None if there is none. `name` is in lower case."""
        check(self.arena, element)
        cdef Attribute found
        cdef Span source = self.arena.span_of(element)
        self.meter.spend(1 + length_of(source) // BYTES_PER_STEP)
        if not find_attribute(source, word(name), &found):
            return None
        return decode(found.value, ATTRIBUTE_VALUE | self.arena.decoding, self.scratch)

    def text(self, Node node):
        check(self.arena, node)
        self.meter.spend(self.arena.nodes.end[node] - node)
        return string_value(self.arena, node, self.scratch)

    def scripts(self):
        return elements_named(self, TAG_SCRIPT, self.root)

    def heads(self):
        """For each head: the elements whose `prefix` applies to it, and its <meta> elements."""
        cdef Node head, parent
        cdef list heads = []
        for head in elements_named(self, TAG_HEAD, self.root):
            parent = self.arena.parent(head)
            is_in_html = parent != NO_NODE and self.arena.nodes.name[parent] == TAG_HTML
            heads.append(([parent, head] if is_in_html else [head], metas_of(self, head)))
        return heads

    cdef Node top(self) except -1:
        """The document, or the dropped element that `root` is in."""
        cdef Node node = self.root
        while self.arena.parent(node) != NO_NODE:
            node = self.arena.parent(node)
            self.meter.spend(1)
        return node

    cdef str absolute(self, str url):
        if self.base_url is None:
            self.base_url = find_base_url(self)
        self.meter.spend(STEPS_TO_JOIN_URLS + (len(self.base_url) + len(url)) // BYTES_PER_STEP)
        return joined(self.base_url, url, url)


cdef str joined(str base, str url, str if_invalid):
    try:
        return urljoin(base, url.strip(" \t\n\f\r"))
    except ValueError:
        return if_invalid


cdef str find_base_url(Markup markup):
    cdef str url = markup.arena.url or ""
    for base in elements_named(markup, TAG_BASE, 0):
        href = markup.attribute(base, b"href")
        if href is not None:
            return joined(url, href, url) if len(href) <= LONGEST_BASE else url
    return url


cdef list elements_named(Markup markup, NameId name, Node root):
    """In document order, with `root` itself."""
    cdef Arena arena = markup.arena
    cdef const NameId* names = arena.nodes.name
    cdef Node node = root, end = arena.nodes.end[root]
    cdef list found = []
    while node < end:
        markup.meter.spend(1)
        if names[node] == name:
            found.append(node)
        if arena.links is None:
            node = find_id(names + node + 1, names + end, name) - names
        else:
            node = arena.skip_dropped(node + 1, end)
    return found


cdef list metas_of(Markup markup, Node head):
    """The head's own, and those that the html5 tree has moved from it to the body.

    Without scripting, an image in a <noscript> ends the head, and tracking pixels are written so.
    What was left of the head is then at the start of the body.
    """
    cdef Arena arena = markup.arena
    cdef list metas = []
    cdef Node body = arena.next_sibling(head)
    if (
        add_metas(markup, head, metas) == TAG_NOSCRIPT
        and arena.tree_kind == HTML5_TREE
        and not arena.scripting
    ):
        while body != NO_NODE and not arena.is_element(body):
            body = arena.next_sibling(body)
        if body != NO_NODE and arena.nodes.name[body] == TAG_BODY:
            add_metas(markup, body, metas)
    return metas


cdef NameId add_metas(Markup markup, Node parent, list metas) except? 0:
    """Adds the <meta> children, and returns the name of the last child element."""
    cdef Arena arena = markup.arena
    cdef NameId name = 0
    cdef Node child = arena.first_child(parent)
    while child != NO_NODE:
        markup.meter.spend(1)
        if arena.is_element(child):
            name = arena.nodes.name[child]
            if name == TAG_META:
                metas.append(child)
        child = arena.next_sibling(child)
    return name
