from collections.abc import Callable
from typing import Any, final

class Template:
    def fill(self, parameters: list[str]) -> Any: ...

@final
class Hole(Template):
    def __new__(cls, index: int, convert: Callable[[str], object] | None = None) -> Hole: ...

def template_of(value: object, holes: dict[str | float, Hole]) -> Template: ...
