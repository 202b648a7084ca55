"""Runs a query on a response or on selectors, from a stream or a tree, whichever costs less."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import parsel

from scrapy_streamhtml._compat.selectors import stock
from scrapy_streamhtml._engine import Fields, Found, Kind, build_result, normalized, read_tree
from scrapy_streamhtml._selector.lxml_css import LxmlSelector
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._verifying import Answer, Verifier
from streamhtml import Field, Query

if TYPE_CHECKING:
    from scrapy_streamhtml._responses.base import EngineResponse


def extract_from_response(query: Query, response: EngineResponse) -> dict[str, Any]:
    """Reads the page as it was downloaded."""
    if not isinstance(query, Query):
        raise TypeError(f"extract() takes a streamhtml.Query, not {query!r}")
    verifier = response._streamhtml_options.verifier
    if verifier is None or query._tree == "html5":
        return build_result(query._fields, _find(query, response))
    return build_result(query._fields, _verified(query, response, verifier))


def _find(query: Query, response: EngineResponse) -> Found:
    source = response._streamhtml_source()
    options = source.options
    limits = query.limits or options.limits
    page = response._streamhtml_page
    is_edited = page is not None and not page.is_unedited
    # A tree keeps the max_result that it was parsed under.
    needs_own_limits = query.limits and (
        not source.is_parsed or limits.max_result != options.limits.max_result
    )
    if (query._tree or options.tree) != options.tree or needs_own_limits:
        own = replace(options, tree=query._tree or options.tree, limits=limits)
        source = Source(source.utf8, own, start=source.start)
        source.url = str(response.url)

    options.note_query()
    lane = query._stream_lane if source.options.tree == "lxml" else None
    if lane is not None and (is_edited or not source.is_parsed):
        options.count("lanes/stream")
        found = lane.read(source.utf8, source.start, limits, url=source.url)
    else:
        options.count("lanes/dom")
        found = read_tree(query._fields, source.arena, source.arena.root_element, limits)
    return found


def _verified(query: Query, response: EngineResponse, verifier: Verifier) -> Found:
    """What lxml finds. It is compared before conversion, so that each converter runs once."""
    ours = verifier.ask_engine(lambda: _find(query, response))
    theirs = verifier.ask_lxml(lambda: _read(query._fields, stock(LxmlSelector, response)))
    for index, (name, field) in enumerate(query._fields):
        answers = (each if each.error else Answer(each.value[index]) for each in (ours, theirs))
        verifier.compare(response.url, f"field {name!r}, {field!r}", *answers)
    found: Found = theirs.result()
    return found


def extract_from_selectors(query: Query, selectors: Any) -> dict[str, Any]:
    """The same through parsel's API, for a selector or a list of them of any kind."""
    return build_result(query._fields, _read(query._fields, selectors))


def extract_closed(query: Query, page: Any, mark: str) -> list[Any]:
    """For a query with one list field: its items before the first whose markup has `mark`."""
    [(name, field)] = query._fields
    nodes = page.xpath(field.xpath) if field.css is None else page.css(field.css)
    items = (node for node in nodes if field.kind is not Kind.ROWS or _is_element(node))
    closed = sum(1 for _ in takewhile(lambda node: mark not in str(node.get()), items))
    found = _read_field(field, page)[:closed]
    return list(build_result(query._fields, [found])[name])


def _read(fields: Fields, context: Any) -> Found:
    return [_read_field(field, context) for _, field in fields]


def _read_field(field: Field, context: Any) -> Any:
    found = context.xpath(field.xpath) if field.css is None else context.css(field.css)
    if field.kind is Kind.COUNT:
        return len(found)
    if field.kind is Kind.ROWS:
        return [_read(field.fields, row) for row in found if _is_element(row)]
    wanted = found[:1] if field.kind is Kind.FIRST else found
    return [normalized(_text_of(each)) for each in wanted] if field.text else wanted.getall()


def _is_element(selector: parsel.Selector) -> bool:
    """Asks without reading `root`, which would hand the document over."""
    try:
        return bool(selector.xpath("self::*"))
    except ValueError:  # a comment
        return False


def _text_of(selector: parsel.Selector) -> str:
    try:
        return str((selector.xpath("string()") or selector).get())
    except ValueError:
        text = str(selector.get())
        # Before 1.12, parsel takes a text such as "12" for JSON. Later it refuses only a comment.
        return text if selector.type == "json" else text[len("<!--") : -len("-->")]
