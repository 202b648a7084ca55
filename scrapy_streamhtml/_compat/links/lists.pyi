from collections.abc import Callable, Iterable
from contextvars import ContextVar, Token
from typing import Any

from scrapy.link import Link
from scrapy.linkextractors.lxmlhtml import LxmlLinkExtractor, LxmlParserLinkExtractor

from streamhtml import Limits

SHARED_METER: ContextVar[Any]

def share_meter(limits: Limits | None) -> Token[Any]: ...
def default_processor() -> Any: ...
def make_links(
    references: list[tuple[str, str, str | None]],
    parser: LxmlParserLinkExtractor,
    response_url: str,
    encoding: str,
    base_url: str,
) -> list[Link]: ...
def allowed_links(links: Iterable[Link], extractor: LxmlLinkExtractor) -> list[Link]: ...
def unique(links: Iterable[Link], key: Callable[[Link], Any]) -> list[Link]: ...
