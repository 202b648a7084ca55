"""The part of a page that handlers are called for, with the edits that they have asked for.

A part owns a copy of its source, so nothing that a handler does can reach a stale pointer.
"""

cimport cython
from libc.stdint cimport UINT64_MAX

from streamhtml._rewriting.output cimport ascii_span, is_ascii
from streamhtml._tokenizer.attributes cimport Attribute, next_attribute
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    find_any,
    find_letters,
    is_space,
    length_of,
    span,
    span_of,
    word,
)
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, first_encoded

import re
import string

from streamhtml._rewriting.escaping import escape_attribute

cdef object BAD_IN_NAME = re.compile("[\0- \"'/<=>\x7f]")
cdef dict LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Change:
    pass


@cython.no_gc
cdef class Part:
    """A fragment of text or a comment, unless it is an ElementPart."""

    cdef str data(self):
        return self.charset.decode(data_of(self), 0)


@cython.final
@cython.no_gc
cdef class ElementPart(Part):
    cdef str name(self):
        return self.charset.name(span(span_of(self.source).start + 1, data_of(self).start))

    cdef dict attributes(self):
        cdef Span rest = data_of(self)
        cdef Attribute attribute
        if self.attrs is not None:
            return self.attrs
        cdef dict attrs = {}
        while next_attribute(&rest, &attribute):
            name = self.charset.name(attribute.name)
            if name not in attrs:
                attrs[name] = self.charset.decode(attribute.value, ATTRIBUTE_VALUE)
        if self.first_change is not None:
            apply_change(attrs, self.first_change)
        for change in (self.later_changes or {}).values():
            apply_change(attrs, change)
        self.attrs = attrs
        return attrs

    cdef int change(self, str name, str value) except -1:
        """Sets an attribute, or removes it if `value` is None."""
        cdef str key = name
        cdef uint64_t length_bit = 1ULL << len(name) % 64
        if not is_simple_name(name):
            if value is not None and (not name or BAD_IN_NAME.search(name)):
                raise ValueError(f"{name!r} is not a valid attribute name")
            key = lower_case(name)
            if not is_ascii(name):
                length_bit = UINT64_MAX
        cdef Change change = find_change(self, key)
        if change is None:
            change = add_change(self, key)
        if key != name:
            change.spelling = name
        change.value = value
        self.changed_lengths |= length_bit
        if self.attrs is not None:
            apply_change(self.attrs, change)
        return 0

    cdef int write_start_tag(self, Output output) except -1:
        """Attributes that were not changed keep their bytes, and so do the gaps between them."""
        cdef Span source = span_of(self.source)
        if self.first_change is None:
            return output.write(source)
        cdef Span rest = data_of(self)
        cdef Bytes unwritten = source.start
        cdef Bytes gap = rest.start
        cdef Attribute attribute
        cdef Change change
        cdef bint after_removal = False
        cdef bint awaits_value = False
        if keeps_every_attribute(self):
            gap = rest.start = rest.end
        while next_attribute(&rest, &attribute):
            change = change_of(self, attribute.name)
            if change is not None and (change.value is None or change.is_written):
                output.write(span(unwritten, gap))
                unwritten = gap = attribute.end
                after_removal = True
                continue
            if after_removal:
                write_gap_after_removal(output, span(gap, attribute.name.start))
                unwritten = attribute.name.start
                after_removal = False
            if change is None:
                awaits_value = attribute.has_value and attribute.value.start == rest.end
            else:
                output.write(span(unwritten, attribute.name.end))
                write_value(output, change.value)
                unwritten = attribute.end
                change.is_written = True
            gap = attribute.end
        output.write(span(unwritten, gap))
        cdef bint has_added = add_attribute(output, self.first_change, awaits_value)
        if self.later_changes is not None:
            for change in self.later_changes.values():
                has_added |= add_attribute(output, change, awaits_value and not has_added)
        if after_removal and not has_added and gap[0] == c'/':
            output.append(word(" "))
        return output.append(span(gap, source.end))


cdef inline bint is_simple_name(str name):
    if not is_ascii(name):
        return False
    cdef Span text = ascii_span(name)
    for byte in text.start[:length_of(text)]:
        if not (c'a' <= byte <= c'z' or c'0' <= byte <= c'9' or byte == c'-'):
            return False
    return length_of(text) > 0


cdef inline Change find_change(ElementPart part, str name):
    if part.first_change is None or part.first_change.name == name:
        return part.first_change
    return None if part.later_changes is None else part.later_changes.get(name)


cdef inline Change add_change(ElementPart part, str name):
    cdef Change change = Change.__new__(Change)
    change.name = change.spelling = name
    if part.first_change is None:
        part.first_change = change
    elif part.later_changes is None:
        part.later_changes = {name: change}
    else:
        part.later_changes[name] = change
    return change


cdef inline Change change_of(ElementPart part, Span written):
    if not part.changed_lengths >> length_of(written) % 64 & 1:
        return None
    return find_change(part, part.charset.name(written))


cdef inline bint keeps_every_attribute(ElementPart part) except -1:
    """Whether a quick test shows that the only change adds an attribute, at the tag's end."""
    cdef Span attributes = data_of(part)
    return (
        part.later_changes is None
        and attributes.end[-1] == c'"'
        and is_ascii(part.first_change.name)
        and not may_contain(attributes, ascii_span(part.first_change.name))
    )


cdef inline bint may_contain(Span text, Span name) noexcept:
    """False only if `name` is not in `text`, in any case."""
    return length_of(name) < 3 or find_letters(text.start, text.end, name.start) != text.end


cdef str lower_case(str name):
    return name if is_simple_name(name) else name.translate(LOWER_CASE)


cdef inline Span data_of(Part part) noexcept:
    cdef Bytes source = span_of(part.source).start
    return span(source + part.data_start, source + part.data_end)


cdef int apply_change(dict attrs, Change change) except -1:
    if change.value is None:
        attrs.pop(change.name, None)
    else:
        attrs[change.name] = change.value
    return 0


cdef inline bint add_attribute(Output output, Change change, bint after_equals_sign) except -1:
    """Writes the attribute if the change adds a new one, and returns whether it did."""
    if change.value is None or change.is_written:
        return False
    if after_equals_sign:
        output.append(word('""'))
    output.append(word(" "))
    output.append_text(change.spelling, True)
    write_value(output, change.value)
    return True


cdef int write_gap_after_removal(Output output, Span gap) except -1:
    """Writes a separator, so that the attributes on either side of a removed one do not merge."""
    if gap.end[0] == c'=':
        return output.write(word(" /"))
    if not (length_of(gap) and is_space(gap.start[0])):
        output.write(word(" "))
    return output.write(gap)


cdef int write_value(Output output, str value) except -1:
    if not is_ascii(value) or needs_escaping(ascii_span(value)):
        value = escape_attribute(value)
    output.append(word('="'))
    output.append_text(value, False)
    return output.append(word('"'))


cdef inline bint needs_escaping(Span value) noexcept:
    return (
        first_encoded(value, ATTRIBUTE_VALUE) != value.end
        or find_any(value.start, value.end, c'"', c'<', c'>') != value.end
    )
