"""Scrapy's RefererMiddleware, without working out the same header for each link of a page."""

from typing import Any

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.spidermiddlewares import referer

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.links.urls import origin_of

#: Of the request's URL, these look at the scheme at most, and the others also at the host.
_BY_SCHEME = (
    referer.DefaultReferrerPolicy,
    referer.NoReferrerPolicy,
    referer.NoReferrerWhenDowngradePolicy,
    referer.OriginPolicy,
    referer.StrictOriginPolicy,
    referer.UnsafeUrlPolicy,
)
_BY_ORIGIN = (
    referer.OriginWhenCrossOriginPolicy,
    referer.SameOriginPolicy,
    referer.StrictOriginWhenCrossOriginPolicy,
)
_NAMES = {policy.name for policy in (*_BY_SCHEME, *_BY_ORIGIN)}
_MOST_ORIGINS = 1024


class _Page:
    """The headers for the links of one URL, under one value of Referrer-Policy."""

    def __init__(self, url: str, header: list[bytes] | None, policy: Any) -> None:
        self.url = url
        self.header = header and header.copy()
        self.policy = policy
        self.needs_origin = type(policy) in _BY_ORIGIN
        self.referers: dict[object, str | None] = {}


class RefererMiddleware(referer.RefererMiddleware):
    """The add-on puts this in the place of Scrapy's, if that is enabled."""

    _page = _Page("", [b""], None)

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        url, headers = request.url, request.headers
        origin = origin_of(url)
        if not (origin and type(headers) is Headers and self.is_stock_for(request, response)):
            return super().get_processed_request(request, response)
        page = self._page
        key = origin if page.needs_origin else url[4]
        if key not in page.referers:
            if len(page.referers) == _MOST_ORIGINS:
                page.referers.clear()
            page.referers[key] = page.policy.referrer(page.url, url)
        if (value := page.referers[key]) is not None:
            dict.setdefault(headers, b"Referer", [value.encode(headers.encoding)])
        return request

    def is_stock_for(self, request: Request, response: Response | None) -> bool:
        """Whether one of Scrapy's policies applies, without a warning."""
        if response is None or "referrer_policy" in request.meta or not parts.REFERER.works:
            return False
        page, header = self._page, dict.get(response.headers, b"Referrer-Policy")
        if page.url != response.url or page.header != header:
            page = self._page = _Page(response.url, header, self._known_policy(request, response))
        return page.policy is not None

    def _known_policy(self, request: Request, response: Response) -> Any:
        """None for a project's own, and for a header about which Scrapy may warn."""
        header = response.headers.get("Referrer-Policy")
        if header is not None and header.decode("latin1").lower() not in _NAMES:
            return None
        policy = self.policy(response, request)
        return policy if type(policy) in (*_BY_SCHEME, *_BY_ORIGIN) else None
