"""Scrapy's MetaRefreshMiddleware, without decoding the pages that have no refresh."""

from scrapy import Request
from scrapy.downloadermiddlewares import redirect
from scrapy.http import Response
from scrapy.settings import BaseSettings

from scrapy_streamhtml._compat.opening import may_refresh
from scrapy_streamhtml._components.substitution import substitute
from scrapy_streamhtml._responses.base import EngineResponse


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    """The add-on puts this in the place of Scrapy's, if that is enabled."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._ignored_tags = settings.getlist("METAREFRESH_IGNORE_TAGS")

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """Changes the settings so that Scrapy loads this class in place of its own."""
        if settings.getbool(cls.enabled_setting):
            substitute(settings, redirect.MetaRefreshMiddleware, cls)

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if isinstance(response, EngineResponse) and not may_refresh(response, self._ignored_tags):
            return response
        result: Request | Response = super().process_response(request, response)
        return result
