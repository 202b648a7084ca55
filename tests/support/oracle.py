"""Stock Scrapy, parsel and lxml as the source of right answers."""

import pytest
from lxml import etree
from scrapy.http import HtmlResponse

from scrapy_streamhtml import StreamHtmlResponse
from scrapy_streamhtml._compat import libxml2
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._responses.base import adopt

needs_libxml2_2_14 = pytest.mark.skipif(
    not libxml2.matches_engine(),
    reason=f"the lxml tree is libxml2 2.14's, and this lxml has {etree.LIBXML_VERSION}",
)


class Counter(dict):
    """Stands in for a crawler's stats."""

    def inc_value(self, key, count=1):
        self[key] = self.get(key, 0) + count


def responses(body, **kwargs):
    """A stock response, and ours as the middleware makes it, with its stats."""
    if isinstance(body, str):
        kwargs.setdefault("encoding", "utf-8")
    url = kwargs.pop("url", "http://shop.example/dir/page")
    stats = Counter()
    ours = adopt(
        HtmlResponse(url, body=body, **kwargs), StreamHtmlResponse, PageOptions(stats=stats)
    )
    return HtmlResponse(url, body=body, **kwargs), ours, stats


def outcome(function, *args, **kwargs):
    """What a query selects, or the type of its error."""
    try:
        return function(*args, **kwargs).getall()
    except Exception as error:
        return type(error)
