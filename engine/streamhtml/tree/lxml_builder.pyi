from streamhtml.dom.arena import Arena
from streamhtml.limits import Limits
from streamhtml.tokenizer.parse_errors import ParseError

def build_lxml_tree(
    page: bytes,
    limits: Limits | None = None,
    *,
    start: int = 0,
    from_str: bool = False,
    strip: bool = True,
    comments: bool = True,
    errors: list[ParseError] | None = None,
) -> Arena: ...
