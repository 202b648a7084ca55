"""Query: declared fields, compiled once."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NoReturn, final

from streamhtml._content.urls import check_url
from streamhtml._dom.arena import Arena
from streamhtml._encoding.transcoding import Chunk, to_utf8
from streamhtml._stream.prolog import starts_as_html
from streamhtml._tree import build_tree, check_tree
from streamhtml.extraction import _detecting
from streamhtml.extraction._iterating import (
    ItemReader,
    Readable,
    aiter_items,
    chunks_of,
    iter_items,
)
from streamhtml.extraction._results import build_result
from streamhtml.extraction._selectors import check_on_html5_tree
from streamhtml.extraction._session import Session
from streamhtml.extraction._stream_lane import StreamLane, Verdict, all_verdicts, judge
from streamhtml.extraction._tree_lane import read_tree
from streamhtml.extraction.fields import Field, Fields, Found, Kind, as_fields
from streamhtml.limits import Limits, check_input, check_limits


@final
class Query:
    """A set of named fields to extract from pages, with the same results as a `Selector`.

    If every field can be streamed, a page is read in one pass with no tree. Otherwise it is parsed
    into a compact DOM. `explain()` tells which.

    `tree` is `"lxml"`, `"html5"` or `"xml"`. Without one, a page that starts as XML does is read
    as XML, and any other on lxml's tree. In Scrapy, a query without its own `tree` or `limits` uses
    the response's. A query is immutable, and any number of threads may share it.
    """

    __slots__ = (
        "_fields",
        "_limits",
        "_single",
        "_stream_lane",
        "_tree",
        "_unfit_for_html",
        "_verdicts",
        "_xml_twin",
    )

    _fields: Fields
    _tree: str | None
    _limits: Limits | None
    _verdicts: tuple[Verdict, ...]
    _stream_lane: StreamLane | None
    _single: dict[str, Query]
    #: For a query that names no tree and has a prefix in a selector: the error that HTML gives.
    _unfit_for_html: str | None
    _xml_twin: Query | None

    def __init__(
        self,
        fields: Mapping[str, Field],
        *,
        tree: str | None = None,
        limits: Limits | None = None,
    ) -> None:
        assign = partial(object.__setattr__, self)
        assign("_fields", as_fields(fields))
        assign("_tree", None if tree is None else check_tree(tree))
        assign("_limits", check_limits(limits))
        assign("_single", {})
        assign("_unfit_for_html", None)
        assign("_xml_twin", None)
        try:
            assign("_verdicts", judge(self._fields, is_xml=tree == "xml"))
        except ValueError as error:
            if tree is not None or "Undefined namespace prefix" not in str(error):
                raise
            assign("_unfit_for_html", str(error))
        if self._unfit_for_html:
            assign("_verdicts", judge(self._fields, is_xml=True))
        if self.tree == "html5":
            for verdict in all_verdicts(self._verdicts):
                check_on_html5_tree(verdict.field, verdict.name)
        streams = self.tree != "html5" and not any(
            isinstance(verdict.how, str) for verdict in all_verdicts(self._verdicts)
        )
        assign("_stream_lane", StreamLane(self._verdicts, self.tree) if streams else None)

    @property
    def fields(self) -> Mapping[str, Field]:
        """A read-only mapping from each field's name to its `Field`."""
        return MappingProxyType(dict(self._fields))

    @property
    def tree(self) -> str:
        """The tree that the query names. Otherwise `"lxml"`, or `"xml"` if it reads only XML."""
        return self._tree or ("xml" if self._unfit_for_html else "lxml")

    @property
    def named_tree(self) -> str | None:
        """The `tree` that the query was given, or `None` if it leaves the choice to the page."""
        return self._tree

    @property
    def limits(self) -> Limits | None:
        """The `Limits` that the query was given, or `None`."""
        return self._limits

    @property
    def streamable(self) -> bool:
        """Whether the query reads a page in one pass, without building a tree."""
        return self._stream_lane is not None

    def explain(self) -> str:
        """Says whether the query is streamed or needs the DOM, and why, with a line per field."""
        if self.tree == "html5":
            lines = ["On the DOM: the html5 tree cannot be streamed."]
        else:
            lines = ["Streamed in one pass." if self.streamable else "On the DOM."]
        for name, field, how, _ in all_verdicts(self._verdicts):
            outcome = f"needs the DOM, because {how}" if isinstance(how, str) else "streams"
            lines.append(f"  {name}: {field.kind.name.lower()} {field.selector!r} {outcome}")
        return "\n".join(lines)

    def extract(
        self, body: Chunk, *, encoding: str | None = None, url: str | None = None
    ) -> dict[str, Any]:
        """Runs the query on a whole page, and returns a dict with the value of each field.

        A streamed query stops reading as soon as its result is complete. Bytes are decoded as in
        `parse()`. `url` is the page's address, with which `::markdown` makes links absolute.
        """
        url = None if url is None else check_url(url)
        query, is_xml = self, False
        if self._tree is not None or self._unfit_for_html or not starts_as_html(body):
            query = self._for_page(is_xml=not self._tree and _detecting.is_xml(body, encoding))
            is_xml = query.tree == "xml"
        if query._stream_lane is None:
            check_input(body, self._limits)
        page, start, decoded_from = to_utf8(body, encoding, is_xml=is_xml)
        from_str = decoded_from is None
        if query._stream_lane is None:
            found = query._read_as_tree(page, start, from_str=from_str, url=url)
        else:
            found = query._stream_lane.read(page, start, self._limits, url, from_str)
        return build_result(self._fields, found)

    def session(self, *, encoding: str | None = None, url: str | None = None) -> Session:
        """Starts a session, which runs the query on one page that arrives in chunks."""
        return Session(self, encoding, url)

    def iter_rows(
        self,
        name: str,
        chunks: Iterable[Chunk] | Readable | Chunk,
        *,
        encoding: str | None = None,
        url: str | None = None,
    ) -> Iterator[Any]:
        """Yields the items of the `rows()` or `every()` field called `name`, as they are found.

        `chunks` is an iterable of chunks, a file or a whole page, and is read only as fast as the
        items are consumed. The query's other fields are ignored. If the field cannot be streamed,
        its items come only after the whole page has been read.
        """
        return iter_items(ItemReader(self.only(name), encoding, url), chunks_of(chunks))

    def aiter_rows(
        self,
        name: str,
        chunks: AsyncIterable[Chunk],
        *,
        encoding: str | None = None,
        url: str | None = None,
    ) -> AsyncIterator[Any]:
        """Like `iter_rows()`, but takes an async iterable and returns an async iterator."""
        return aiter_items(ItemReader(self.only(name), encoding, url), chunks)

    def only(self, name: str) -> Query:
        """The same query with only the `rows()` or `every()` field called `name`."""
        if name not in self._single:
            lists = {key: f for key, f in self._fields if f.kind in (Kind.ROWS, Kind.EVERY)}
            if name not in lists:
                raise ValueError(
                    f"{name!r} is not among the query's rows() and every() fields: {list(lists)}"
                )
            self._single[name] = Query({name: lists[name]}, tree=self._tree, limits=self._limits)
        return self._single[name]

    def _for_page(self, *, is_xml: bool) -> Query:
        """The query that reads such a page: this one, or one with the same fields for XML."""
        if self._tree or is_xml == bool(self._unfit_for_html):
            return self
        if not is_xml:
            raise ValueError(
                f"{self._unfit_for_html}. Only XML has prefixes, and this page is read as HTML. "
                'If it is XML, give the query tree="xml"'
            )
        twin = self._xml_twin or Query(self.fields, tree="xml", limits=self._limits)
        object.__setattr__(self, "_xml_twin", twin)
        return twin

    def _read_as_tree(
        self, page: bytes, start: int, *, from_str: bool, url: str | None = None
    ) -> Found:
        arena = build_tree(page, self.tree, self._limits, start=start, from_str=from_str)
        arena.url = url
        return read_tree(self._fields, arena, arena.root_element, self._limits)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Query is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Query is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the definition, not the compiled form, so that later releases can load it."""
        return partial(Query, tree=self._tree, limits=self._limits), (dict(self._fields),)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Query):
            return NotImplemented
        options = (self._tree, self._limits)
        return self._fields == other._fields and options == (other._tree, other._limits)

    def __hash__(self) -> int:
        return hash(tuple((name, field.selector) for name, field in self._fields))

    def __repr__(self) -> str:
        options = {"tree": self._tree, "limits": self._limits}
        given = "".join(f", {name}={value!r}" for name, value in options.items() if value)
        return f"Query({dict(self._fields)!r}{given})"


# The steps of extract(), for the plugin, which has the page as UTF-8 or as a tree already.


def query_for(query: Query, *, is_xml: bool) -> Query:
    """What the other steps take. Raises ValueError if the selectors cannot read such a page."""
    return query._for_page(is_xml=is_xml)


def find_in_one_pass(
    query: Query, utf8: bytes, start: int, limits: Limits, url: str | None, may_be_cut: bool = False
) -> Found:
    assert query._stream_lane is not None
    return query._stream_lane.read(utf8, start, limits, url, may_be_cut=may_be_cut)


def find_in_tree(query: Query, arena: Arena, limits: Limits) -> Found:
    return read_tree(query._fields, arena, arena.root_element, limits)


def aiter_watched(
    query: Query, utf8: AsyncIterable[bytes], url: str, watch: Callable[[list[Any]], None]
) -> AsyncIterator[Any]:
    """For a query of one list field. `watch` gets each batch of items before they are converted."""
    return aiter_items(ItemReader(query, "utf-8", url, watch), utf8)


def result_of(query: Query, found: Found) -> dict[str, Any]:
    """Applies the fields' defaults and conversions."""
    return build_result(query._fields, found)
