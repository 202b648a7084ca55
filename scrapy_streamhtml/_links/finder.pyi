from collections.abc import Callable
from contextvars import ContextVar, Token

from scrapy_streamhtml._engine import Arena
from streamhtml import Limits

SHARED_METER: ContextVar[object]

def share_meter(limits: Limits | None) -> Token[object]: ...
def find_references(
    arena: Arena,
    top: int,
    scan_tag: Callable[[str], bool],
    scan_attr: Callable[[str], bool],
    limits: Limits,
) -> list[tuple[str, str, str | None]]: ...
