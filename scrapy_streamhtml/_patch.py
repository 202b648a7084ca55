"""STREAMHTML_PATCH: puts Scrapy's and parsel's own classes on the engine.

Their classes are changed in place, so it does not matter where or when they were imported. Calling
a selector class gives an instance of a subclass that runs on the engine. A link extractor, however
old, gets our methods through its class.
"""

from __future__ import annotations

import logging
from functools import cache
from typing import Any

import parsel
import scrapy
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.trackref import object_ref

from scrapy_streamhtml._compat import parts, selectors
from scrapy_streamhtml._compat.links.steps import FAST_STEPS, STOCK
from scrapy_streamhtml._compat.responses import is_xml_or_json
from scrapy_streamhtml._compat.self_check import check_replacements
from scrapy_streamhtml._links.extractor import extract_links
from scrapy_streamhtml._selector import like_parsel, subclasses
from scrapy_streamhtml._selector.selector import Selector, SelectorList
from scrapy_streamhtml._settings import is_left_alone

logger = logging.getLogger("scrapy_streamhtml.patch")

_LINK_METHODS = {**FAST_STEPS, "extract_links": extract_links}
#: The crawls that want the patch. It applies while there are any.
_users: set[object] = set()
#: Each class attribute that has been replaced, with its own value.
_replaced: list[tuple[type, str, Any]] = []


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
    parsel.Selector.__new__ = staticmethod(_new)  # type: ignore[assignment]
    _users.add(_install)
    try:
        if not _gives_stock_results():
            return "its self-check gave other results than lxml"
    except Exception as error:
        return f"its self-check raised {error!r}"
    finally:
        _users.remove(_install)
    for cls in (parsel.Selector, scrapy.Selector):
        _replace(cls, "selectorlist_cls", SelectorList)
    # A method that another plugin has replaced is not the one that we copied.
    if parts.LINKS.works and all(vars(LinkExtractor).get(name) is STOCK[name] for name in STOCK):
        for name, method in _LINK_METHODS.items():
            _replace(LinkExtractor, name, method)
    elif parts.LINKS.works:
        logger.warning("STREAMHTML_PATCH leaves LinkExtractor alone: something else changed it.")
    return None


def _replace(cls: type, name: str, value: object) -> None:
    _replaced.append((cls, name, vars(cls)[name]))
    setattr(cls, name, value)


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


def _new(cls: type[parsel.Selector], /, *args: Any, **kwargs: Any) -> Any:
    """Python then calls the __init__ of whichever class this has chosen."""
    if _users and not issubclass(cls, Selector) and _may_be_for_engine(args, kwargs):
        cls = _on_engine(cls)  # type: ignore[arg-type]
    new = super(parsel.Selector, cls).__new__
    if new is object_ref.__new__ and issubclass(cls, like_parsel.Selector):
        # parsel's selectors are not tracked, and a subclass may lack the hash that tracking needs.
        new = object.__new__
    return new(cls) if new is object.__new__ else new(cls, *args, **kwargs)


def _may_be_for_engine(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Spares what is plainly no HTML page. The engine's class gives the rest back if it must."""
    if "root" in kwargs or kwargs.get("type") not in ("html", None):
        return False
    response = args[0] if args else kwargs.get("response")
    if not isinstance(response, TextResponse):
        return bool(args or kwargs)
    is_other = is_xml_or_json(response, kwargs.get("type"))
    return not is_other and not (response.request and is_left_alone(response.request))


@cache
def _on_engine(cls: type[parsel.Selector]) -> type[parsel.Selector]:
    """For a project's subclass, a class in which super() leads from it to the engine."""
    ours = Selector if issubclass(cls, scrapy.Selector) else like_parsel.Selector
    if cls in (parsel.Selector, scrapy.Selector):
        return ours
    names = {"__module__": cls.__module__, "__qualname__": cls.__qualname__, "__slots__": ()}
    if (problem := subclasses.conflict(cls, ours)) is None:
        try:
            return type(cls)(cls.__name__, (cls, ours), names)  # type: ignore[misc, no-any-return]
        except TypeError as error:
            problem = str(error)
    logger.warning("STREAMHTML_PATCH leaves %s on lxml: %s.", cls.__qualname__, problem)
    return cls
