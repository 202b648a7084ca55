"""Finds the page for the engine among a Selector's arguments, if Scrapy would read one as HTML."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._compat.responses import is_xml_or_json
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.running import options_for_stock, options_for_text
from scrapy_streamhtml._document.attachment import attached_options, source_of
from scrapy_streamhtml._document.source import BLANK_URL, Source


class Arguments(NamedTuple):
    """What a Selector was given, other than a `root`."""

    response: Any
    text: Any
    type: Any
    tree: str | None
    keywords: Mapping[str, Any]
    #: Whether the call is in parsel's style, in which a missing type is detected from the input.
    detects: bool = False


def find_page(given: Arguments) -> tuple[Source, TextResponse | None] | None:
    """The page and its response, if it has one. None leaves the arguments to Scrapy or parsel."""
    response, text, keywords = given.response, given.text, given.keywords
    if given.type not in ("html", None) or not keywords.keys() <= selectors.KNOWN_KEYWORDS:
        return None
    if response is not None and (text is not None or not _may_be_html(response, given.type)):
        return None
    options = _options_for(given)
    if options.tree == "lxml" and not keywords.get("huge_tree", True):
        return None  # The caller asks for libxml2's own limits.

    if isinstance(text, bytes) and not given.detects:
        response = HtmlResponse(BLANK_URL, body=text, encoding="utf-8")
    if response is not None:
        source = source_of(response, options)
    elif isinstance(text, str):
        source = Source(text.encode(), options) if given.detects else Source.of_text(text, options)
    elif text is None and selectors.is_plain_body(keywords, like_lxml=options.tree == "lxml"):
        source = Source.of_body(bytes(keywords["body"]), keywords.get("encoding", "utf-8"), options)
    else:
        return None

    is_page = response is None or isinstance(response, HtmlResponse)
    is_declared = bool(given.type) or (is_page and not given.detects)
    if (given.tree or options.tree != "lxml") or not selectors.may_not_be_html(
        source.utf8, source.start, is_declared=is_declared
    ):
        return source, response
    return None


def _may_be_html(response: object, type: object) -> bool:
    return isinstance(response, TextResponse) and not is_xml_or_json(response, type)


def _options_for(given: Arguments) -> PageOptions:
    base_url = given.keywords.get("base_url")
    options = (
        attached_options(given.response)
        or options_for_stock(given.response)
        or options_for_text(given.text, base_url)
    )
    return options if given.tree in (None, options.tree) else replace(options, tree=str(given.tree))
