from typing import final

from streamhtml._tokenizer.positions import Position
from streamhtml._tokenizer.tokens import TextMode
from streamhtml.limits import Limits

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
