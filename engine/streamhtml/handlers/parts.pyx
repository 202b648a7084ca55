"""The part of a page that handlers are called for, with the edits that they have asked for.

A part owns a copy of its source, so nothing that a handler does can reach a stale pointer.
"""

cimport cython
from libc.stdint cimport UINT64_MAX

from streamhtml.handlers.output cimport ascii_span, is_ascii
from streamhtml.tokenizer.attributes cimport Attribute, next_attribute
from streamhtml.tokenizer.spans cimport (
    Bytes,
    Span,
    find_any,
    is_space,
    length_of,
    span,
    span_of,
    word,
)
from streamhtml.tokenizer.text cimport ATTRIBUTE_VALUE, first_encoded

import re
import string

from streamhtml.handlers.escaping import escape_attribute

cdef object BAD_IN_NAME = re.compile("[\0- \"'/<=>\x7f]")
cdef dict LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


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
        for name, value in (self.changes or {}).items():
            apply_change(attrs, name, value)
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
            if key != name:
                self.spellings = self.spellings or {}
                self.spellings[key] = name
            if not is_ascii(name):
                length_bit = UINT64_MAX
        if self.changes is None:
            self.changes = {}
        self.changes[key] = value
        self.changed_lengths |= length_bit
        if self.attrs is not None:
            apply_change(self.attrs, key, value)
        return 0

    cdef int write_start_tag(self, Output output) except -1:
        """Attributes that were not changed keep their bytes, and so do the gaps between them."""
        cdef Span source = span_of(self.source)
        if self.changes is None:
            return output.write(source)
        cdef Span rest = data_of(self)
        cdef Bytes unwritten = source.start
        cdef Bytes gap = rest.start
        cdef Attribute attribute
        cdef set replaced = None
        cdef bint after_removal = False
        cdef bint awaits_value = False
        while next_attribute(&rest, &attribute):
            name = changed_name(self, attribute.name)
            if name is not None and (self.changes[name] is None or name in (replaced or ())):
                output.write(span(unwritten, gap))
                unwritten = gap = attribute.end
                after_removal = True
                continue
            if after_removal:
                write_gap_after_removal(output, span(gap, attribute.name.start))
                unwritten = attribute.name.start
                after_removal = False
            if name is None:
                awaits_value = attribute.has_value and attribute.value.start == rest.end
            else:
                output.write(span(unwritten, attribute.name.end))
                write_value(output, self.changes[name])
                unwritten = attribute.end
                replaced = replaced or set()
                replaced.add(name)
            gap = attribute.end
        output.write(span(unwritten, gap))
        for name, value in self.changes.items():
            if value is not None and (replaced is None or name not in replaced):
                if awaits_value:
                    output.append(word('""'))
                output.append(word(" "))
                output.append_text(self.spellings.get(name, name) if self.spellings else name, True)
                write_value(output, value)
                awaits_value = after_removal = False
        if after_removal and gap[0] == c'/':
            output.append(word(" "))
        return output.append(span(gap, source.end))


cdef inline bint is_simple_name(str name):
    cdef Py_UCS4 character
    for character in name:
        if not ("a" <= character <= "z" or "0" <= character <= "9" or character == "-"):
            return False
    return len(name) > 0


cdef inline str changed_name(ElementPart part, Span written):
    """The decoded name, if that attribute is set or removed."""
    if not part.changed_lengths >> length_of(written) % 64 & 1:
        return None
    name = part.charset.name(written)
    return name if name in part.changes else None


cdef str lower_case(str name):
    return name if is_simple_name(name) else name.translate(LOWER_CASE)


cdef inline Span data_of(Part part):
    cdef Bytes source = span_of(part.source).start
    return span(source + part.data_start, source + part.data_end)


cdef int apply_change(dict attrs, str name, str value) except -1:
    if value is None:
        attrs.pop(name, None)
    else:
        attrs[name] = value
    return 0


cdef int write_gap_after_removal(Output output, Span gap) except -1:
    """The attribute after a removed one must not become part of the one before that."""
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
