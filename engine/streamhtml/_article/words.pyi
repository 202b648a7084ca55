from collections.abc import Iterable
from typing import final

@final
class Lexicon:
    def __new__(cls, entries: Iterable[int]) -> Lexicon: ...

def keys_of_text(text: str) -> list[int]: ...
