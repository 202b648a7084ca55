"""Reads the data that a page carries: JSON-LD, microdata, <meta> tags and scripts' literals."""

from collections.abc import Callable, Iterable
from typing import Any

from streamhtml._content.page import DOCUMENT, stands_for_page
from streamhtml._content.urls import base_for_addresses
from streamhtml._dom.arena import Arena
from streamhtml._structured.json_ld import read_json_ld
from streamhtml._structured.markup import Markup
from streamhtml._structured.meta_tags import read_meta_tags
from streamhtml._structured.microdata import read_microdata
from streamhtml._structured.schema import find_objects
from streamhtml._structured.script_data import read_script_data

StructuredData = dict[str, list[Any]]
#: Is told the page's URL, and why each JSON-LD block that could not be read was left out.
Reporter = Callable[[str | None, list[str]], None]


def describe(problems: list[str]) -> str:
    others = f"; and {len(problems) - 1:,} more" if len(problems) > 1 else ""
    return f"left out JSON-LD that is not valid JSON ({problems[0]}{others})"


def log_problems(url: str | None, problems: list[str]) -> None:
    import logging  # It is slow to import, and nothing else in the engine logs.

    place = f" in {base_for_addresses(url)}" if base_for_addresses(url) else ""
    logging.getLogger("streamhtml").warning("structured_data()%s %s", place, describe(problems))


def _markup_of(arena: Arena, node: int, budget: float) -> Markup:
    return Markup(arena, DOCUMENT if stands_for_page(arena, node) else node, budget)


def structured_data_of(
    arena: Arena, node: int, budget: float, report: Reporter = log_problems
) -> StructuredData:
    markup = _markup_of(arena, node, budget)
    problems: list[str] = []
    data = {"json-ld": read_json_ld(markup, problems), "microdata": read_microdata(markup)}
    data["opengraph"], data["twitter"] = read_meta_tags(markup)
    if problems:
        report(arena.url, problems)
    return data


def schema_objects_of(
    arena: Arena, node: int, budget: float, report: Reporter = log_problems, *, types: Iterable[str]
) -> list[dict[str, Any]]:
    problems: list[str] = []
    objects = find_objects(_markup_of(arena, node, budget), types, problems)
    if problems:
        report(arena.url, problems)
    return objects


def script_data_of(arena: Arena, node: int, budget: float, *, name: str) -> Any:
    return read_script_data(_markup_of(arena, node, budget), name)
