from collections.abc import Mapping
from typing import Literal, TypeVar, final, overload

from streamhtml._tokenizer.tokens import TextMode

_T = TypeVar("_T")

class Handle:
    """What elements, text fragments and comments have in common.

    Inserted content is escaped as text, unless `html` is true. Only a `Rewriter` can edit: in a
    `Scanner`, the methods that edit raise `TypeError`.
    """

    @property
    def removed(self) -> bool:
        """Whether a handler has removed or replaced this part of the page."""

    def stop(self) -> None:
        """Calls no more handlers for this page. A `Rewriter` still outputs the rest of it."""

    def before(self, content: str, *, html: bool = False) -> None:
        """Inserts `content` before this part of the page, as text unless `html` is true."""

    def after(self, content: str, *, html: bool = False) -> None:
        """Inserts `content` after this part of the page, as text unless `html` is true.

        It goes directly after, and so ahead of anything that earlier calls inserted.
        """

    def replace(self, content: str, *, html: bool = False) -> None:
        """Replaces this part of the page with `content`, as text unless `html` is true."""

    def remove(self) -> None:
        """Removes this part of the page. An element is removed with all its content."""

@final
class Element(Handle):
    """An element, as an `element` or `end` handler receives it.

    It is valid only during the handler's call. In an `end` handler the start tag and the content
    have been written already, so the only edits allowed are `append()` and `after()`.
    """

    @property
    def name(self) -> str:
        """The tag name, in lower case."""

    @property
    def namespace(self) -> Literal["html", "svg", "math"]:
        """The element's namespace: `"html"`, `"svg"` or `"math"`."""

    @property
    def can_have_content(self) -> bool:
        """Whether the element can have content.

        It is false for a void element such as `<img>`, and for a self-closing one in SVG or MathML.
        """

    @property
    def attrs(self) -> Mapping[str, str]:
        """A read-only mapping from lower-case attribute names to decoded values."""

    @property
    def text(self) -> str:
        """All the text inside the element.

        It is available only in an `end` handler that was registered with `collect_text=True`.
        Elsewhere it raises `ValueError`.
        """

    @overload
    def get_attribute(self, name: str, default: None = None) -> str | None:
        """Returns an attribute's decoded value, or `default`. The name may be in any case."""

    @overload
    def get_attribute(self, name: str, default: _T) -> str | _T:
        """Returns an attribute's decoded value, or `default`. The name may be in any case."""

    def has_attribute(self, name: str) -> bool:
        """Returns whether the element has the attribute. The name may be in any case."""

    def set_attribute(self, name: str, value: str) -> None:
        """Adds an attribute or changes its value.

        The value is escaped. A name that is not valid in HTML raises `ValueError`.
        """

    def remove_attribute(self, name: str) -> None:
        """Removes the attribute, if the element has it."""

    def prepend(self, content: str, *, html: bool = False) -> None:
        """Inserts `content` right after the start tag, as text unless `html` is true."""

    def append(self, content: str, *, html: bool = False) -> None:
        """Inserts `content` at the end of the element's content, as text unless `html` is true."""

    def set_inner_content(self, content: str, *, html: bool = False) -> None:
        """Replaces the element's content with `content`, as text unless `html` is true.

        Anything that was prepended or appended earlier is replaced too.
        """

    def unwrap(self) -> None:
        """Removes the element's start and end tags, and keeps its content."""

@final
class TextFragment(Handle):
    """A piece of text, as a `text` handler receives it.

    It is a whole text node, or about 4 KiB of a longer one, and is valid only during the handler's
    call.
    """

    @property
    def text(self) -> str:
        """The text, with character references decoded and newlines normalized."""

    @property
    def raw(self) -> str:
        """The text as it is written in the page, with character references left as they are."""

    @property
    def context(self) -> TextMode:
        """The `TextMode` that the text was read in, which tells a script from ordinary text."""

    @property
    def last(self) -> bool:
        """Whether this is the last fragment of its text node."""

@final
class SourceComment(Handle):
    """A comment, as a `comment` handler receives it. It is valid only during the handler's call."""

    @property
    def text(self) -> str:
        """The comment's text, without `<!--` and `-->`."""
