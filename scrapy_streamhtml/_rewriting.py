"""Applies STREAMHTML_REWRITER to a response."""

from scrapy.http import TextResponse

from scrapy_streamhtml._compat.text import decoding_of
from scrapy_streamhtml._engine import can_rewrite
from scrapy_streamhtml._settings import Options
from streamhtml import Rewriter


def rewritten(
    response: TextResponse, rewriter: Rewriter, tree: str, options: Options
) -> TextResponse:
    """Reads the page as the spider's `tree` will. The handlers' state is `response`."""
    rewriter = rewriter._for_tree(tree, scripting=options.scripting, limits=options.limits)
    # parsel deletes NULs before lxml sees the page, even from the middle of a tag.
    drops_nuls = tree == "lxml"
    decoding = decoding_of(response)
    if decoding is None or not can_rewrite(decoding.encoding):
        text = response.text.replace("\0", "") if drops_nuls else response.text
        return response.replace(body=rewriter.rewrite(text, response), encoding="utf-8")
    body = response.body.replace(b"\0", b"") if drops_nuls else response.body
    body = rewriter.rewrite(body, response, encoding=decoding.encoding)
    return response.replace(body=body, encoding=decoding.encoding)
