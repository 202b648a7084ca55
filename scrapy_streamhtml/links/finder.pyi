from collections.abc import Callable

from streamhtml import Limits
from streamhtml.dom.arena import Arena

def find_references(
    arena: Arena,
    top: int,
    scan_tag: Callable[[str], bool],
    scan_attr: Callable[[str], bool],
    limits: Limits,
) -> list[tuple[str, str, str | None]]: ...
