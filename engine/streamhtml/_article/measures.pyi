from typing import final

from streamhtml._article.outline import Outline
from streamhtml._article.words import Lexicon

@final
class Measures:
    def __new__(
        cls, outline: Outline, lexicon: Lexicon, title: str, description: str, genre: int
    ) -> Measures: ...
    @property
    def headline(self) -> int: ...
