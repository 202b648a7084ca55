"""Puts our faster subclasses in the place of some of Scrapy's middlewares."""

from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from scrapy_streamhtml._compat.versions import components_with_base


def substitute(
    settings: BaseSettings, stock: type, ours: type, setting: str = "DOWNLOADER_MIDDLEWARES"
) -> None:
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
    if sum(map(is_stock, components_with_base(settings, setting))) != 1:
        return
    for name in (f"{setting}_BASE", setting):
        entries = {
            global_object_name(ours) if is_stock(key) else key: priority
            for key, priority in settings.getdict(name).items()
        }
        settings.set(name, entries, settings.getpriority(name) or 0)
