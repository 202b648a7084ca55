"""Reads a query's fields through parsel's API, from a selector or a list of them of any kind."""

from collections.abc import Iterable
from typing import Any

import parsel

from scrapy_streamhtml._engine import Found, Kind, normalized
from streamhtml import Field, Query


def find_with_selectors(query: Query, context: Any) -> Found:
    return _read(query.fields.items(), context)


def _read(fields: Iterable[tuple[str, Field]], context: Any) -> Found:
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
    """Asks without reading `root`, which would hand a document of the engine's over."""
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
