"""Parses a page, whole or in chunks, into a Document."""

from functools import partial
from io import BytesIO
from typing import Literal, get_args

from streamhtml._api.document import Document
from streamhtml._api.source_map import SourceMap
from streamhtml._base.guard import FeedGuard
from streamhtml._content.urls import check_url
from streamhtml._encoding.charsets import check_encoding
from streamhtml._encoding.sniffing import is_unmarked_utf8
from streamhtml._encoding.transcoding import Chunk, frozen, to_utf8
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml._tree import Tree, build_tree, check_tree
from streamhtml._tree.html5.builder import build_html5_tree
from streamhtml._tree.lxml_builder import build_lxml_tree
from streamhtml.errors import InputTooLarge
from streamhtml.limits import DEFAULT_LIMITS, Limits, check_input, check_limits

Profile = Literal["minimal", "navigable", "source_mapped", "diagnostic"]

_PROFILES = get_args(Profile)
_NAMESPACES = {
    "html": "html",
    "svg": "svg",
    "math": "math",
    "http://www.w3.org/1999/xhtml": "html",
    "http://www.w3.org/2000/svg": "svg",
    "http://www.w3.org/1998/Math/MathML": "math",
}


def parse(
    html: Chunk,
    *,
    tree: Tree = "html5",
    encoding: str | None = None,
    url: str | None = None,
    scripting: bool = False,
    profile: Profile = "navigable",
    limits: Limits | None = None,
) -> Document:
    """Parses a page into a `Document`.

    The tree is the one that a browser builds, or with `tree="lxml"` the one that lxml builds. With
    `scripting`, the html5 tree treats the content of `<noscript>` as raw text. `tree="xml"` reads
    XML, and raises `IncompleteDocument` if that ends before its root element closes.

    Bytes are decoded by their byte order mark if they have one, else by `encoding`, else by the
    encoding that the page declares. Failing all three, the encoding is guessed.

    `url` is the page's address, with which Markdown makes links and images absolute.

    `profile` says how much is kept. `"minimal"` leaves out comments and processing instructions,
    `"navigable"` keeps every node, `"source_mapped"` adds positions, and `"diagnostic"` adds
    positions and parse errors. A page that exceeds `limits` raises `LimitExceeded`.
    """
    has_defaults = limits is None and profile == "navigable" and tree in ("html5", "lxml")
    if not (has_defaults and type(html) is bytes and is_unmarked_utf8(html, encoding)):
        return _read(html, tree, None, "html", encoding, url, scripting, profile, limits)
    # The commonest call skips _read(), whose set-up adds a twentieth to parsing a large page.
    url = None if url is None else check_url(url)
    if tree == "html5":
        arena = build_html5_tree(html, scripting=scripting)
    else:
        arena = build_lxml_tree(html)
    arena.url = url
    return Document(arena, DEFAULT_LIMITS, profile, None, None)


def parse_fragment(
    html: Chunk,
    *,
    context: str = "body",
    namespace: str = "html",
    encoding: str | None = None,
    url: str | None = None,
    scripting: bool = False,
    profile: Profile = "navigable",
    limits: Limits | None = None,
) -> Document:
    """Parses markup as a browser does when it sets the `innerHTML` of a `context` element.

    `namespace` is that element's namespace: `"html"`, `"svg"` or `"math"`. The other options are
    those of `parse()`. The root of the result is a fragment node.
    """
    if not isinstance(context, str):
        raise TypeError(f"context must be the name of an element, not {context!r}")
    if not context or not set(context).isdisjoint("\t\n\f\r />"):
        raise ValueError(f"context must be the name of an element, such as 'tr', not {context!r}")
    if namespace not in _NAMESPACES:
        raise ValueError(f"namespace must be 'html', 'svg' or 'math', not {namespace!r}")
    namespace = _NAMESPACES[namespace]
    return _read(html, "html5", context, namespace, encoding, url, scripting, profile, limits)


class Parser:
    """Takes a page in chunks, and builds the same `Document` as `parse()` with the same options.

    The chunks are only collected, up to `max_input`. The tree is built by `close()`, so that is
    where the other limits are checked. Parsing cannot start sooner, because a document refers to
    its whole page, and an undeclared encoding is guessed from the whole page.
    """

    def __init__(
        self,
        *,
        tree: Tree = "html5",
        encoding: str | None = None,
        url: str | None = None,
        scripting: bool = False,
        profile: Profile = "navigable",
        limits: Limits | None = None,
    ) -> None:
        check_encoding(encoding)
        self._limits = _check_options(tree, profile, limits)
        self._parse = partial(
            parse,
            tree=check_tree(tree),
            encoding=encoding,
            url=check_url(url),
            scripting=scripting,
            profile=profile,
            limits=limits,
        )
        self._guard = FeedGuard("Parser")
        self._page = BytesIO()
        self._from_str = False
        self._document: Document | None = None

    def feed(self, chunk: Chunk) -> None:
        """Adds the next chunk. The chunks of one page must be all `str` or all bytes."""
        if not isinstance(chunk, Chunk):  # A Chunk is not copied until its size is checked.
            chunk = frozen(chunk)
        if chunk and self._page.tell() and self._from_str != isinstance(chunk, str):
            raise TypeError("the chunks of one page must be all str or all bytes")
        with self._guard:
            try:
                self._gather(chunk)
            except InputTooLarge:
                self._page = BytesIO()
                raise

    def _gather(self, chunk: Chunk) -> None:
        check_input(chunk, self._limits, self._page.tell())
        data = to_utf8(chunk).data if isinstance(chunk, str) else bytes(chunk)
        check_input(data, self._limits, self._page.tell())
        if self._page.write(data):
            self._from_str = isinstance(chunk, str)

    def close(self) -> Document:
        """Parses the page and returns its document. A second call returns the same document."""
        if self._document is None:
            with self._guard:
                self._guard.closed = True
                page, self._page = self._page.getvalue(), BytesIO()
                self._document = self._parse(
                    page.decode("utf-8", "surrogatepass") if self._from_str else page
                )
        return self._document


def _check_options(tree: str, profile: str, limits: Limits | None) -> Limits:
    if profile not in _PROFILES:
        raise ValueError(f"profile must be one of {_PROFILES}, not {profile!r}")
    if tree == "xml" and profile == "diagnostic":
        raise ValueError("the 'diagnostic' profile lists the errors of HTML, so it cannot read XML")
    return check_limits(limits) or DEFAULT_LIMITS


def _read(
    html: Chunk,
    tree: str,
    context: str | None,
    namespace: str,
    encoding: str | None,
    url: str | None,
    scripting: bool,
    profile: str,
    limits: Limits | None,
) -> Document:
    limits = _check_options(tree, profile, limits)
    url = check_url(url)
    check_input(html, limits)
    html = frozen(html)  # A source map reads it later.
    page = to_utf8(html, encoding, is_xml=tree == "xml")
    errors: list[ParseError] | None = [] if profile == "diagnostic" else None
    arena = build_tree(
        page.data,
        tree,
        limits,
        start=page.start,
        from_str=page.encoding is None,
        comments=profile != "minimal",
        errors=errors,
        scripting=scripting,
        context=context,
        namespace=namespace,
    )
    arena.url = url
    if profile in ("minimal", "navigable"):
        return Document(arena, limits, profile, None, None)
    source_map = SourceMap(html, page, arena)
    if errors:
        errors = [ParseError(error.name, *source_map.position(error.offset)) for error in errors]
    return Document(arena, limits, profile, source_map, errors)
