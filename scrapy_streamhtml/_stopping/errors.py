"""Makes a download fail from a signal's receiver, as if its handler had raised the error."""

import logging

from scrapy import Request
from scrapy.exceptions import StopDownload
from scrapy.http import Response

from scrapy_streamhtml._compat.versions import DownloadCancelledError
from scrapy_streamhtml._crawl.conditions import STOP_AFTER

logger = logging.getLogger(__name__)


class Abandoned(StopDownload):
    """Carries an error out of a signal, through which only a StopDownload can pass.

    A handler closes the connection, sets `response` as Scrapy documents, and raises the
    StopDownload. Setting `response` raises the error first, so that is what middlewares see.
    """

    def __init__(self, error: Exception) -> None:
        super().__init__(fail=True)
        self.error = error

    def __setattr__(self, name: str, value: object) -> None:
        if name == "response" and isinstance(value, Response):
            raise self.error from None
        super().__setattr__(name, value)


def too_large(request: Request, max_size: float) -> Exception:
    """Logs and returns what Scrapy does when it enforces DOWNLOAD_MAXSIZE itself."""
    message = (
        f"Gave up on {request}: more than DOWNLOAD_MAXSIZE ({max_size} B) would have to be read "
        f"to meet {STOP_AFTER}."
    )
    logger.warning(message)
    return DownloadCancelledError(message)
