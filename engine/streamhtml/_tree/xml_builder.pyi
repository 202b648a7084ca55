from streamhtml._dom.arena import Arena
from streamhtml.limits import Limits

def build_xml_tree(
    page: bytes,
    limits: Limits | None = None,
    *,
    start: int = 0,
    from_str: bool = False,
    comments: bool = True,
    may_be_cut: bool = False,
) -> Arena: ...
