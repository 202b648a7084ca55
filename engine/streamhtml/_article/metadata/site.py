"""Recognizes the name of a page's site."""

import re
from functools import lru_cache

from streamhtml._article.metadata.declared import Declared

_NOT_LETTERS = re.compile(r"[\W_]+")
#: A shorter name, such as "co" or "news" from a host's, is too common to look for inside another.
_SHORTEST_NAME = 5


class Site:
    """Knows the names that the page declares for its site, and those in its host's name."""

    def __init__(self, declared: Declared) -> None:
        labels = declared.host.removeprefix("www.").split(".")
        names = [*declared.site_names, "".join(labels), *labels[:-1]]
        self._names = set(filter(None, map(_letters, names)))

    def is_named(self, text: str) -> bool:
        return _letters(text) in self._names

    def resembles(self, text: str) -> bool:
        """Whether it is a longer or a shorter form of a name, such as "Example Online"."""
        letters = _letters(text)
        return letters in self._names or any(
            min(len(name), len(letters)) >= _SHORTEST_NAME
            and len(letters) < 3 * len(name)
            and (name in letters or letters in name)
            for name in self._names
        )


@lru_cache(maxsize=32)  # A page's few titles and names are each asked about several times.
def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())
