from typing import Any

from scrapy_streamhtml._engine import Arena

ROOT: int

class NativeState:
    parsed: Arena | None
    budget: float
    max_result: int
    def note_given_out(self, items: list[Any]) -> None: ...
    def given_out(self) -> list[int]: ...

class DocumentState:
    native: Any
    is_fast: bool
    root_selector: Any
    namespaces: Any
    ledger: Any
    missed: set[str]
    def note_query(self, selector: object, is_css: bool, has_matched: bool) -> int: ...
