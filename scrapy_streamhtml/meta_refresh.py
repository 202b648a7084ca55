"""Scrapy's MetaRefreshMiddleware, without decoding the pages that have no refresh."""

from typing import Any, NoReturn

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from scrapy_streamhtml._compat.opening import may_refresh
from scrapy_streamhtml._compat.versions import components_with_base
from scrapy_streamhtml._responses.base import EngineResponse

_SETTING = "DOWNLOADER_MIDDLEWARES"


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    """The add-on puts this in the place of Scrapy's, if that is enabled."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._ignored_tags = settings.getlist("METAREFRESH_IGNORE_TAGS")

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """Renames the entries where they stand, which keeps the order among equal priorities."""
        # Scrapy 2.14 keeps an entry for the class apart from one for its path. Renaming would
        # merge them.
        entries_for_stock = sum(map(_is_stock, components_with_base(settings, _SETTING)))
        if not settings.getbool(cls.enabled_setting) or entries_for_stock != 1:
            return
        for name in (f"{_SETTING}_BASE", _SETTING):
            entries = {
                global_object_name(cls) if _is_stock(key) else key: priority
                for key, priority in settings.getdict(name).items()
            }
            settings.set(name, entries, settings.getpriority(name) or 0)

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if isinstance(response, EngineResponse) and not may_refresh(response, self._ignored_tags):
            return response
        result: Request | Response = super().process_response(request, response)
        return result


class _Substitution:
    """An extension only so that it runs after every add-on, while settings can still change.

    Thus other add-ons find Scrapy's own entry, to move, replace or disable as they would.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> NoReturn:
        MetaRefreshMiddleware.substitute(crawler.settings)
        raise NotConfigured


def _is_stock(component: Any) -> bool:
    try:
        return load_object(component) is redirect.MetaRefreshMiddleware
    except (ImportError, NameError, TypeError, ValueError):
        return False  # Scrapy reports it, unless it is disabled
