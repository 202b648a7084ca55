"""STREAMHTML_PATCH: puts Scrapy's and parsel's own classes on the engine.

Their classes are changed in place, so it does not matter where or when they were imported. Calling
either library's Selector gives an instance of our subclass of it. A link extractor, however old,
gets our methods through its class.
"""

import logging
from functools import cache
from inspect import signature
from typing import Any

import parsel
import scrapy
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor

from scrapy_streamhtml._compat import parts, selectors
from scrapy_streamhtml._compat.crawling import requests
from scrapy_streamhtml._compat.links.steps import FAST_STEPS, STOCK
from scrapy_streamhtml._compat.responses import is_xml_or_json
from scrapy_streamhtml._compat.self_check import check_replacements
from scrapy_streamhtml._crawl.meta import is_left_alone
from scrapy_streamhtml._crawl.running import outside_crawls
from scrapy_streamhtml._document.lxml.selector import LxmlSelector
from scrapy_streamhtml._links.extractor import extract_links
from scrapy_streamhtml._selector import like_parsel
from scrapy_streamhtml._selector.base import BaseSelector
from scrapy_streamhtml._selector.selector import Selector

logger = logging.getLogger(__name__)

_LINK_METHODS = {**FAST_STEPS, "extract_links": extract_links}
_ON_ENGINE: dict[Any, Any] = {parsel.Selector: like_parsel.Selector, scrapy.Selector: Selector}
#: The crawls that want the patch. It applies while there are any.
_users: set[object] = set()
#: What has been replaced: its class or module, its name and its value.
_replaced: list[tuple[Any, str, Any]] = []


def apply(user: object) -> bool:
    """Returns whether the patch applies. If it cannot, a warning says why."""
    if not _users and (problem := _obstacle() or _install()):
        logger.warning(
            "STREAMHTML_PATCH is not applied, because %s. Scrapy's and parsel's own classes "
            "stay on lxml.",
            problem,
        )
        return False
    _users.add(user)
    return True


def undo(user: object) -> None:
    """Selectors that exist stay on the engine."""
    if user in _users:
        _users.remove(user)
        while _replaced and not _users:
            setattr(*_replaced.pop())


def _obstacle() -> str | None:
    check_replacements()
    if not parts.SELECTOR.works:
        return "the plugin cannot rely on Selector"
    news = (vars(cls).get("__new__") for cls in (parsel.Selector, scrapy.Selector))
    if any(new is not None and getattr(new, "__func__", new) is not _new for new in news):
        return "something else has replaced Selector.__new__"
    return None


def _install() -> str | None:
    # CPython misbehaves if a __new__ is deleted again. So it stays, and consults _users.
    vars(_new)["__signature__"] = signature(parsel.Selector.__init__)
    parsel.Selector.__new__ = staticmethod(_new)  # type: ignore[assignment]
    _users.add(_install)
    try:
        with outside_crawls():
            if not _gives_stock_results():
                return "its self-check gave other results than lxml"
    except Exception as error:
        return f"its self-check raised {error!r}"
    finally:
        _users.remove(_install)
    for cls in _ON_ENGINE:
        _replace(cls, "selectorlist_cls", _ListClass(cls.selectorlist_cls))
    if parts.REQUEST_URLS.works and parts.URL_ESCAPING.works:
        _replace(*requests.faster_escaping())
    # A method that another plugin has replaced is not the one that we copied.
    if parts.LINKS.works and all(vars(LinkExtractor).get(name) is STOCK[name] for name in STOCK):
        for name, method in _LINK_METHODS.items():
            _replace(LinkExtractor, name, method)
    elif parts.LINKS.works:
        logger.warning("STREAMHTML_PATCH leaves LinkExtractor alone: something else changed it.")
    return None


def _replace(owner: Any, name: str, value: Any) -> None:
    _replaced.append((owner, name, vars(owner)[name]))
    setattr(owner, name, value)


class _ListClass:
    """A stock class names the list that its selectors now give. A subclass keeps its own."""

    def __init__(self, stock: type) -> None:
        self._stock = stock

    def __get__(self, selector: object, cls: type) -> type:
        return (
            _ON_ENGINE[cls].selectorlist_cls
            if cls in _ON_ENGINE and selector is None
            else self._stock
        )


def _gives_stock_results() -> bool:
    def describe(selector: parsel.Selector) -> list[Any]:
        is_json = selector.type == "json"
        found = selector.jmespath("a") if is_json else selector.xpath("//p | //@id")
        return [selector.type, repr(selector), found.getall(), repr(found)]

    return all(
        describe(cls(text=text)) == describe(selectors.stock(cls, text=text))
        for cls in (parsel.Selector, scrapy.Selector)
        for text in ("<p id=a>tea<p>cake", '{"a": 1}', "<?xml version='1.0'?><p id='a'/>")
    )


def _new(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Python then calls the __init__ of whichever class this has chosen."""
    if _users and not issubclass(cls, BaseSelector | LxmlSelector) and _may_be_html(args, kwargs):
        cls = _ON_ENGINE.get(cls) or _left_on_lxml(cls)
    new = super(parsel.Selector, cls).__new__
    return new(cls) if new is object.__new__ else new(cls, *args, **kwargs)


def _may_be_html(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """False for XML, JSON and `root=`, which stay on lxml. Our classes decide about the rest."""
    if "root" in kwargs or kwargs.get("type") not in ("html", None):
        return False
    response = args[0] if args else kwargs.get("response")
    if not isinstance(response, TextResponse):
        return bool(args or kwargs)
    is_other = is_xml_or_json(response, kwargs.get("type"))
    return not is_other and not is_left_alone(response.request)


@cache
def _left_on_lxml(cls: type[parsel.Selector]) -> type[parsel.Selector]:
    """A subclass could reach the engine only by being swapped for another class."""
    logger.warning(
        "STREAMHTML_PATCH leaves %s on lxml, as it does every subclass of Selector. To put it on "
        "the engine, derive it from scrapy_streamhtml.Selector.",
        cls.__qualname__,
    )
    return cls
