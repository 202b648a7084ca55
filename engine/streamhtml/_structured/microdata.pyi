from typing import Any

from streamhtml._structured.markup import Markup

def read_microdata(markup: Markup) -> list[dict[str, Any]]: ...
