"""Tells a project, once a crawl, which of its imports still has lxml parse pages.

Scrapy's classes are recognized on the call stack when they ask for a page's text or lxml tree.
"""

import logging
import sys
from types import FrameType
from typing import Any

from scrapy.http import TextResponse
from scrapy.linkextractors.lxmlhtml import LxmlLinkExtractor
from scrapy.loader import ItemLoader
from scrapy.selector import Selector

logger = logging.getLogger(__name__)

_stock_text: Any = vars(TextResponse)["text"]


def _hint(given: set[str], module: str, name: str, url: str | None, more: str = "") -> None:
    if name not in given:
        given.add(name)
        logger.warning(
            f"Scrapy's own {name} had lxml parse {url}. For the same results sooner, replace "
            f"'from {module} import {name}' with 'from scrapy_streamhtml import {name}'{more}. "
            "This is logged once."
        )


def note_handover(given: set[str], url: str | None) -> None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code is not LxmlLinkExtractor.extract_links.__code__:
        frame = frame.f_back
    if frame is not None:
        more = ", and give one to each Rule that has none"
        _hint(given, "scrapy.linkextractors", "LinkExtractor", url, more)


def _text(response: Any) -> str:
    """The body as a str."""
    reader = sys._getframe().f_back
    if reader and reader.f_code is Selector.__init__.__code__:
        maker = reader.f_back
        if maker and maker.f_code is ItemLoader.__init__.__code__:
            _hint(response._streamhtml_options.hints, "scrapy.loader", "ItemLoader", response.url)
    text: str = _stock_text.fget(response)
    return text


#: TextResponse.text, which also notices Scrapy's ItemLoader.
watched_text = property(_text)


def has_stock_text(response: TextResponse) -> bool:
    """False for a subclass that has its own idea of the text."""
    text: Any = type(response).text
    return text is _stock_text or text is watched_text
