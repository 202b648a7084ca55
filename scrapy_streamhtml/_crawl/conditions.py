"""What the values of ``streamhtml_stop_after`` mean."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from scrapy_streamhtml._engine import HeadFinder, StopFinder, obstacle_to_stopping, query_for
from streamhtml import Field, Limits, Query, first

STOP_AFTER = "streamhtml_stop_after"


class Finder(Protocol):
    """Reads a page's UTF-8. Both methods return the offset to cut it at, once that is known."""

    def feed(self, chunk: bytes) -> int | None: ...

    def close(self) -> int | None: ...


@dataclass(frozen=True)
class Condition:
    #: The same in every process and release, and different for conditions that may cut elsewhere.
    identity: str
    new_finder: Callable[[Limits], Finder]
    #: Why it can never be met before a page ends, if it cannot.
    obstacle: str | None = None
    #: Whether a response that is not HTML is abandoned after its headers.
    wants_only_html: bool = False
    reads_xml: bool = False
    #: What it waits for, unless it is one of the conditions that have a name.
    query: Query | None = None

    def for_xml(self) -> "Condition | None":
        """What it means for an XML response, which "head" and a query for HTML leave whole."""
        if self.query is None or self.query.named_tree not in (None, "xml"):
            return None
        return _condition_of(self.query, "xml", self.identity)

    @property
    def may_stop(self) -> bool:
        """Whether it can be met early on HTML or on XML."""
        other = self.for_xml() if self.obstacle else self
        return other is not None and not other.obstacle


_NAMED = {
    "head": Condition("head", HeadFinder),
    ":metadata": Condition(":metadata", partial(HeadFinder, until_text=True), wants_only_html=True),
}
_NOT_LXML = (
    "it is for the html5 tree, in which later markup can move or extend what came before it. "
    'Only "head", ":metadata" and a Query with tree="lxml" can stop such a request'
)


def condition_for(value: object, tree: str) -> Condition | None:
    """Raises ValueError for a value that is no condition. `tree` is the request's."""
    if value is None or value is False:
        return None
    if isinstance(value, str) and value in _NAMED:
        return _NAMED[value]
    query = _query_of(value)
    if not query.fields:
        raise ValueError(f"{STOP_AFTER} has nothing to wait for: {value!r} has no fields")
    tree = query.named_tree or tree
    return _condition_of(query, tree, json.dumps([tree, _outline(query.fields)]))


def _condition_of(query: Query, tree: str, identity: str) -> Condition:
    try:
        reader = query_for(query, is_xml=tree == "xml")
        obstacle = _NOT_LXML if tree == "html5" else obstacle_to_stopping(reader)
    except ValueError as error:
        reader, obstacle = query, str(error)
    finder = partial(StopFinder, reader)
    return Condition(identity, finder, obstacle, reads_xml=tree == "xml", query=query)


def _query_of(value: object) -> Query:
    if isinstance(value, Query):
        return value
    if isinstance(value, str):
        return _first_match(value)
    if isinstance(value, type) and isinstance(query := getattr(value, "query", None), Query):
        return query  # a StreamLoader's
    raise ValueError(
        f'{STOP_AFTER} must be "head", a CSS selector, a Query or a StreamLoader class, '
        f"not {value!r}"
    )


def _first_match(css: str) -> Query:
    try:
        # Nobody reads the value, and text costs less to gather than markup.
        return Query({"match": first(css, text=True)})
    except ValueError as error:
        hint = ". For XPath, give a Query with first(xpath=...)" if "/" in css else ""
        raise ValueError(
            f"{STOP_AFTER} is not a valid CSS selector, {css!r}: {error.__cause__}{hint}"
        ) from None


def _outline(fields: Mapping[str, Field]) -> list[Any]:
    """All that bears on the cut, which the fields' names, order and conversions do not."""
    return sorted(
        [field.kind.name, field.css or "", field.xpath or "", _outline(dict(field.fields))]
        for field in fields.values()
    )
