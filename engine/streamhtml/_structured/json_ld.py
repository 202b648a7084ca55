"""The JSON-LD blocks of a page."""

from typing import Any

from streamhtml._structured.lenient_json import parse_values
from streamhtml._structured.markup import Markup

_MEDIA_TYPE = "application/ld+json"


def read_json_ld(markup: Markup, problems: list[str]) -> list[Any]:
    """Adds a line to `problems` for each block that has to be left out."""
    items: list[Any] = []
    for number, script in enumerate(markup.scripts_of_type(_MEDIA_TYPE), 1):
        try:
            values = parse_values(markup, markup.text(script))
        except (ValueError, RecursionError) as error:
            problems.append(f"block {number}: {error}")
        else:
            for value in values:
                if isinstance(value, list | dict):
                    items += filter(None, value if isinstance(value, list) else [value])
        markup.check_budget()
    return items
