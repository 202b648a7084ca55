"""Applies STREAMHTML_REWRITER to a response."""

from copy import copy

from scrapy.http import TextResponse

from scrapy_streamhtml._compat.text import decoding_of
from scrapy_streamhtml._engine import can_rewrite
from streamhtml import Limits, Rewriter


def rewritten(response: TextResponse, rewriter: Rewriter, limits: Limits) -> TextResponse:
    """The handlers' state is `response`. `limits` apply unless the rewriter has its own."""
    if rewriter.limits is None:
        rewriter = copy(rewriter)
        rewriter.limits = limits
    decoding = decoding_of(response)
    if decoding is None or not can_rewrite(decoding.encoding):
        return response.replace(body=rewriter.rewrite(response.text, response), encoding="utf-8")
    body = rewriter.rewrite(response.body, response, encoding=decoding.encoding)
    return response.replace(body=body, encoding=decoding.encoding)
