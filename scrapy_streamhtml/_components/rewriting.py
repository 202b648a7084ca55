"""Applies STREAMHTML_REWRITER to a response."""

from scrapy.http import TextResponse

from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._engine import adapted_to_tree
from scrapy_streamhtml._http.encodings import rewritable_body
from streamhtml import Rewriter


def rewritten(
    response: TextResponse, rewriter: Rewriter, tree: str, options: Options
) -> TextResponse:
    """Reads the page as the spider's `tree` will. The handlers' state is `response`."""
    rewriter = adapted_to_tree(rewriter, tree, scripting=options.scripting, limits=options.limits)
    body, encoding = rewritable_body(response)
    if tree == "lxml":
        # parsel deletes NULs before lxml sees the page, even from the middle of a tag.
        body = body.replace(b"\0", b"")
    body = rewriter.rewrite(body, response, encoding=encoding)
    return response.replace(body=body, encoding=encoding)
