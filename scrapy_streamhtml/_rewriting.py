"""Applies STREAMHTML_REWRITER to a response."""

from copy import copy

from scrapy.http import HtmlResponse
from w3lib.encoding import read_bom

from scrapy_streamhtml._engine import can_rewrite, named
from streamhtml import Limits, Rewriter


def rewritten(response: HtmlResponse, rewriter: Rewriter, limits: Limits) -> HtmlResponse:
    """The handlers' state is `response`. `limits` apply unless the rewriter has its own."""
    if rewriter.limits is None:
        rewriter = copy(rewriter)
        rewriter.limits = limits
    # What response.text is decoded from, which a byte order mark overrules.
    encoding = read_bom(response.body)[0] or named(response.encoding)
    if encoding is None or not can_rewrite(encoding):
        return response.replace(body=rewriter.rewrite(response.text, response), encoding="utf-8")
    body = rewriter.rewrite(response.body, response, encoding=encoding)
    return response.replace(body=body, encoding=encoding)
