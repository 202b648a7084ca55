from streamhtml._dom.arena import Arena
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml.limits import Limits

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
