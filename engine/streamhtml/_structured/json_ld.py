"""The JSON-LD blocks of a page."""

from typing import Any

from streamhtml._structured.lenient_json import parse_values
from streamhtml._structured.markup import Markup

_MEDIA_TYPE = "application/ld+json"


def read_json_ld(markup: Markup, problems: list[str]) -> list[Any]:
    """Adds a line to `problems` for each block that has to be left out."""
    items: list[Any] = []
    if not (scripts := markup.scripts()):
        return items
    blocks = (script for script in scripts if _is_json_ld(markup, script))
    for number, script in enumerate(blocks, 1):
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


def _is_json_ld(markup: Markup, script: int) -> bool:
    media_type = markup.attribute(script, b"type")
    return bool(media_type and media_type.partition(";")[0].strip().lower() == _MEDIA_TYPE)
