from typing import final

from streamhtml._article.words import Lexicon
from streamhtml._structured.markup import Markup

@final
class Outline:
    def __new__(
        cls, markup: Markup, root: int, lexicon: Lexicon, include_hidden: bool = False
    ) -> Outline: ...
    @property
    def block_count(self) -> int: ...
    def blocks_for_training(self) -> list[tuple[str, int]]: ...
    def parts_for_training(self, lexicon: Lexicon) -> list[tuple[int, int, list[int], int]]: ...
