from collections.abc import Sequence
from enum import Enum
from typing import Any, final

from streamhtml._stream.program import Program
from streamhtml.limits import Limits

@final
class Schema:
    def __new__(
        cls,
        program: Program,
        outputs: Sequence[tuple[Enum, Enum, str | None, int, int]],
        page_outputs: int,
    ) -> Schema: ...

@final
class Extraction:
    def __new__(
        cls,
        schema: Schema,
        limits: Limits | None,
        from_str: bool,
        url: str | None,
        may_be_cut: bool = False,
        find_stop: bool = False,
    ) -> Extraction: ...
    @property
    def done(self) -> bool: ...
    @property
    def stopped_at(self) -> int | None: ...
    @property
    def values(self) -> list[Any]: ...
    @property
    def max_result(self) -> int: ...
    def iterate(self) -> None: ...
    def feed(self, data: bytes) -> None: ...
    def close(self, data: bytes = b"", start: int = 0) -> None: ...
