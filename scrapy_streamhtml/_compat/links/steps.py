"""The steps of Scrapy's LinkExtractor, which a subclass may override one by one."""

from collections.abc import Callable, Iterable
from typing import Any

from scrapy.http import TextResponse
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor, lxmlhtml
from w3lib.url import canonicalize_url

from scrapy_streamhtml._compat.links import lists, urls
from scrapy_streamhtml._compat.parts import URL_ESCAPING

#: The class attribute whose css_to_xpath() translates restrict_css.
TRANSLATOR = "_csstranslator"
#: An extractor with this attribute runs Scrapy's own filters, for STREAMHTML_VERIFY.
IS_ORACLE = "_streamhtml_is_oracle"

#: Scrapy's own methods, which stay here while STREAMHTML_PATCH replaces them on the class.
STOCK: dict[str, Any] = dict(vars(LinkExtractor))


def links_of_regions(
    extractor: LinkExtractor, regions: Iterable[Any], response: TextResponse, base_url: str
) -> list[Link]:
    """The rest of extract_links(), once the selectors to search are known."""
    links = []
    for region in regions:
        found = extractor._extract_links(region, response.url, response.encoding, base_url)
        links.extend(extractor._process_links(found))
    return _deduplicate(links, extractor.link_extractor)


def _extract_links(self: LinkExtractor, selector: Any, *args: Any, **kwargs: Any) -> list[Link]:
    """Takes the links from the engine's tree, if that is where the selector is."""
    parser = self.link_extractor
    find = getattr(selector, "_find_references", None)
    is_plain = not kwargs and _is_stock(parser)
    references = find(parser.scan_tag, parser.scan_attr) if find and is_plain else None
    if references is None:
        return STOCK["_extract_links"](self, selector, *args, **kwargs)  # type: ignore[no-any-return]
    return _deduplicate(lists.make_links(references, parser, *args), parser)


def _process_links(self: LinkExtractor, links: list[Link]) -> list[Link]:
    if getattr(self, IS_ORACLE, False):
        return STOCK["_process_links"](self, links)  # type: ignore[no-any-return]
    if getattr(self._link_allowed, "__func__", None) is STOCK["_link_allowed"]:
        links = lists.allowed_links(links, self)
    else:
        links = [link for link in links if self._link_allowed(link)]
    if self.canonicalize:
        canonicalize = urls.canonicalize if URL_ESCAPING.works else canonicalize_url
        for link in links:
            link.url = canonicalize(link.url)
    if _is_stock(self.link_extractor):
        return _deduplicate(links, self.link_extractor)
    return self.link_extractor._process_links(links)


def _is_stock(parser: object) -> bool:
    """False for a subclass, and for an instance that has been given a method of its own."""
    cls = lxmlhtml.LxmlParserLinkExtractor
    return type(parser) is cls and vars(cls).keys().isdisjoint(vars(parser))


def _deduplicate(links: list[Link], parser: Any) -> list[Link]:
    return lists.unique(links, parser.link_key) if parser.unique else links


#: Our versions of the private methods, to be set on a LinkExtractor class.
FAST_STEPS: dict[str, Callable[..., list[Link]]] = {
    "_extract_links": _extract_links,
    "_process_links": _process_links,
}
