"""Gathers the tags in which a page describes itself."""

cimport cython

from streamhtml._base.spans cimport Span, equal_ignoring_case, length_of, word
from streamhtml._content.reader cimport steps_for
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._structured.markup cimport Markup
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute, next_attribute
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport (
    TAG_HTML,
    TAG_LINK,
    TAG_META,
    TAG_SCRIPT,
    TAG_SVG,
    TAG_TEMPLATE,
    TAG_TIME,
    TAG_TITLE,
)
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, decode

cdef enum:
    LONGEST_VALUE = 8192  # in bytes. No title, name or address is longer.
    LONGEST_PARENT = 512
    MOST_TIMES = 20


@cython.final
cdef class Tags:
    """`metas` has the contents of the <meta> tags by name, in lower case, without empty ones."""

    cdef Markup markup
    cdef readonly dict metas
    cdef readonly list times  # the `datetime` of the first few <time> elements that are empty
    cdef readonly str title, language, canonical
    cdef readonly bint has_scripts

    def __cinit__(self, Markup markup not None):
        cdef Arena arena = markup.arena
        cdef Node node = markup.root, end = arena.nodes.end[markup.root]
        cdef NameId name
        self.markup = markup
        self.metas, self.times = {}, []
        markup.meter.spend((end - node) // 8)
        while node < end:
            name = arena.nodes.name[node]
            if name in (TAG_SVG, TAG_TEMPLATE) or arena.is_dropped(node) and node != markup.root:
                node = arena.nodes.end[node]
                continue
            if name in (TAG_META, TAG_LINK, TAG_TITLE, TAG_HTML, TAG_TIME, TAG_SCRIPT):
                markup.meter.spend(steps_for(arena.span_of(node)))
                self.read(node, name)
            node += 1

    cdef int read(self, Node node, NameId name) except -1:
        cdef Markup markup = self.markup
        cdef Attribute rel
        if name == TAG_META:
            self.read_meta(node)
        elif name == TAG_SCRIPT:
            self.has_scripts = True
        elif name == TAG_TITLE:
            self.title = self.title or markup.text(node)[:LONGEST_VALUE].strip()
        elif name == TAG_HTML:
            written = markup.attribute(node, "lang") or markup.attribute(node, "xml:lang")
            self.language = self.language or written
        elif name == TAG_TIME:
            if len(self.times) < MOST_TIMES and markup.arena.first_child(node) < 0:
                self.times.append(markup.attribute(node, "datetime") or "")
        elif not self.canonical and find_attribute(markup.arena.span_of(node), word("rel"), &rel):
            if equal_ignoring_case(rel.value, word("canonical")):
                self.canonical = markup.attribute(node, "href")
        return 0

    cdef int read_meta(self, Node meta) except -1:
        cdef Span attributes = self.markup.arena.span_of(meta)
        cdef Attribute attribute
        cdef list names = []
        cdef str content = None
        while next_attribute(&attributes, &attribute):
            if length_of(attribute.value) > LONGEST_VALUE:
                continue
            if equal_ignoring_case(attribute.name, word("content")):
                content = self.value_of(&attribute) if content is None else content
            elif (
                equal_ignoring_case(attribute.name, word("name"))
                or equal_ignoring_case(attribute.name, word("property"))
                or equal_ignoring_case(attribute.name, word("itemprop"))
                or equal_ignoring_case(attribute.name, word("http-equiv"))
            ):
                names += self.value_of(&attribute).lower().split()[:3]
        if names == ["name"] and self.is_in_author(meta):
            names = ["author"]
        if content:
            for name in names:
                self.metas.setdefault(name, []).append(content)
        return 0

    cdef int is_in_author(self, Node meta) except -1:
        """Whether its parent is an author in microdata. A long tag is not read for each child."""
        cdef Node parent = self.markup.arena.parent(meta)
        if parent < 0 or length_of(self.markup.arena.span_of(parent)) > LONGEST_PARENT:
            return False
        return "author" in (self.markup.attribute(parent, "itemprop") or "").split()

    cdef str value_of(self, const Attribute* attribute):
        cdef int decoding = ATTRIBUTE_VALUE | self.markup.arena.decoding
        return decode(attribute.value, decoding, self.markup.scratch).strip()
