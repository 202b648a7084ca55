"""What the older Scrapy releases that we support lack, under the names that 2.19 uses."""

from typing import Any

import scrapy.exceptions
from scrapy.settings import BaseSettings
from twisted.internet.defer import CancelledError

#: What Scrapy raises for a response that is larger than DOWNLOAD_MAXSIZE.
DownloadCancelledError: type[Exception] = getattr(
    scrapy.exceptions, "DownloadCancelledError", CancelledError
)


def components_with_base(settings: BaseSettings, name: str) -> BaseSettings:
    """The priorities of a setting such as DOWNLOADER_MIDDLEWARES, merged with Scrapy's defaults."""
    merge: Any = getattr(settings, "get_component_priority_dict_with_base", settings.getwithbase)
    merged: BaseSettings = merge(name)
    return merged
