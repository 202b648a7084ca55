from collections.abc import Iterable

from streamhtml._dom.arena import Arena

def inner_text_of(arena: Arena, node: int, budget: float, include_hidden: bool = False) -> str: ...
def markdown_of(
    arena: Arena,
    node: int,
    budget: float,
    include_hidden: bool = False,
    links: bool = True,
    images: bool = True,
) -> str: ...
def contents_of(arena: Arena, places: Iterable[tuple[int, bool]], budget: float) -> list[str]: ...
def table_of(
    arena: Arena, node: int, budget: float, include_hidden: bool = False
) -> list[list[str]]: ...
def records_of(
    arena: Arena, node: int, budget: float, include_hidden: bool = False
) -> list[dict[str, str]]: ...
