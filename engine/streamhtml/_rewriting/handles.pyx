# binding=False makes the methods plain built-in ones, which are faster to call.
# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The objects that handlers receive. Each is valid only during the handler's call."""

cimport cython
from cpython.object cimport PyTypeObject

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
    """What elements, text fragments and comments have in common.

    Inserted content is escaped as text, unless `html` is true. Only a `Rewriter` can edit: in a
    `Scanner`, the methods that edit raise `TypeError`.
    """

    @property
    def removed(self):
        """Whether a handler has removed or replaced this part of the page."""
        return readable(self).removed

    def stop(self):
        """Calls no more handlers for this page. A `Rewriter` still outputs the rest of it."""
        readable(self).stops = True

    def before(self, content, *, bint html=False):
        """Inserts `content` before this part of the page, as text unless `html` is true."""
        cdef Part part = unwritten(self)
        part.before = added(part.before, content, html)

    def after(self, content, *, bint html=False):
        """Inserts `content` after this part of the page, as text unless `html` is true.

        It goes directly after, and so ahead of anything that earlier calls inserted.
        """
        cdef Part part = editable(self)
        part.after = added(part.after, content, html)

    def replace(self, content, *, bint html=False):
        """Replaces this part of the page with `content`, as text unless `html` is true."""
        cdef Part part = unwritten(self)
        part.replacement = added(None, content, html)
        part.removed = True

    def remove(self):
        """Removes this part of the page. An element is removed with all its content."""
        unwritten(self).removed = True


@cython.final
@cython.no_gc
cdef class Element(Handle):
    """An element, as an `element` or `end` handler receives it.

    It is valid only during the handler's call. In an `end` handler the start tag and the content
    have been written already, so the only edits allowed are `append()` and `after()`.
    """

    def __repr__(self):
        return "<Element, expired>" if self.part is None else f"<Element {self.name}>"

    @property
    def name(self):
        """The tag name, in lower case."""
        return element_of(readable(self)).name()

    @property
    def namespace(self):
        """The element's namespace: `"html"`, `"svg"` or `"math"`."""
        return NAMESPACES[element_of(readable(self)).namespace]

    @property
    def can_have_content(self):
        """Whether the element can have content.

        It is false for a void element such as `<img>`, and for a self-closing one in SVG or MathML.
        """
        return not element_of(readable(self)).is_empty

    @property
    def attrs(self):
        """A read-only mapping from lower-case attribute names to decoded values."""
        return MappingProxyType(element_of(readable(self)).attributes())

    @property
    def text(self):
        """All the text inside the element.

        It is available only in an `end` handler that was registered with `collect_text=True`.
        Elsewhere it raises `ValueError`.
        """
        cdef ElementPart part = element_of(readable(self))
        if part.collected is None or not part.has_ended:
            raise ValueError(
                "an element's text is known only in an end handler that was registered with "
                "collect_text=True"
            )
        if part.text is None:
            part.meter.check_decoding(part.collected.since(part.text_start))
            text = to_str(part.collected.since(part.text_start))
            part.meter.charge_text(text)
            part.text = text
        return part.text

    def get_attribute(self, name, default=None):
        """Returns an attribute's decoded value, or `default`. The name may be in any case."""
        return element_of(readable(self)).attributes().get(lower_case(string(name)), default)

    def has_attribute(self, name):
        """Returns whether the element has the attribute. The name may be in any case."""
        return lower_case(string(name)) in element_of(readable(self)).attributes()

    def set_attribute(self, name, value):
        """Adds an attribute or changes its value.

        The value is escaped. A name that is not valid in HTML raises `ValueError`.
        """
        element_of(unwritten(self)).change(string(name), string(value))

    def remove_attribute(self, name):
        """Removes the attribute, if the element has it."""
        element_of(unwritten(self)).change(string(name), None)

    def prepend(self, content, *, bint html=False):
        """Inserts `content` right after the start tag, as text unless `html` is true."""
        cdef ElementPart part = element_of(unwritten(self))
        part.prepended = added(part.prepended, content, html)

    def append(self, content, *, bint html=False):
        """Inserts `content` at the end of the element's content, as text unless `html` is true."""
        cdef ElementPart part = element_of(editable(self))
        part.appended = added(part.appended, content, html)

    def set_inner_content(self, content, *, bint html=False):
        """Replaces the element's content with `content`, as text unless `html` is true.

        Anything that was prepended or appended earlier is replaced too.
        """
        cdef ElementPart part = element_of(unwritten(self))
        part.prepended = added(None, content, html)
        part.appended = None
        part.content_removed = True

    def unwrap(self):
        """Removes the element's start and end tags, and keeps its content."""
        element_of(unwritten(self)).unwrapped = True


@cython.final
@cython.no_gc
cdef class TextFragment(Handle):
    """A piece of text, as a `text` handler receives it.

    It is a whole text node or, without `whole_text=True`, about 4 KiB of a longer one. It is valid
    only during the handler's call.
    """

    @property
    def text(self):
        """The text, with character references decoded and newlines normalized."""
        cdef Part part = readable(self)
        return part.charset.decode(span_of(part.source), decoding_of(part.mode))

    @property
    def raw(self):
        """The text as it is written in the page, with character references left as they are."""
        cdef Part part = readable(self)
        if part.charset.decoding:
            return to_str(span_of(part.source))
        return to_unicode(part.source, part.charset.legacy or "utf-8")

    @property
    def context(self):
        """The `TextMode` that the text was read in, which tells a script from ordinary text."""
        return MODES[<int>readable(self).mode]

    @property
    def last(self):
        """Whether this is the last fragment of its text node."""
        return readable(self).is_last


@cython.final
@cython.no_gc
cdef class SourceComment(Handle):
    """A comment, as a `comment` handler receives it. It is valid only during the handler's call."""

    @property
    def text(self):
        """The comment's text, without `<!--` and `-->`."""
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
    """Converts a subclass of str to a plain str, so that it cannot override the escaping."""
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


# A compiled class takes its __module__ from this, and pickles may name only public modules.
(<PyTypeObject*>Element).tp_name = "streamhtml.Element"
(<PyTypeObject*>SourceComment).tp_name = "streamhtml.SourceComment"
(<PyTypeObject*>TextFragment).tp_name = "streamhtml.TextFragment"
