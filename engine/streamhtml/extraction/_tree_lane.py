"""The tree lane, which reads fields from a compact DOM when a query cannot be streamed."""

from math import inf
from typing import Any

from streamhtml._dom.arena import Arena
from streamhtml._xpath.compiler import compile_css, compile_xpath
from streamhtml._xpath.evaluator import Plan
from streamhtml.errors import BudgetExceeded
from streamhtml.extraction._account import Account
from streamhtml.extraction.fields import Field, Fields, Found, Kind
from streamhtml.limits import Limits


def read_tree(fields: Fields, arena: Arena, context: int, limits: Limits | None) -> Found:
    """Reads the fields from a tree. They share one time budget, and the tree's max_result."""
    budget = (limits and limits.budget) or inf
    account = Account(arena, budget)
    try:
        found = _Reader(arena, account).read(fields, context)
    except BudgetExceeded as error:
        raise BudgetExceeded(budget, error.parsed) from None
    account.finish()
    return found


class _Reader:
    def __init__(self, arena: Arena, account: Account) -> None:
        self._arena = arena
        self._account = account
        self._plans: dict[int, Plan] = {}

    def read(self, fields: Fields, context: int) -> Found:
        return [self._read_field(field, context) for _, field in fields]

    def _read_field(self, field: Field, context: int) -> Any:
        account = self._account
        items = account.evaluate(self._plan(field), context, field.kind is Kind.FIRST)
        if field.kind is Kind.COUNT:
            return len(items)
        if field.kind is Kind.ROWS:
            rows = account.to_rows(items, len(field.fields))
            return [self.read(field.fields, row) for row in rows]
        return account.to_strings(items, field.text)

    def _plan(self, field: Field) -> Plan:
        if id(field) not in self._plans:
            self._plans[id(field)] = (
                compile_xpath(field.selector)
                if field.css is None
                else compile_css(field.css, self._arena)
            )
        return self._plans[id(field)]
