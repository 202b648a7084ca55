"""Compiles CSS for start_tag_matcher() in matcher.pyx, which must decide at each start tag."""

from collections.abc import Iterable
from functools import lru_cache

from streamhtml._css.parser import parse
from streamhtml._stream.patterns import Direction, NotStreamable, Route, Timing, timing_of
from streamhtml._stream.program import Program
from streamhtml._stream.routes import routes_of
from streamhtml._stream.tables import Tables
from streamhtml._xpath.compiler import CACHED_PLANS, expression_of
from streamhtml._xpath.css_meanings import start_tag_css_to_xpath


@lru_cache(maxsize=CACHED_PLANS)
def start_tag_routes(selector: str) -> tuple[Route, ...]:
    """Raises cssselect's errors for invalid CSS, and ValueError if a start tag cannot decide it."""
    try:
        xpath = start_tag_css_to_xpath(selector)
        if any(branch.pseudo_element for branch in parse(selector)):
            raise NotStreamable("it selects text, an attribute or a pseudo-element, not an element")
        routes = tuple(routes_of(expression_of(xpath)))
        for route in routes:
            _check(route)
    except NotStreamable as reason:
        raise ValueError(f"{selector!r} cannot be decided at a start tag: {reason}") from None
    return routes


def _check(route: Route) -> None:
    if route.hops[0].direction is Direction.SELF:
        raise NotStreamable("there is no element for :scope to stand for")
    if any(timing_of(hop.condition) is not Timing.AT_START for hop in route.hops):
        raise NotStreamable("it depends on an element's content or on its later siblings")


def compile_start_tags(selectors: Iterable[str]) -> Program:
    """A program for start_tag_matcher(). Its hits number the selectors in this order."""
    tables = Tables()
    for selector in selectors:
        tables.add_selector(start_tag_routes(selector))
    return Program(tables, "html5")
