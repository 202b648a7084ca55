"""Runs a query on XML. Selectors read that with lxml, so there is no document to share."""

from typing import Any

from scrapy.http import Response

from scrapy_streamhtml import _engine as engine
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._http.content_types import is_packed_xml
from scrapy_streamhtml._http.encodings import given_encoding
from scrapy_streamhtml._http.gzip_files import unpacked
from scrapy_streamhtml._http.marks import PARTIAL_FLAG
from streamhtml import Query


def extract_xml(response: Response, query: Query, options: PageOptions) -> dict[str, Any]:
    """A query that names one of HTML's trees reads the body as HTML."""
    query = engine.query_for(query, is_xml=True)
    limits, url = query.limits or options.limits, response.url
    body = unpacked(response, options.max_size)
    utf8, start, _ = engine.to_utf8(body, given_encoding(response), is_xml=True)
    may_be_cut = PARTIAL_FLAG in response.flags
    options.note_xml()
    options.count("lanes/stream" if query.streamable else "lanes/dom")
    if query.streamable:
        found = engine.find_in_one_pass(query, utf8, start, limits, url, may_be_cut=may_be_cut)
    else:
        arena = engine.build_tree(utf8, query.tree, limits, start=start, may_be_cut=may_be_cut)
        arena.url = url
        found = engine.find_in_tree(query, arena, limits)
    options.note_found(query, found)
    return engine.result_of(query, found)


def reads_as_xml(response: Response, query: Query) -> bool:
    """For a downloaded response that is labelled as HTML."""
    return query.named_tree == "xml" if query.named_tree else is_packed_xml(response.body)


def warn_if_xml(response: Response, opening: bytes, query: Query, options: PageOptions) -> None:
    """For a response that is labelled as HTML, and so is read as HTML, as css() reads it."""
    if query.named_tree is None and engine.is_xml(opening, None):
        options.note_xml_read_as_html(response.url)
