from streamhtml.dom.arena import Arena
from streamhtml.limits import Limits

def build_lxml_tree(
    page: bytes,
    limits: Limits | None = None,
    *,
    start: int = 0,
    from_str: bool = False,
    strip: bool = True,
) -> Arena: ...
