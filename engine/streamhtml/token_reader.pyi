from typing import final

from streamhtml.limits import Limits
from streamhtml.tokenizer.positions import Position
from streamhtml.tokenizer.tokens import TextMode

@final
class TokenReader:
    def __new__(
        cls,
        sink: object,
        limits: Limits | None,
        *,
        follows_page: bool = False,
        scripting: bool = False,
    ) -> TokenReader: ...
    @property
    def position(self) -> Position: ...
    def begin_in(self, mode: TextMode, last_start_tag: bytes) -> None: ...
    def read(self, data: bytes, *, from_str: bool, final: bool) -> None: ...
