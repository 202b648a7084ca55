"""Skips the signals that nobody listens to, and the debug lines that no handler would write.

Scrapy's loggers let every line through, so each page costs two records that are then discarded.
"""

import logging
from functools import partial
from typing import Any

from pydispatch import dispatcher
from scrapy.logformatter import LogFormatter
from scrapy.signalmanager import SignalManager

from scrapy_streamhtml._compat.crawling.stock import has_stock_methods

_ANY = id(dispatcher.Any)


class _Sender:
    def __init__(self, manager: SignalManager) -> None:
        self._send = manager.send_catch_log
        self._sender = id(manager.sender)

    def send(self, signal: object, **named: Any) -> list[tuple[Any, Any]]:
        connections = dispatcher.connections
        heard = connections.get(self._sender, ())
        if signal in heard or dispatcher.Any in heard or _ANY in connections or "sender" in named:
            return self._send(signal, **named)
        return []


def skip_unheard_signals(manager: Any) -> None:
    if has_stock_signals(manager):
        manager.send_catch_log = _Sender(manager).send


def has_stock_signals(manager: SignalManager) -> bool:
    is_ours = getattr(manager.send_catch_log, "__func__", None) is _Sender.send
    return is_ours or has_stock_methods(manager, SignalManager, "send_catch_log")


def skip_unheard_lines(engine: Any) -> None:
    """The project's own calls to its formatter still get an answer."""
    engine.logformatter = _Formatter(engine.logformatter, "crawled", "scrapy.core.engine")
    scraper = engine.scraper
    scraper.logformatter = _Formatter(scraper.logformatter, "scraped", "scrapy.core.scraper")


class _Formatter:
    """Its `method` describes a debug line only if that is heard. None stands for no line."""

    def __init__(self, formatter: LogFormatter, method: str, logger: str) -> None:
        self._formatter = formatter
        setattr(self, method, partial(self._describe, method, logging.getLogger(logger)))

    def _describe(self, method: str, logger: logging.Logger, *arguments: Any) -> Any:
        is_stock = has_stock_methods(self._formatter, LogFormatter, method)
        if is_stock and not _hears_debug(logger):
            return None
        return getattr(self._formatter, method)(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._formatter, name)


def _hears_debug(logger: logging.Logger | None) -> bool:
    if logger and logger.filters:
        return True
    while logger:
        for handler in logger.handlers:
            if handler.level <= logging.DEBUG:
                return True
        logger = logger.parent if logger.propagate else None
    return False
