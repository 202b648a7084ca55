"""The tree lane, which reads fields from a compact DOM when a query cannot be streamed."""

import time
from math import inf
from typing import Any

from streamhtml._dom.arena import Arena
from streamhtml._dom.inspection import element_name, outer_html, text_of
from streamhtml._xpath.compiler import compile_css, compile_xpath
from streamhtml._xpath.evaluator import Plan
from streamhtml.errors import BudgetExceeded
from streamhtml.extraction._strings import as_string, normalized
from streamhtml.extraction.fields import Field, Fields, Found, Kind
from streamhtml.limits import Limits


def read_tree(fields: Fields, arena: Arena, context: int, limits: Limits | None) -> Found:
    """Reads the fields from a tree. They share one time budget."""
    budget = (limits and limits.budget) or inf
    try:
        return _Reader(arena, time.monotonic() + budget).read(fields, context)
    except BudgetExceeded as error:
        raise BudgetExceeded(budget, error.parsed) from None


class _Reader:
    def __init__(self, arena: Arena, deadline: float) -> None:
        self._arena = arena
        self._deadline = deadline
        self._plans: dict[int, Plan] = {}

    def read(self, fields: Fields, context: int) -> Found:
        return [self._read_field(field, context) for _, field in fields]

    def _read_field(self, field: Field, context: int) -> Any:
        found = self._plan(field).evaluate(self._arena, context, self._time_left(), None)
        items = found if isinstance(found, list) else [found]
        if field.kind is Kind.COUNT:
            return len(items)
        if field.kind is Kind.ROWS:
            return [
                self.read(field.fields, item)
                for item in items
                if type(item) is int and element_name(self._arena, item)
            ]
        wanted = items[:1] if field.kind is Kind.FIRST else items
        return [self._string(item, field.text) for item in wanted]

    def _plan(self, field: Field) -> Plan:
        if id(field) not in self._plans:
            self._plans[id(field)] = (
                compile_xpath(field.selector)
                if field.css is None
                else compile_css(field.css, self._arena)
            )
        return self._plans[id(field)]

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left < 0:
            raise BudgetExceeded(left, self._arena.source_length)
        return left

    def _string(self, item: Any, text: bool) -> str:
        if type(item) is not int:
            return item if type(item) is str and not text else as_string(item, text=text)
        self._time_left()
        return normalized(text_of(self._arena, item)) if text else outer_html(self._arena, item)
