from collections.abc import Iterator

from streamhtml._structured.markup import Markup

def assigned_to(markup: Markup, script: str, name: str) -> Iterator[tuple[str, int, int]]: ...
