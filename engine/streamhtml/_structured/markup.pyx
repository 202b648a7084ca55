"""What the readers of structured data ask of a tree, within one budget and one max_result."""

cimport cython

from streamhtml._base.meter cimport RESULT_OVERHEAD, RESULTS_WITHOUT_OVERHEAD, size_of_text
from streamhtml._base.spans cimport Span, find_any, find_id, length_of, word
from streamhtml._dom.arena cimport NO_NODE
from streamhtml._dom.inspection cimport check
from streamhtml._dom.values cimport string_value
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport TAG_BASE, TAG_HEAD, TAG_HTML, TAG_META, TAG_SCRIPT
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, decode

from urllib.parse import urljoin

from streamhtml._content.urls import base_for_addresses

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
        arena.require_html()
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

    def charge_pairs(self, list pairs not None):
        for key, value in pairs:
            self.charge_text(key)
            self.charge_text(value)

    def total(self):
        """The characters and the values that have been charged."""
        return self.charged.characters, self.charged.values

    def forget_charges(self):
        """For when what has been read is only the material of the result."""
        self.charged = Size(0, 0)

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

    def scripts_of_type(self, str media_type not None):
        """`media_type` is in lower case. A script's may have parameters."""
        cdef list found = []
        for script in elements_named(self, TAG_SCRIPT, self.root):
            written = self.attribute(script, b"type")
            if written is not None and len(written) >= len(media_type):
                if written.partition(";")[0].strip().lower() == media_type:
                    found.append(script)
        return found

    def meta_tags(self):
        """Lists of (key, content): by `property`, by a `name` with a prefix, and Twitter's."""
        cdef list properties = [], names = [], cards = []
        cdef Span source
        for meta in elements_named(self, TAG_META, self.root):
            source = self.arena.span_of(meta)
            key = self.attribute(meta, b"property")
            name = self.attribute(meta, b"name") if may_have_prefix(source) else None
            if key is None and (name is None or ":" not in name):
                continue
            content = self.attribute(meta, b"content")
            if content is not None:
                if key is not None:
                    properties.append((key, content))
                elif not name.startswith("twitter:"):
                    names.append((name, content))
            card = name if name is not None and name.startswith("twitter:") else key
            if card is not None and card.startswith("twitter:"):
                content = self.attribute(meta, b"value") if content is None else content
                if content is not None:
                    cards.append((card, content))
        return properties, names, cards

    def prefixes(self):
        """The `prefix` attributes of the page's <html> and <head> elements."""
        cdef Node top = self.top()
        declarers = elements_named(self, TAG_HTML, top) + elements_named(self, TAG_HEAD, top)
        return list(filter(None, [self.attribute(element, b"prefix") for element in declarers]))

    def move_to_top(self):
        """Makes the whole page the subtree. Returns False if it already was."""
        cdef Node root = self.root
        self.root = self.top()
        return self.root != root

    cdef Node top(self) except -1:
        """The document, or the dropped element that `root` is in."""
        cdef Node node = self.root
        while self.arena.parent(node) != NO_NODE:
            node = self.arena.parent(node)
            self.meter.spend(1)
        return node

    cpdef str absolute(self, str url):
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
    cdef str url = base_for_addresses(markup.arena.url)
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


cdef inline bint may_have_prefix(Span source) noexcept:
    return find_any(source.start, source.end, c':', c'&', c'&') < source.end
