"""Queries on a Document."""

from collections.abc import Mapping
from math import inf

from streamhtml._dom.arena import Arena
from streamhtml._xpath import regex
from streamhtml._xpath.compiler import (
    bind_variables,
    compile_xpath,
    quote_query_in_errors,
    types_of,
)
from streamhtml._xpath.regex import Matched
from streamhtml.extraction._account import check_results
from streamhtml.limits import Limits


def check_query(query: object) -> None:
    if not isinstance(query, str):
        raise TypeError(f"a query must be a str, not {type(query).__name__}")


def select(
    arena: Arena, context: int, xpath: str, variables: Mapping[str, object], limits: Limits
) -> list[int | str]:
    """Returns nodes as their indices, and any other result as the string that parsel gives."""
    check_query(xpath)
    with quote_query_in_errors(xpath):
        values = bind_variables(variables)
    plan = compile_xpath(xpath, variables=types_of(values), is_xml=arena.tree == "xml")
    try:
        found = plan.evaluate(arena, context, limits.budget or inf, values)
    except regex.ERRORS as error:
        raise regex.invalid(error, xpath) from error
    if not isinstance(found, list):
        found = [str(int(found) if isinstance(found, bool) else found)]
    check_results(arena, found)
    return [item if isinstance(item, int | str) else _as_text(item) for item in found]


def _as_text(item: Matched | tuple[str, str]) -> str:
    if not isinstance(item, Matched):
        return str(item)
    return "".join(item.texts) if item.position is None else item.texts[item.position]
