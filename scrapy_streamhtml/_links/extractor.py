"""The drop-in for Scrapy's LinkExtractor."""

from typing import Any

import scrapy.linkextractors
from parsel.csstranslator import HTMLTranslator
from scrapy.http import HtmlResponse, TextResponse
from scrapy.link import Link

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.links import steps
from scrapy_streamhtml._compat.links.lists import SHARED_METER, share_meter
from scrapy_streamhtml._compat.responses import cached_selector
from scrapy_streamhtml._crawl.meta import is_left_alone
from scrapy_streamhtml._document.attachment import options_of
from scrapy_streamhtml._engine import calls_css_functions, lxml_css_to_xpath
from scrapy_streamhtml._links.verified import verified_links
from scrapy_streamhtml._responses.base import EngineResponse, base_url_of, document_of
from scrapy_streamhtml._selector.selector import Selector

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

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the CSS of `restrict_css`, which later releases may translate otherwise."""
        regions = [
            {"css": x.css} if isinstance(x, _Translated) else x for x in self.restrict_xpaths
        ]
        return {**vars(self), "restrict_xpaths": regions}

    def __setstate__(self, state: dict[str, Any]) -> None:
        translate = _Translator().css_to_xpath
        regions = (translate(**x) if isinstance(x, dict) else x for x in state["restrict_xpaths"])
        vars(self).update(state, restrict_xpaths=tuple(regions))


if _RUNS_ON_ENGINE:
    for _name, _value in {**steps.FAST_STEPS, steps.TRANSLATOR: _Translator()}.items():
        setattr(LinkExtractor, _name, _value)


def extract_links(extractor: _StockExtractor, /, response: TextResponse) -> list[Link]:
    """The links of the response that pass the extractor's filters."""
    if _is_unparsed_html(response):
        return _links_in(extractor, Selector(response), response)
    is_chosen = isinstance(response, EngineResponse) and options_of(response).verifier
    if is_chosen and (document := document_of(response)).is_verified:  # type: ignore[arg-type]
        return verified_links(extractor, response, document, _links_in)
    return _links_in(extractor, response, response)


def _links_in(extractor: _StockExtractor, page: Any, response: TextResponse) -> list[Link]:
    """`page` is the response, or a root selector to read in place of its own."""
    base_url = base_url_of(response)
    if extractor.restrict_xpaths:
        regions = [each for xpath in extractor.restrict_xpaths for each in _regions(page, xpath)]
    else:
        regions = [response.selector if page is response else page]
    # Regions can be nested in each other, so the limits apply to all of them together.
    is_ours = regions and isinstance(regions[0], Selector)
    token = share_meter(regions[0]._options().limits if is_ours else None)
    try:
        return steps.links_of_regions(extractor, regions, response, base_url)
    finally:
        SHARED_METER.reset(token)


def _regions(page: Any, xpath: str) -> Any:
    if not isinstance(xpath, _Translated):
        return page.xpath(xpath)
    if isinstance(page, EngineResponse) and options_of(page).tree == "html5":
        return page.css(xpath.css)
    if calls_css_functions(xpath):
        selector = page.selector if isinstance(page, TextResponse) else page
        if not isinstance(selector, Selector):
            page = Selector(root=selector.root, type="html")
    return page.xpath(str(xpath))


def _is_unparsed_html(response: TextResponse) -> bool:
    """Whether this is a stock response whose page nobody can have edited."""
    return (
        type(response) is HtmlResponse
        and parts.RESPONSE_SELECTOR.works
        and cached_selector(response) is None
        and not is_left_alone(response.request)
    )
