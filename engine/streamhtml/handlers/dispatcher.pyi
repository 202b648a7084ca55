from collections.abc import Callable

from streamhtml.handlers.rules import Rule
from streamhtml.limits import Limits
from streamhtml.stream.program import Program

class Pass:
    def __init__(
        self,
        program: Program,
        rules: tuple[Rule, ...],
        state: object,
        scripting: bool,
        limits: Limits | None,
        encoding_at: Callable[[int], str | None] | None,
    ) -> None: ...
    @property
    def stopped(self) -> bool: ...
    def read(
        self, data: bytes, *, final: bool, from_str: bool, legacy_encoding: str | None = None
    ) -> bytes: ...
