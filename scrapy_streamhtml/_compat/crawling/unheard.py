"""Skips the signals that nobody listens to, and the debug lines that no handler would write.

Scrapy's loggers let every line through, so each page costs two records that are then discarded.
"""

import logging
from collections.abc import Callable
from typing import Any

from pydispatch import dispatcher
from scrapy.logformatter import LogFormatter
from scrapy.signalmanager import SignalManager

from scrapy_streamhtml._compat.crawling.stock import has_stock_methods

#: The logger that each of the formatter's methods writes a debug line for.
_DEBUG_LINES = {"crawled": "scrapy.core.engine", "scraped": "scrapy.core.scraper"}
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


def skip_unheard_lines(formatter: Any) -> None:
    for name, logger in _DEBUG_LINES.items():
        if has_stock_methods(formatter, LogFormatter, name):
            setattr(formatter, name, _if_heard(getattr(formatter, name), logging.getLogger(logger)))


def _if_heard(describe: Callable[..., Any], logger: logging.Logger) -> Callable[..., Any]:
    """A formatter may return None, for no line."""

    def describe_if_heard(*arguments: Any, **named: Any) -> Any:
        return describe(*arguments, **named) if _hears_debug(logger) else None

    return describe_if_heard


def _hears_debug(logger: logging.Logger | None) -> bool:
    if logger and logger.filters:
        return True
    while logger:
        for handler in logger.handlers:
            if handler.level <= logging.DEBUG:
                return True
        logger = logger.parent if logger.propagate else None
    return False
