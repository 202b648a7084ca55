"""A parsed page, and read-only handles on its nodes."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any, Literal

from streamhtml._api.selecting import check_query, select
from streamhtml._api.source_map import SourceMap
from streamhtml._article import Article, article_of
from streamhtml._content import walk
from streamhtml._dom import inspection, navigation
from streamhtml._dom.arena import QUIRKS_MODES, Arena
from streamhtml._structured import schema_objects_of, script_data_of, structured_data_of
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml._tokenizer.positions import Position
from streamhtml._tokenizer.tokens import Doctype
from streamhtml._xpath.compiler import css_to_xpath
from streamhtml.errors import DocumentClosed, NotInProfile
from streamhtml.limits import Limits

Kind = Literal[
    "document", "fragment", "doctype", "element", "text", "comment", "processing_instruction"
]

_LONGEST_IN_REPR = 40


class Document:
    """A parsed page, as `parse()` returns it. Any number of threads may read it at once.

    Its memory is freed by `close()`, at the end of a `with` block, or when nothing refers to it or
    to any of its nodes.
    """

    __slots__ = ("__weakref__", "_errors", "_limits", "_open_arena", "_profile", "_source_map")

    def __init__(
        self,
        arena: Arena,
        limits: Limits,
        profile: str,
        source_map: SourceMap | None,
        errors: list[ParseError] | None,
    ) -> None:
        self._open_arena: Arena | None = arena
        self._limits = limits
        self._profile = profile
        self._source_map = source_map
        self._errors = errors

    @property
    def root(self) -> Node:
        """The document node, or the fragment node if this came from `parse_fragment()`."""
        self._arena()
        return Node(self, 0)

    @property
    def quirks_mode(self) -> str:
        """The document's quirks mode: `"no"`, `"limited"` or `"quirks"`.

        It is always `"no"` for a fragment and for the lxml tree.
        """
        return QUIRKS_MODES[self._arena().quirks]

    @property
    def errors(self) -> list[ParseError]:
        """The parse errors that the HTML standard names, in order.

        It raises `NotInProfile` unless the page was parsed with `profile="diagnostic"`.
        """
        self._arena()
        if self._errors is None:
            raise NotInProfile("errors", self._profile, "diagnostic")
        return list(self._errors)

    @property
    def nbytes(self) -> int:
        """The bytes of memory that the tree takes, not counting the page's own UTF-8."""
        return self._arena().nbytes

    @property
    def text(self) -> str:
        """All the text in the document. The same as `root.text`."""
        return self.root.text

    @property
    def html(self) -> str:
        """The whole document, serialized as HTML. The same as `root.html`."""
        return self.root.html

    def inner_text(self, *, include_hidden: bool = False) -> str:
        """The whole page's text as a browser lays it out. See `Node.inner_text()`."""
        return walk.inner_text_of(*self._place(), include_hidden)

    def markdown(
        self, *, include_hidden: bool = False, links: bool = True, images: bool = True
    ) -> str:
        """The whole page as Markdown. See `Node.markdown()`."""
        return walk.markdown_of(*self._place(), include_hidden, links, images)

    def structured_data(self) -> dict[str, list[Any]]:
        """The whole page's JSON-LD, microdata and `<meta>` data. See `Node.structured_data()`."""
        return structured_data_of(*self._place())

    def schema_objects(self, *types: str) -> list[dict[str, Any]]:
        """The whole page's objects of those schema.org types. See `Node.schema_objects()`."""
        return schema_objects_of(*self._place(), types=types)

    def script_data(self, name: str) -> Any:
        """What the page's scripts hold under a name. See `Node.script_data()`."""
        return script_data_of(*self._place(), name=name)

    def article(self, *, links: bool = True, images: bool = True) -> Article:
        """The page's main content and its metadata. See `Node.article()`."""
        return article_of(*self._place(), links, images)

    def css(self, query: str) -> list[Any]:
        """Runs a CSS selector on the whole document. See `Node.css()`."""
        return self.root.css(query)

    def css_first(self, query: str) -> Any:
        """Returns the first result of `css()`, or `None` if there is none."""
        return self.root.css_first(query)

    def xpath(self, query: str, /, **variables: object) -> list[Any]:
        """Runs an XPath expression on the whole document. See `Node.xpath()`."""
        return self.root.xpath(query, **variables)

    def close(self) -> None:
        """Frees the tree. Using the document or its nodes afterwards raises `DocumentClosed`."""
        self._open_arena = self._source_map = self._errors = None

    def __enter__(self) -> Document:
        self._arena()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        arena = self._open_arena
        if arena is None:
            return "<Document, closed>"
        return f"<Document, {arena.tree} tree of {len(arena):,} nodes>"

    def _arena(self) -> Arena:
        """The tree. The caller's reference keeps it alive even if another thread calls close()."""
        arena = self._open_arena
        if arena is None:
            raise DocumentClosed
        return arena

    def _place(self) -> tuple[Arena, int, float]:
        return self._arena(), 0, self._limits.budget or inf

    def _positions(self) -> SourceMap:
        source_map = self._source_map
        self._arena()
        if source_map is None:
            raise NotInProfile("positions", self._profile, "source_mapped")
        return source_map


class Node:
    """A read-only node of a `Document`. Two `Node` objects for the same node are equal."""

    __slots__ = ("_document", "_index")

    def __init__(self, document: Document, index: int) -> None:
        self._document = document
        self._index = index

    @property
    def kind(self) -> Kind:
        """What kind of node this is.

        One of `"document"`, `"fragment"`, `"doctype"`, `"element"`, `"text"`, `"comment"` and
        `"processing_instruction"`.
        """
        return inspection.kind_of(self._document._arena(), self._index)

    @property
    def name(self) -> str | None:
        """The name of an element or doctype, a processing instruction's target, or `None`."""
        return inspection.name_of(self._document._arena(), self._index)

    @property
    def namespace(self) -> str | None:
        """An HTML element's namespace: `"html"`, `"svg"` or `"math"`. `None` for other nodes."""
        return inspection.namespace_of(self._document._arena(), self._index)

    @property
    def attrs(self) -> dict[str, str]:
        """A new dict of an element's attributes, in source order. Empty for other nodes."""
        return inspection.attributes_of(self._document._arena(), self._index)

    def get(self, name: str, default: Any = None) -> Any:
        """Returns the value of an attribute, or `default` if the node does not have it.

        The name must be spelt as it is in `attrs`.
        """
        return self.attrs.get(name, default)

    @property
    def public_id(self) -> str | None:
        """A doctype's public identifier. `None` if it has none, and for other nodes."""
        doctype = self._doctype()
        return doctype.public_id if doctype else None

    @property
    def system_id(self) -> str | None:
        """A doctype's system identifier. `None` if it has none, and for other nodes."""
        doctype = self._doctype()
        return doctype.system_id if doctype else None

    @property
    def parent(self) -> Node | None:
        """The parent node, or `None` for the root."""
        return self._other(navigation.parent_of(self._document._arena(), self._index))

    @property
    def children(self) -> list[Node]:
        """The child nodes, including texts and comments.

        The content of a `<template>` counts as its children.
        """
        document = self._document
        return [Node(document, i) for i in navigation.children_of(document._arena(), self._index)]

    @property
    def next_sibling(self) -> Node | None:
        """The next node with the same parent, which may be a text or a comment, or `None`."""
        return self._other(navigation.next_sibling(self._document._arena(), self._index))

    @property
    def previous_sibling(self) -> Node | None:
        """The previous node with the same parent, which may be a text or a comment, or `None`."""
        return self._other(navigation.previous_sibling(self._document._arena(), self._index))

    @property
    def siblings(self) -> list[Node]:
        """The parent's other children."""
        parent = self.parent
        return [child for child in parent.children if child != self] if parent else []

    @property
    def descendants(self) -> Iterator[Node]:
        """An iterator over every node below this one, in document order."""
        document = self._document
        indices = navigation.descendants_of(document._arena(), self._index)
        return (Node(document, index) for index in indices)

    @property
    def text(self) -> str:
        """All the text inside this node.

        For a text, a comment or a processing instruction, it is the node's own content.
        """
        return inspection.text_of(self._document._arena(), self._index)

    @property
    def html(self) -> str:
        """The node serialized as HTML, with its own tags.

        The html5 tree is written as a browser writes it, and the other trees as lxml does.
        """
        return inspection.outer_html(self._document._arena(), self._index)

    @property
    def inner_html(self) -> str:
        """The node's children serialized as HTML, without its own tags."""
        return inspection.inner_html(self._document._arena(), self._index)

    @property
    def position(self) -> Position | None:
        """Where the node starts in the input, or `None` for an element that the parser implied.

        It raises `NotInProfile` unless the profile is `"source_mapped"` or `"diagnostic"`.
        """
        source_map = self._document._positions()
        offset = navigation.offset_of(self._document._arena(), self._index)
        return None if offset is None else source_map.position(offset)

    @property
    def attribute_positions(self) -> dict[str, Position]:
        """Where each attribute's name starts in the input.

        It raises `NotInProfile` unless the profile is `"source_mapped"` or `"diagnostic"`.
        """
        source_map = self._document._positions()
        offsets = navigation.attribute_offsets(self._document._arena(), self._index)
        return {name: source_map.position(offset) for name, offset in offsets.items()}

    def inner_text(self, *, include_hidden: bool = False) -> str:
        """Returns the text as a browser lays it out, with its default styles and no scripts.

        Unlike `text`, it separates blocks, collapses white space and leaves out scripts. Hidden
        elements other than this one are left out too, unless `include_hidden` is set.
        """
        return walk.inner_text_of(*self._place(), include_hidden)

    def markdown(
        self, *, include_hidden: bool = False, links: bool = True, images: bool = True
    ) -> str:
        """Returns the node as CommonMark, with GitHub's tables and strikethrough.

        Links and images are made absolute by the `url` given to `parse()` and the page's `<base>`.
        `links=False` keeps only a link's text, and `images=False` leaves images out.
        """
        return walk.markdown_of(*self._place(), include_hidden, links, images)

    def table(self, *, include_hidden: bool = False) -> list[list[str]]:
        """Returns a table's rows, all of one length, with each cell's inner text in every slot.

        Hidden rows and cells are kept, and `include_hidden` keeps what is hidden inside a cell.
        On another node it reads the first table inside, and raises `ValueError` if there is none.
        """
        return walk.table_of(*self._place(), include_hidden)

    def records(self, *, include_hidden: bool = False) -> list[dict[str, str]]:
        """Returns the rows of `table()` other than the header, as dicts keyed by the header.

        Each column gets a key of its own, even if its header is empty or repeated.
        """
        return walk.records_of(*self._place(), include_hidden)

    def structured_data(self) -> dict[str, list[Any]]:
        """Returns the "json-ld", "microdata", "opengraph" and "twitter" at or below this node.

        The first three have the shapes that extruct gives them. A JSON-LD block that cannot be read
        is left out, with a warning to the `streamhtml` logger.
        """
        return structured_data_of(*self._place())

    def schema_objects(self, *types: str) -> list[dict[str, Any]]:
        """Returns each object of one of those schema.org types, or of any if none is named.

        JSON-LD comes first, then microdata in the same shape. References by `@id` are filled in.
        """
        return schema_objects_of(*self._place(), types=types)

    def script_data(self, name: str) -> Any:
        """Returns the JSON of the `<script>` with this id, or the first literal of this name.

        It runs no code. It returns `None` if there is neither, and raises `ValueError` if the name
        is assigned only things that are not literals.
        """
        return script_data_of(*self._place(), name=name)

    def article(self, *, links: bool = True, images: bool = True) -> Article:
        """Estimates the main content at and below this node, and the whole page's metadata.

        `links` and `images` apply to the Markdown, as they do in `markdown()`.
        """
        return article_of(*self._place(), links, images)

    def css(self, query: str) -> list[Any]:
        """Returns the nodes that match a CSS selector, among this node and its descendants.

        With `::text` or `::attr()`, the results are strings.
        """
        check_query(query)
        return self.xpath(css_to_xpath(query, self._document._arena()))

    def css_first(self, query: str) -> Any:
        """Returns the first result of `css()`, or `None` if there is none."""
        check_query(query)
        found = self.xpath(f"({css_to_xpath(query, self._document._arena())})[1]")
        return found[0] if found else None

    def xpath(self, query: str, /, **variables: object) -> list[Any]:
        """Evaluates an XPath expression with this node as its context, and returns a list.

        Texts, attributes and computed values are returned as strings, and other results as `Node`
        objects. Keyword arguments set the expression's `$variables`.
        """
        document = self._document
        found = select(document._arena(), self._index, query, variables, document._limits)
        return [Node(document, item) if isinstance(item, int) else item for item in found]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self._document is other._document and self._index == other._index

    def __hash__(self) -> int:
        return hash((self._document, self._index))

    def __repr__(self) -> str:
        try:
            kind, name = self.kind, self.name
            if kind in ("text", "comment"):
                return f"<Node {kind} {_shortened(self.text)!r}>"
            labels = [
                f"{key}={_shortened(value)!r}"
                for key, value in self.attrs.items()
                if key in ("id", "class")
            ]
        except DocumentClosed:
            return "<Node of a closed document>"
        return f"<Node {' '.join(filter(None, [kind, name, *labels]))}>"

    def _place(self) -> tuple[Arena, int, float]:
        """The tree, the node and the budget, which is what a reading of content takes."""
        return self._document._arena(), self._index, self._document._limits.budget or inf

    def _other(self, index: int) -> Node | None:
        return None if index < 0 else Node(self._document, index)

    def _doctype(self) -> Doctype | None:
        return inspection.as_doctype(self._document._arena(), self._index)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_IN_REPR else text[: _LONGEST_IN_REPR - 3] + "..."
