from streamhtml.limits import Limits
from streamhtml.tokenizer.positions import Position
from streamhtml.tokenizer.tokens import TextMode

class TokenReader:
    def __init__(
        self,
        sink: object,
        limits: Limits | None,
        *,
        follows_page: bool = False,
        scripting: bool = False,
    ) -> None: ...
    @property
    def position(self) -> Position: ...
    def begin_in(self, mode: TextMode, last_start_tag: bytes) -> None: ...
    def read(self, data: bytes, *, from_str: bool, final: bool) -> None: ...
