"""The behaviour that StreamHtmlResponse shares with other plugins' responses on the engine."""

from collections.abc import AsyncIterator, Iterable
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

import parsel
from scrapy import Request
from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml._compat import parts, responses
from scrapy_streamhtml._compat.crawling.cursors import Cursor
from scrapy_streamhtml._compat.links.urls import join
from scrapy_streamhtml._compat.opening import find_base_url
from scrapy_streamhtml._compat.selectors import IS_BEFORE_1_12
from scrapy_streamhtml._compat.text import STOCK_TEXTS
from scrapy_streamhtml._crawl import call_sites, running
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document import attachment
from scrapy_streamhtml._document.attachment import attach, options_of, own_document, source_of
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.rows import chunks_of, rows_of_document
from scrapy_streamhtml._document.xml import extract_xml, reads_as_xml, warn_if_xml
from scrapy_streamhtml._responses.iterating import check_query
from scrapy_streamhtml._selector import Selector, SelectorList
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.content import (
    article_in,
    schema_objects_in,
    script_data_in,
    structured_data_in,
)
from scrapy_streamhtml._selector.fast import root_selector_of
from scrapy_streamhtml._selector.selector import is_root, link_to_follow, urls_to_follow
from streamhtml import Article, Limits, Query

Self = TypeVar("Self", bound="EngineResponse")

#: The options that a response shows as attributes, and takes as keywords.
OPTION_NAMES = ("tree", "limits", "scripting")


class EngineResponse(TextResponse):
    """A TextResponse whose selectors run on the engine.

    It is mixed into other plugins' classes. So it has no slots, which could conflict with theirs.
    """

    @property
    def tree(self) -> str:
        """The shape of the tree that selectors see: "lxml" or "html5"."""
        return options_of(self).tree

    @property
    def limits(self) -> Limits:
        """The limits on the parse and on each query."""
        return options_of(self).limits

    @property
    def scripting(self) -> bool:
        """Whether the content of `<noscript>` is raw text in the html5 tree."""
        return options_of(self).scripting

    @property
    def text(self) -> str:
        """The body as a str."""
        text = super().text
        options = options_of(self)
        if options.usage is not None:
            running.note_text_read(self, text, options)
            if call_sites.is_called_by_stock_selector():
                options.note_lxml_parse(self.body)
        return text

    @property
    def selector(self) -> Selector:
        """The selector of the whole page, which css() and xpath() use."""
        if not parts.RESPONSE_SELECTOR.works and options_of(self).tree == "lxml":
            return super().selector  # type: ignore[return-value]
        selector: Selector | None = responses.cached_selector(self)
        if selector is not None:
            return selector
        document = attachment.of(self).document
        if parts.SELECTOR.works and (document or _is_html_to_scrapy(self)):
            return root_selector_of(document or own_document(self), self)  # type: ignore[no-any-return]
        responses.cache_selector(self, selector := Selector(self))
        options = options_of(self)
        if options.tree == "lxml" and selector.type != "json":
            options.note_lxml_parse(self.body, call_sites.MAY_BE_XML)
        return selector

    def css(self, query: str) -> SelectorList:
        """The nodes or texts that match a CSS selector."""
        return self.selector.css(query)

    def xpath(self, query: str, **kwargs: Any) -> SelectorList:
        """The results of an XPath. Keywords are its variables, or `namespaces`."""
        return self.selector.xpath(query, **kwargs)

    def extract(self, query: Query) -> dict[str, Any]:
        """The query's fields, from the page that css() sees.

        If the page has not been parsed yet, no tree is built unless the query needs one.
        """
        if reads_as_xml(self, check_query(query)):
            return extract_xml(self, query, options_of(self))
        warn_if_xml(self, self.body, query, options_of(self))
        return document_of(self).extract(query)

    def structured_data(self) -> dict[str, list[Any]]:
        """The page's "json-ld", "microdata", "opengraph" and "twitter".

        It reads the tree that selectors see, so what has been dropped is left out.
        """
        return structured_data_in(document_of(self))

    def schema_objects(self, *types: str) -> list[dict[str, Any]]:
        """The page's objects of those schema.org types. See `Selector.schema_objects()`."""
        return schema_objects_in(document_of(self), types)

    def script_data(self, name: str) -> Any:
        """What the page's scripts hold under a name. See `Selector.script_data()`."""
        return script_data_in(document_of(self), name)

    def article(self, *, links: bool = True, images: bool = True) -> Article:
        """Estimates the page's main content, title, authors and date. A callback can yield it.

        It reads the tree that selectors see. `links` and `images` apply to the Markdown.
        """
        return article_in(document_of(self), links, images)

    def aiter_rows(self, query: Query, name: str) -> AsyncIterator[Any]:
        """Yields the items of the query's rows() or every() field `name`, for `async for`.

        If the request has meta `streamhtml_stream`, each comes as soon as it has been downloaded.
        """
        return rows_of_document(document_of(self), self, query, name)

    def aiter_chunks(self) -> AsyncIterator[bytes]:
        """Yields the decompressed body in pieces, for `async for`.

        If the request has meta `streamhtml_stream`, each comes as soon as it has been downloaded.
        """
        return chunks_of(self.body)

    def __copy__(self: Self) -> Self:
        """Shares the document and its edits, as a shallow copy of Scrapy's response does."""
        copied = responses.recast(self, type(self))
        vars(copied)[attachment.ATTRIBUTE] = copy(attachment.of(self))
        return copied

    def urljoin(self, url: str) -> str:
        """Makes a URL absolute, using the page's `<base>` if it has one."""
        if parts.BASE_URL.works or options_of(self).tree == "html5":
            return join(base_url_of(self), url)
        return super().urljoin(url)

    def follow(self, url: Any, *args: Any, **kwargs: Any) -> Request:
        """A request for a URL, a Link or a selector, with the arguments of Scrapy's follow()."""
        return super().follow(_without_lxml(url), *args, **kwargs)

    def follow_all(
        self,
        urls: Any = None,
        *args: Any,
        css: str | None = None,
        xpath: str | None = None,
        **kwargs: Any,
    ) -> Iterable[Request]:
        """A request for each link, with the arguments of Scrapy's follow_all()."""
        if parts.FOLLOW.works:
            if urls is None and css and xpath is None:
                urls, css = self.css(css), None
            elif urls is None and xpath and css is None:
                urls, xpath = self.xpath(xpath), None
            if isinstance(urls, parsel.SelectorList):
                urls = urls_to_follow(urls)
            if (
                type(urls) in (list, tuple)
                and urls
                and css is xpath is None
                and _joins_plainly(self)
            ):
                cursor = Cursor(urls, base_url_of(self))
                cursor.feeds(requests := super().follow_all(cursor, *args, **kwargs))
                return requests
        return super().follow_all(urls, *args, css=css, xpath=xpath, **kwargs)  # type: ignore[misc]


STOCK_TEXTS.append(vars(EngineResponse)["text"])


def adopt(response: TextResponse, cls: type[Self], options: PageOptions) -> Self:
    """The same response as one of our classes, not yet parsed by the engine."""
    adopted = responses.recast(response, cls)
    attach(adopted, options)
    if (selector := responses.cached_selector(adopted)) is not None:
        # An earlier middleware made it, and may have edited its tree.
        if options.tree == "lxml":
            selector.response = adopted
        else:
            responses.cache_selector(adopted, None)
    return adopted


def document_of(response: EngineResponse) -> Document:
    """The document that the response's css() reads, whoever made its selector."""
    selector, own = response.selector, attachment.of(response).document
    if own and own.root_selector and own.root_selector() is selector:
        is_own = responses.cached_selector(response) is None
    else:
        is_own = selector.type != "html"
    if is_own:
        return own_document(response)
    if is_root(selector):
        return selector._document  # type: ignore[return-value]
    return Document.in_lxml(source_of(response, options_of(response)), selector.root)


def base_url_of(response: TextResponse) -> str:
    """Scrapy's `get_base_url(response)`, or a browser's on the html5 tree. Ours remember it."""
    if not isinstance(response, EngineResponse):
        return find_base_url(response)
    kept = attachment.of(response)
    if kept.base_url is None:
        is_html5 = kept.options.tree == "html5"
        in_tree = source_of(response, kept.options).base_url() if is_html5 else None
        kept.base_url = in_tree or find_base_url(response)
    return kept.base_url


def inherit_options(response: EngineResponse, origin: EngineResponse, **changes: Any) -> None:
    """For a response that replace() made: it stays in the crawl of the one that it came from."""
    attach(response, replace(options_of(origin), **changes))


def _is_html_to_scrapy(response: EngineResponse) -> bool:
    if isinstance(response, HtmlResponse) and not IS_BEFORE_1_12:
        return True
    return find_page(Arguments(response, None, None, None, {})) is not None


def _joins_plainly(response: EngineResponse) -> bool:
    """Whether no other class has a say in the request that a link becomes."""
    others = (cls for cls in type(response).__mro__ if cls not in EngineResponse.__mro__)
    owners = [response, *others]
    names = ("follow", "follow_all", "urljoin")
    return parts.BASE_URL.works and all(vars(each).keys().isdisjoint(names) for each in owners)


def _without_lxml(link: Any) -> Any:
    return link_to_follow(link) if parts.FOLLOW.works else link
