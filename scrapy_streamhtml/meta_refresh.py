"""Scrapy's MetaRefreshMiddleware, without decoding the pages that have no refresh."""

import re
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name
from w3lib.html import get_meta_refresh

from scrapy_streamhtml._opening import base_url_of, opening_of
from scrapy_streamhtml.response import StreamHtmlResponse

_SETTING = "DOWNLOADER_MIDDLEWARES"
#: A pragma whose name is not plainly written, and so could spell "refresh" with references.
_OBSCURE_PRAGMA = re.compile(r"""http-equiv(?!=["']?[\w-]+["'\s>])""")


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    """The add-on puts this in the place of Scrapy's, if that is enabled."""

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """Renames the entries where they stand, which keeps the order among equal priorities."""
        enabled = settings.get_component_priority_dict_with_base(_SETTING)
        if not (settings.getbool(cls.enabled_setting) and any(map(_is_stock, enabled))):
            return
        for name in (f"{_SETTING}_BASE", _SETTING):
            entries = {
                global_object_name(cls) if _is_stock(key) else key: priority
                for key, priority in settings.getdict(name).items()
            }
            settings.set(name, entries, settings.getpriority(name) or 0)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        # An add-on that ran after ours has moved or disabled Scrapy's.
        is_substitute = global_object_name(cls) in crawler.settings.getdict(f"{_SETTING}_BASE")
        if is_substitute and any(map(_is_stock, crawler.settings.getdict(_SETTING))):
            raise NotConfigured
        return super().from_crawler(crawler)

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if isinstance(response, StreamHtmlResponse) and not self._may_refresh(response):
            return response
        result: Request | Response = super().process_response(request, response)
        return result

    def _may_refresh(self, response: StreamHtmlResponse) -> bool:
        opening = opening_of(response)
        lowered = opening.lower()
        if "refresh" not in lowered and not _OBSCURE_PRAGMA.search(lowered):
            return False
        try:
            base_url = base_url_of(response)
            _, url = get_meta_refresh(opening, base_url, response.encoding, self._ignore_tags)
        except ValueError:
            return True  # Scrapy knows whether this request cares
        return bool(url)


def _is_stock(component: Any) -> bool:
    try:
        return load_object(component) is redirect.MetaRefreshMiddleware
    except (ImportError, NameError, TypeError, ValueError):
        return False  # Scrapy reports it, unless it is disabled
