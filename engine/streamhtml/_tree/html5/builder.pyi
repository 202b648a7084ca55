from streamhtml._dom.arena import Arena
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml.limits import Limits

def build_html5_tree(
    page: bytes,
    limits: Limits | None = None,
    *,
    start: int = 0,
    from_str: bool = False,
    scripting: bool = False,
    comments: bool = True,
    errors: list[ParseError] | None = None,
    context: str | None = None,
    namespace: str = "html",
    form_ends: dict[int, int] | None = None,
) -> Arena: ...
def parsed_form_owners(arena: Arena) -> dict[int, int]: ...
