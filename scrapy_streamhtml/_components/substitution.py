"""Puts our faster subclasses in the place of two of Scrapy's downloader middlewares."""

from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from scrapy_streamhtml._compat.versions import components_with_base

_SETTING = "DOWNLOADER_MIDDLEWARES"


def substitute(settings: BaseSettings, stock: type, ours: type) -> None:
    """Renames the entries where they stand, which keeps the order among equal priorities.

    A project that has disabled or replaced Scrapy's middleware keeps its choice.
    """

    def is_stock(component: Any) -> bool:
        try:
            return load_object(component) is stock
        except (ImportError, NameError, TypeError, ValueError):
            return False  # Scrapy reports it, unless it is disabled

    # Scrapy 2.14 keeps an entry for the class apart from one for its path. Renaming would
    # merge them.
    if sum(map(is_stock, components_with_base(settings, _SETTING))) != 1:
        return
    for name in (f"{_SETTING}_BASE", _SETTING):
        entries = {
            global_object_name(ours) if is_stock(key) else key: priority
            for key, priority in settings.getdict(name).items()
        }
        settings.set(name, entries, settings.getpriority(name) or 0)
