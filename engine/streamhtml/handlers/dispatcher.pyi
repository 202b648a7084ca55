from collections.abc import Callable
from typing import final

from streamhtml.handlers.rules import Rule
from streamhtml.limits import Limits
from streamhtml.stream.program import Program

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
    ) -> Pass: ...
    @property
    def stopped(self) -> bool: ...
    def read(
        self, data: bytes, *, final: bool, from_str: bool, legacy_encoding: str | None = None
    ) -> bytes: ...
