"""What the older Scrapy releases that we support lack, under the names that 2.19 uses."""

from typing import Any

import scrapy.exceptions
from scrapy.settings import BaseSettings
from twisted.internet import defer, error
from twisted.python.failure import Failure
from twisted.web.client import ResponseFailed

_ERRORS: dict[str, Any] = vars(scrapy.exceptions)
#: What Scrapy raises for a response that is larger than DOWNLOAD_MAXSIZE, and for a slow one.
DownloadCancelledError: type[Exception] = _ERRORS.get(
    "DownloadCancelledError", defer.CancelledError
)
DownloadTimeoutError: type[Exception] = _ERRORS.get("DownloadTimeoutError", error.TimeoutError)


def data_loss_error(message: str) -> Exception:
    """What Scrapy raises for a body that did not arrive whole."""
    if cls := _ERRORS.get("ResponseDataLossError"):
        return cls(message)  # type: ignore[no-any-return]
    return ResponseFailed([Failure(error.ConnectionLost(message))])


def components_with_base(settings: BaseSettings, name: str) -> BaseSettings:
    """The priorities of a setting such as DOWNLOADER_MIDDLEWARES, merged with Scrapy's defaults."""
    merge: Any = getattr(settings, "get_component_priority_dict_with_base", settings.getwithbase)
    merged: BaseSettings = merge(name)
    return merged
