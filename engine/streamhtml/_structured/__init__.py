"""Reads JSON-LD, microdata and Open Graph from a tree, in the shapes that extruct gives them."""

from collections.abc import Callable
from typing import Any

from streamhtml._dom.arena import Arena
from streamhtml._structured.json_ld import read_json_ld
from streamhtml._structured.markup import Markup
from streamhtml._structured.microdata import read_microdata
from streamhtml._structured.opengraph import read_opengraph

StructuredData = dict[str, list[Any]]
#: Is told the page's URL, and why each JSON-LD block that could not be read was left out.
Reporter = Callable[[str | None, list[str]], None]


def describe(problems: list[str]) -> str:
    others = f"; and {len(problems) - 1:,} more" if len(problems) > 1 else ""
    return f"left out JSON-LD that is not valid JSON ({problems[0]}{others})"


def log_problems(url: str | None, problems: list[str]) -> None:
    import logging  # It is slow to import, and nothing else in the engine logs.

    place = f" in {url}" if url else ""
    logging.getLogger("streamhtml").warning("structured_data()%s %s", place, describe(problems))


def structured_data_of(
    arena: Arena, node: int, budget: float, report: Reporter = log_problems
) -> StructuredData:
    markup = Markup(arena, node, budget)
    problems: list[str] = []
    data = {
        "json-ld": read_json_ld(markup, problems),
        "microdata": read_microdata(markup),
        "opengraph": read_opengraph(markup),
    }
    if problems:
        report(arena.url, problems)
    return data
