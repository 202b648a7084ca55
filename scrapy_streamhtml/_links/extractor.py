"""The drop-in for Scrapy's LinkExtractor."""

import time
from collections.abc import Iterator
from typing import Any

from parsel.csstranslator import HTMLTranslator
from scrapy.http import HtmlResponse, TextResponse
from scrapy.link import Link
from scrapy.linkextractors.lxmlhtml import LxmlLinkExtractor, LxmlParserLinkExtractor

from scrapy_streamhtml._links import lists, urls
from scrapy_streamhtml._links.finder import find_references
from scrapy_streamhtml._links.verified import verified_links
from scrapy_streamhtml._opening import base_url_of
from scrapy_streamhtml._selector import Selector
from scrapy_streamhtml._settings import is_left_alone
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import BudgetExceeded


class _Translated(str):
    """XPath that remembers its CSS, which means something else on the html5 tree."""

    css: str


class _Translator(HTMLTranslator):
    def css_to_xpath(self, css: str, prefix: str = "descendant-or-self::") -> str:
        xpath = _Translated(super().css_to_xpath(css, prefix))
        xpath.css = css
        return xpath


class LinkExtractor(LxmlLinkExtractor):
    """Scrapy's LinkExtractor, with its arguments and its results, on the engine's tree.

    Pages that lxml has, such as XML and those that were handed over, are read from lxml's tree.
    """

    _csstranslator = _Translator()
    _has_fast_filters = True

    def extract_links(self, response: TextResponse) -> list[Link]:
        """The links of the response that pass this extractor's filters."""
        if _is_unparsed_html(response):
            return self._links_in(Selector(response), response)
        if isinstance(response, StreamHtmlResponse):
            selector = response.selector
            if isinstance(selector, Selector) and (page := selector._verified_page()):
                return verified_links(self, response, page)
        return self._links_in(response, response)

    def _links_in(self, page: Any, response: TextResponse) -> list[Link]:
        """`page` is the response, or a root selector to read in place of its own."""
        base_url, encoding = base_url_of(response), response.encoding
        if self.restrict_xpaths:
            regions = [each for xpath in self.restrict_xpaths for each in _regions(page, xpath)]
        else:
            regions = [response.selector if page is response else page]
        links = []
        for region in _within_budget(regions):
            found = self._extract_links(region, response.url, encoding, base_url)
            links.extend(self._process_links(found))
        return _deduplicate(links, self.link_extractor)

    def _extract_links(
        self, selector: Any, response_url: str, response_encoding: str, base_url: str
    ) -> list[Link]:
        parser = self.link_extractor
        context = (response_url, response_encoding, base_url)
        page = selector._native_page() if isinstance(selector, Selector) else None
        if page is None or type(parser) is not LxmlParserLinkExtractor:
            return super()._extract_links(selector, *context)
        references = find_references(
            page.arena,
            selector._value,
            parser.scan_tag,
            parser.scan_attr,
            page.source.options.limits,
        )
        return _deduplicate(lists.make_links(references, parser, *context), parser)

    def _process_links(self, links: list[Link]) -> list[Link]:
        if not self._has_fast_filters:
            return super()._process_links(links)
        if getattr(self._link_allowed, "__func__", None) is LxmlLinkExtractor._link_allowed:
            links = lists.allowed_links(links, self)
        else:
            links = [link for link in links if self._link_allowed(link)]
        if self.canonicalize:
            for link in links:
                link.url = urls.canonicalize(link.url)
        if type(self.link_extractor) is LxmlParserLinkExtractor:
            return _deduplicate(links, self.link_extractor)
        return self.link_extractor._process_links(links)


def _regions(page: Any, xpath: str) -> Any:
    if not isinstance(xpath, _Translated):
        return page.xpath(xpath)
    if isinstance(page, StreamHtmlResponse) and page.tree == "html5":
        return page.css(xpath.css)
    return page.xpath(str(xpath))


def _within_budget(regions: list[Any]) -> Iterator[Any]:
    """Regions can be nested in each other, so they have one budget between them."""
    started = time.monotonic()
    for region in regions:
        page = region._native_page() if isinstance(region, Selector) else None
        if page is not None and time.monotonic() - started > page.budget:
            raise BudgetExceeded(page.budget, page.arena.source_length)
        yield region


def _deduplicate(links: list[Link], parser: LxmlParserLinkExtractor) -> list[Link]:
    return lists.unique(links, parser.link_key) if parser.unique else links


def _is_unparsed_html(response: TextResponse) -> bool:
    """Whether this is a stock response whose page nobody can have edited."""
    return (
        type(response) is HtmlResponse
        and response._cached_selector is None
        and not (response.request and is_left_alone(response.request))
    )
