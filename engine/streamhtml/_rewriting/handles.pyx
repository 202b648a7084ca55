# Plain built-in methods are called faster.
# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The objects that handlers are given. Each is valid for one call."""

cimport cython

from streamhtml._rewriting.parts cimport ElementPart, lower_case
from streamhtml._tokenizer.machine cimport decoding_of
from streamhtml._base.spans cimport span_of
from streamhtml._tokenizer.text cimport to_str

from types import MappingProxyType

from w3lib.encoding import to_unicode

from streamhtml._dom.arena import NAMESPACES
from streamhtml._tokenizer.tokens import TextMode

cdef tuple MODES = tuple(TextMode)


@cython.no_gc
@cython.freelist(8)
cdef class Handle:
    """Inserted content is text, unless `html` is true."""

    @property
    def removed(self):
        """Whether a handler has removed or replaced this."""
        return readable(self).removed

    def stop(self):
        """Calls no more handlers. A Rewriter passes the rest of the page on."""
        readable(self).stops = True

    def before(self, content, *, bint html=False):
        cdef Part part = unwritten(self)
        part.before = added(part.before, content, html)

    def after(self, content, *, bint html=False):
        """Inserts straight after this, and so before what earlier calls inserted."""
        cdef Part part = editable(self)
        part.after = added(part.after, content, html)

    def replace(self, content, *, bint html=False):
        cdef Part part = unwritten(self)
        part.replacement = added(None, content, html)
        part.removed = True

    def remove(self):
        unwritten(self).removed = True


@cython.final
@cython.no_gc
cdef class Element(Handle):
    """An element, at its start tag or at its end."""

    def __repr__(self):
        return "<Element, expired>" if self.part is None else f"<Element {self.name}>"

    @property
    def name(self):
        """In lower case."""
        return element_of(readable(self)).name()

    @property
    def namespace(self):
        return NAMESPACES[element_of(readable(self)).namespace]

    @property
    def can_have_content(self):
        """False for a void element such as <img>, and for a self-closing one in SVG or MathML."""
        return not element_of(readable(self)).is_empty

    @property
    def attrs(self):
        """The decoded attributes by lower-case name, read-only."""
        return MappingProxyType(element_of(readable(self)).attributes())

    @property
    def text(self):
        """All the text in the element."""
        cdef ElementPart part = element_of(readable(self))
        if part.collected is None or not part.has_ended:
            raise ValueError(
                "an element's text is known only in an end handler that was registered with "
                "collect_text=True"
            )
        return to_str(part.collected.since(part.text_start))

    def get_attribute(self, name, default=None):
        return element_of(readable(self)).attributes().get(lower_case(string(name)), default)

    def has_attribute(self, name):
        return lower_case(string(name)) in element_of(readable(self)).attributes()

    def set_attribute(self, name, value):
        element_of(unwritten(self)).change(string(name), string(value))

    def remove_attribute(self, name):
        element_of(unwritten(self)).change(string(name), None)

    def prepend(self, content, *, bint html=False):
        cdef ElementPart part = element_of(unwritten(self))
        part.prepended = added(part.prepended, content, html)

    def append(self, content, *, bint html=False):
        cdef ElementPart part = element_of(editable(self))
        part.appended = added(part.appended, content, html)

    def set_inner_content(self, content, *, bint html=False):
        """Replaces the content, and whatever was prepended or appended to it."""
        cdef ElementPart part = element_of(unwritten(self))
        part.prepended = added(None, content, html)
        part.appended = None
        part.content_removed = True

    def unwrap(self):
        """Removes the tags and keeps the content."""
        element_of(unwritten(self)).unwrapped = True


@cython.final
@cython.no_gc
cdef class TextFragment(Handle):
    """A text node, or some 4 KiB of a longer one."""

    @property
    def text(self):
        """With character references replaced and newlines normalized."""
        cdef Part part = readable(self)
        return part.charset.decode(span_of(part.source), decoding_of(part.mode))

    @property
    def raw(self):
        """As the source has it."""
        cdef Part part = readable(self)
        if part.charset.decoding:
            return to_str(span_of(part.source))
        return to_unicode(part.source, part.charset.legacy or "utf-8")

    @property
    def context(self):
        """The TextMode that it was read in."""
        return MODES[<int>readable(self).mode]

    @property
    def last(self):
        """Whether the text node ends here."""
        return readable(self).is_last


@cython.final
@cython.no_gc
cdef class SourceComment(Handle):
    @property
    def text(self):
        return readable(self).data()


cdef inline Part readable(Handle handle):
    if handle.part is None:
        raise ValueError(
            f"this {type(handle).__name__} is valid only during the handler's call that it was "
            "given to; keep the values that you need instead"
        )
    return handle.part


cdef inline Part editable(Handle handle):
    cdef Part part = readable(handle)
    if not part.editable:
        raise TypeError("a Scanner only reads a page; edit it with a Rewriter")
    return part


cdef inline Part unwritten(Handle handle):
    cdef Part part = editable(handle)
    if isinstance(part, ElementPart) and element_of(part).has_ended:
        raise ValueError(
            "at its end an element has been written already, and only append() and after() work"
        )
    return part


cdef inline ElementPart element_of(Part part):
    return <ElementPart>part


cdef inline str string(value):
    """Exactly a str, so that no subclass can change how it is escaped."""
    if type(value) is str:
        return value
    if not isinstance(value, str):
        raise TypeError(f"expected a str, not {type(value).__name__}")
    return str.__str__(value)


cdef inline list added(list contents, content, bint is_html):
    if contents is None:
        contents = []
    contents.append((string(content), is_html))
    return contents
