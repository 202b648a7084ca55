from collections.abc import Callable
from typing import final

from streamhtml._rewriting.rules import Rule
from streamhtml._stream.program import Program
from streamhtml.limits import Limits

@final
class Pass:
    def __new__(
        cls,
        program: Program,
        rules: tuple[Rule, ...],
        state: object,
        scripting: bool,
        limits: Limits | None,
        encoding_at: Callable[[int], str | None] | None,
        as_lxml: bool,
    ) -> Pass: ...
    @property
    def stopped(self) -> bool: ...
    def read(
        self, data: bytes, *, final: bool, from_str: bool, legacy_encoding: str | None = None
    ) -> bytes: ...
