"""The drop-in for Scrapy's LinkExtractor."""

from typing import Any

import scrapy.linkextractors
from parsel.csstranslator import HTMLTranslator
from scrapy.http import HtmlResponse, TextResponse
from scrapy.link import Link

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.links import steps
from scrapy_streamhtml._compat.responses import cached_selector
from scrapy_streamhtml._engine import calls_css_functions, lxml_css_to_xpath
from scrapy_streamhtml._links.finder import SHARED_METER, share_meter
from scrapy_streamhtml._links.verified import verified_links
from scrapy_streamhtml._responses.base import EngineResponse, base_url_of
from scrapy_streamhtml._selector.lxml_css import LxmlSelector
from scrapy_streamhtml._selector.selector import Selector
from scrapy_streamhtml._selector.verified_page import VerifiedPage
from scrapy_streamhtml._settings import is_left_alone

_StockExtractor = scrapy.linkextractors.LinkExtractor
_DEFAULT_PREFIX = "descendant-or-self::"
_RUNS_ON_ENGINE = parts.LINKS.works and parts.SELECTOR.works


class _Translated(str):
    """XPath that remembers its CSS, which means something else on the html5 tree."""

    css: str


class _Translator(HTMLTranslator):
    def css_to_xpath(self, css: str, prefix: str = _DEFAULT_PREFIX) -> str:
        if prefix != _DEFAULT_PREFIX:
            return super().css_to_xpath(css, prefix)
        xpath = _Translated(lxml_css_to_xpath(css))
        xpath.css = css
        return xpath


class LinkExtractor(_StockExtractor):
    """Scrapy's LinkExtractor, with its arguments and its results, on the engine's tree.

    Pages that lxml has, such as XML and those that were handed over, are read from lxml's tree.
    """

    def extract_links(self, response: TextResponse) -> list[Link]:
        """The links of the response that pass this extractor's filters."""
        return extract_links(self, response) if _RUNS_ON_ENGINE else super().extract_links(response)


if _RUNS_ON_ENGINE:
    for _name, _value in {**steps.FAST_STEPS, steps.TRANSLATOR: _Translator()}.items():
        setattr(LinkExtractor, _name, _value)


def extract_links(extractor: _StockExtractor, /, response: TextResponse) -> list[Link]:
    """The links of the response that pass the extractor's filters."""
    if _is_unparsed_html(response):
        return _links_in(extractor, Selector(response), response)
    if isinstance(response, EngineResponse) and response._streamhtml_options.verifier:
        page = _engines_page(response.selector)
        if isinstance(page, VerifiedPage):
            return verified_links(extractor, response, page, _links_in)
    return _links_in(extractor, response, response)


def _links_in(extractor: _StockExtractor, page: Any, response: TextResponse) -> list[Link]:
    """`page` is the response, or a root selector to read in place of its own."""
    base_url = base_url_of(response)
    if extractor.restrict_xpaths:
        regions = [each for xpath in extractor.restrict_xpaths for each in _regions(page, xpath)]
    else:
        regions = [response.selector if page is response else page]
    # Regions can be nested in each other, so the limits apply to all of them together.
    engines = _engines_page(regions[0]) if regions else None
    token = share_meter(engines and engines.source.options.limits)
    try:
        return steps.links_of_regions(extractor, regions, response, base_url)
    finally:
        SHARED_METER.reset(token)


def _regions(page: Any, xpath: str) -> Any:
    if not isinstance(xpath, _Translated):
        return page.xpath(xpath)
    if isinstance(page, EngineResponse) and page._streamhtml_options.tree == "html5":
        return page.css(xpath.css)
    if calls_css_functions(xpath):
        selector = page.selector if isinstance(page, TextResponse) else page
        if not isinstance(selector, Selector):
            page = LxmlSelector(root=selector.root)
    return page.xpath(str(xpath))


def _engines_page(selector: Any) -> Any:
    return selector._native_page() if isinstance(selector, Selector) else None


def _is_unparsed_html(response: TextResponse) -> bool:
    """Whether this is a stock response whose page nobody can have edited."""
    return (
        type(response) is HtmlResponse
        and parts.RESPONSE_SELECTOR.works
        and cached_selector(response) is None
        and not (response.request and is_left_alone(response.request))
    )
