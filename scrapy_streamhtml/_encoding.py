"""The encoding that Scrapy finds for a page, even where its search would fail."""

from scrapy.http import HtmlResponse

from scrapy_streamhtml._engine import safe_for_w3lib


def found_by_scrapy(page: HtmlResponse) -> str:
    """From the headers and the body alone, whatever encoding the response was given."""
    return HtmlResponse(page.url, headers=page.headers, body=safe_for_w3lib(page.body)).encoding


def make_readable(page: HtmlResponse) -> None:
    """A panic in w3lib is no Exception, so Scrapy would never finish the request or the crawl."""
    if page._encoding is None and safe_for_w3lib(page.body) is not page.body:
        page._encoding = found_by_scrapy(page)
