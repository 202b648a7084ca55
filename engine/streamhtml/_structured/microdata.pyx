"""Microdata: https://html.spec.whatwg.org/multipage/microdata.html

Where extruct departs from the standard, in shapes, order and a few values, this follows extruct.
The exception is an item that several others refer to, which extruct gives only to the first.

The work is linear in the page plus the result, and nothing recurses.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from streamhtml._base.spans cimport Bytes, Span, equal_ignoring_case, length_of, span_at, word
from streamhtml._structured.markup cimport Markup, Size
from streamhtml._dom.arena cimport NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport Attribute, next_attribute
from streamhtml._tokenizer.names cimport NameId, known_id, mark_names
from streamhtml._tokenizer.tags cimport JOINED_TEXT, KNOWN_NAMES, TEXT
from streamhtml._tokenizer.text cimport append_decoded, to_str

include "microdata_parts/elements.pxi"
include "microdata_parts/text.pxi"
include "microdata_parts/values.pxi"


@cython.final
@cython.internal
cdef class OpenItem:
    """An item whose properties are being read."""

    cdef Marked element
    cdef list sources  # the elements that give its properties
    cdef Py_ssize_t position  # in `sources`
    cdef dict values  # a list for each name
    cdef Size charged_before


def read_microdata(Markup markup not None):
    """The items at or below the root that are not the value of an earlier item's property."""
    if not may_have_items(markup):
        return []
    cdef Index index = Index(markup, markup.root, False)
    if index.has_references:
        index = Index(markup, markup.top(), True)
    read_texts(markup, index.elements)

    cdef Node end = markup.arena.nodes.end[markup.root]
    cdef Marked element
    cdef list items = []
    for element in index.elements:
        if element.is_item and not element.is_opened and markup.root <= element.node < end:
            read_item(markup, index, element)
            items.append(element.value)
    return items


cdef int read_item(Markup markup, Index index, Marked outermost) except -1:
    cdef list stack = [open_item(markup, index, outermost)]
    cdef OpenItem item
    cdef Marked source
    while stack:
        item = stack[-1]
        if item.position == len(item.sources):
            close_item(markup, stack.pop())
            if stack:
                add_property(markup, stack[-1], True)
            continue
        source = item.sources[item.position]
        if source.is_item and not source.is_opened:
            stack.append(open_item(markup, index, source))
        elif not source.is_item and source.value is None:
            source.charged = markup.charged
            source.value = value_of(markup, source)
            source.charged = charged_since(markup, source.charged)
            add_property(markup, item, True)
        else:
            add_property(markup, item, False)
    return 0


cdef OpenItem open_item(Markup markup, Index index, Marked element):
    cdef OpenItem item = OpenItem()
    element.is_opened = True
    item.element = element
    item.values = {}
    item.charged_before = markup.charged
    item.sources = list(index.properties[element.node])
    markup.charge(0, 1 + len(item.sources))
    for name in element.references:
        if name in index.ids:
            referred = index.properties_at(index.ids[name])
            markup.charge(0, len(referred))
            item.sources += referred
    return item


cdef int add_property(Markup markup, OpenItem item, bint is_charged) except -1:
    """Adds the next source's value under each of its names. `is_charged`: once, when it was made.

    A value that is used again is the same object, but is charged in full, because whoever writes
    the result out pays for each use. An item that is still open has the value None, which is what
    breaks a cycle of references.
    """
    cdef Marked source = item.sources[item.position]
    item.position += 1
    for name in source.names:
        markup.charge_text(name)
        if not is_charged:
            markup.charge(source.charged.characters, source.charged.values)
        is_charged = False
        item.values.setdefault(name, []).append(source.value)
    return 0


cdef int close_item(Markup markup, OpenItem item) except -1:
    cdef Marked element = item.element
    cdef dict result = {}
    cdef list types = words_of(markup, element.node, b"itemtype")
    if types:
        result["type"] = one_or_all([charged(markup, name) for name in types])
        identifier = markup.attribute(element.node, b"itemid")
        if identifier:
            result["id"] = charged(markup, identifier.strip())
    if item.values:
        result["properties"] = {name: one_or_all(values) for name, values in item.values.items()}
    else:
        result["value"] = value_of(markup, element)
    element.value = result
    element.charged = charged_since(markup, item.charged_before)
    return 0


cdef inline object one_or_all(list values):
    return values[0] if len(values) == 1 else values


cdef inline Size charged_since(Markup markup, Size before) noexcept:
    cdef Size now = markup.charged
    return Size(now.characters - before.characters, now.values - before.values)
