"""The encoding that Scrapy finds for a page, even where its search would fail."""

from scrapy.http import HtmlResponse

from streamhtml.tokenizer.charsets import upsets_w3lib


def found_by_scrapy(page: HtmlResponse) -> str:
    """From the headers and the body alone, whatever encoding the response was given."""
    body = page.body + b" " if upsets_w3lib(page.body) else page.body
    return HtmlResponse(page.url, headers=page.headers, body=body).encoding


def make_readable(page: HtmlResponse) -> None:
    """A panic in w3lib is no Exception, so Scrapy would never finish the request or the crawl."""
    if page._encoding is None and upsets_w3lib(page.body):
        page._encoding = found_by_scrapy(page)
