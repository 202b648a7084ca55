"""Which arguments of a Selector are a page for the engine, as Scrapy and parsel read them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml._selector.options import PageOptions
from scrapy_streamhtml._selector.source import Source

_XML_OR_JSON = re.compile(r"[\s\ufeff]*(<\?xml|[{[])")
_KNOWN_KEYWORDS = {"_expr", "base_url", "body", "encoding", "huge_tree", "namespaces"}


def may_be_detected(text: object, kwargs: Mapping[str, Any]) -> bool:
    """Whether parsel might take the input for XML or JSON."""
    body = kwargs.get("body")
    if text is None and isinstance(body, bytes | bytearray):
        text = body.decode(kwargs.get("encoding", "utf-8"), "ignore")
    return isinstance(text, str) and _XML_OR_JSON.match(text) is not None


def find_page(
    response: Any, text: Any, type: Any, tree: str | None, kwargs: Mapping[str, Any]
) -> tuple[Source, TextResponse | None] | None:
    """The page and the selector's `response`, if Scrapy would read these arguments as HTML."""
    if not kwargs.keys() <= _KNOWN_KEYWORDS:
        return None
    responses_own = getattr(response, "_streamhtml_options", None)
    options = responses_own or PageOptions()
    if tree is not None:
        options = replace(options, tree=tree)
    if options.tree == "lxml" and not kwargs.get("huge_tree", True):
        return None  # The caller asks for libxml2's own limits.
    if type not in ("html", None) or (response is not None and text is not None):
        return None
    if options == responses_own:
        return response._streamhtml_source(), response
    if isinstance(text, str | bytes):
        response = HtmlResponse("about:blank", body=text, encoding="utf-8")
    if isinstance(response, HtmlResponse) or (type and isinstance(response, TextResponse)):
        return Source.of_response(response, options), response
    body = kwargs.get("body")
    if response is None and text is None and body and isinstance(body, bytes | bytearray):
        return Source.of_body(bytes(body), kwargs.get("encoding", "utf-8"), options), None
    return None
