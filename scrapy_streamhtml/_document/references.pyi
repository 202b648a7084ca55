from collections.abc import Callable

from scrapy_streamhtml._engine import Arena
from streamhtml import Limits

def find_references(
    arena: Arena,
    top: int,
    scan_tag: Callable[[str], bool],
    scan_attr: Callable[[str], bool],
    limits: Limits,
) -> list[tuple[str, str, str | None]]: ...
