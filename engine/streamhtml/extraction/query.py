"""Query: declared fields, compiled once."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NoReturn, final

from streamhtml._encoding.transcoding import Chunk, to_utf8
from streamhtml._tree import build_tree, check_tree
from streamhtml.extraction._sessions import (
    ItemReader,
    Readable,
    Session,
    aiter_items,
    chunks_of,
    iter_items,
)
from streamhtml.extraction._stream_lane import StreamLane, Verdict, all_verdicts, judge
from streamhtml.extraction._tree_lane import read_tree
from streamhtml.extraction.fields import Field, Fields, Found, Kind, as_fields, build_result
from streamhtml.limits import Limits, check_input, check_limits


@final
class Query:
    """Fields to read from pages, with the answers that a Selector would give.

    If every field streams, a page is read in one pass with no tree; otherwise from a compact DOM.
    `tree` is "lxml" or "html5". Left out, it is lxml's, or in Scrapy the response's, and so are
    the `limits`. A query is immutable, and any number of threads may share it.
    """

    __slots__ = ("_fields", "_limits", "_single", "_stream_lane", "_tree", "_verdicts")

    _fields: Fields
    _tree: str | None
    _limits: Limits | None
    _verdicts: tuple[Verdict, ...]
    _stream_lane: StreamLane | None
    _single: dict[str, Query]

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
        assign("_verdicts", judge(self._fields))
        streams = self.tree == "lxml" and not any(
            isinstance(verdict.how, str) for verdict in all_verdicts(self._verdicts)
        )
        assign("_stream_lane", StreamLane(self._verdicts) if streams else None)

    @property
    def fields(self) -> Mapping[str, Field]:
        return MappingProxyType(dict(self._fields))

    @property
    def tree(self) -> str:
        return self._tree or "lxml"

    @property
    def limits(self) -> Limits | None:
        return self._limits

    @property
    def streamable(self) -> bool:
        """Whether pages are read without a tree."""
        return self._stream_lane is not None

    def explain(self) -> str:
        """Which lane reads the pages and why, with a line for each field."""
        if self.tree != "lxml":
            lines = [f"On the DOM: only lxml's tree can be streamed, and this one is {self.tree}."]
        else:
            lines = ["Streamed in one pass." if self.streamable else "On the DOM."]
        for name, field, how, _ in all_verdicts(self._verdicts):
            outcome = f"needs the DOM, because {how}" if isinstance(how, str) else "streams"
            lines.append(f"  {name}: {field.kind.name.lower()} {field.selector!r} {outcome}")
        return "\n".join(lines)

    def extract(self, body: Chunk, *, encoding: str | None = None) -> dict[str, Any]:
        """Reads a whole page, but only as far as it has to.

        Bytes are read by their byte order mark, else `encoding`, else what the page declares.
        """
        if self._stream_lane is None:
            check_input(body, self._limits)
        page, start, decoded_from = to_utf8(body, encoding)
        if self._stream_lane is None:
            found = self._read_as_tree(page, start, from_str=decoded_from is None)
        else:
            found = self._stream_lane.read(page, start, self._limits, from_str=decoded_from is None)
        return build_result(self._fields, found)

    def session(self, *, encoding: str | None = None) -> Session:
        """Reads one page in chunks."""
        return Session(self, encoding)

    def iter_rows(
        self, name: str, chunks: Iterable[Chunk] | Readable | Chunk, *, encoding: str | None = None
    ) -> Iterator[Any]:
        """Yields the items of one rows() or every() field as they end. Other fields are ignored.

        `chunks` is an iterable or a file, which is read only as fast as the items are taken.
        """
        return iter_items(ItemReader(self._only(name), encoding), chunks_of(chunks))

    def aiter_rows(
        self, name: str, chunks: AsyncIterable[Chunk], *, encoding: str | None = None
    ) -> AsyncIterator[Any]:
        """iter_rows() for an async iterable."""
        return aiter_items(ItemReader(self._only(name), encoding), chunks)

    def _only(self, name: str) -> Query:
        if name not in self._single:
            lists = {key: f for key, f in self._fields if f.kind in (Kind.ROWS, Kind.EVERY)}
            if name not in lists:
                raise ValueError(
                    f"{name!r} is not among the query's rows() and every() fields: {list(lists)}"
                )
            self._single[name] = Query({name: lists[name]}, tree=self._tree, limits=self._limits)
        return self._single[name]

    def _read_as_tree(self, page: bytes, start: int, *, from_str: bool) -> Found:
        arena = build_tree(page, self.tree, self._limits, start=start, from_str=from_str)
        return read_tree(self._fields, arena, arena.root_element, self._limits)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Query is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Query is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        """As its definition, so that any later release can compile it anew."""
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
