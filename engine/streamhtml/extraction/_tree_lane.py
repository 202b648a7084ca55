"""The tree lane, which reads fields from a compact DOM when a query cannot be streamed."""

from itertools import chain, islice
from math import inf
from typing import Any

from streamhtml._dom.arena import Arena
from streamhtml._xpath import regex
from streamhtml._xpath.compiler import compile_xpath, expression_of
from streamhtml._xpath.evaluator import Plan
from streamhtml._xpath.syntax import Path, Test
from streamhtml.errors import BudgetExceeded
from streamhtml.extraction._account import Account
from streamhtml.extraction._selectors import xpath_of
from streamhtml.extraction.fields import Field, Fields, Found, Kind
from streamhtml.limits import DEFAULT_LIMITS, Limits

#: From this many rows on, a first() field is worth a second plan, which stops at its first match.
_MANY_ROWS = 1000


def read_tree(fields: Fields, arena: Arena, context: int, limits: Limits | None) -> Found:
    """Reads the fields from a tree. They share one time budget, and the tree's max_result."""
    budget = (limits or DEFAULT_LIMITS).budget or inf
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
        self._is_xml = arena.tree == "xml"
        #: Those of the fields in rows, by the field's id.
        self._plans: dict[int, Plan] = {}

    def read(self, fields: Fields, context: int) -> Found:
        return [self._read_field(field, context) for _, field in fields]

    def _read_field(self, field: Field, context: int) -> Any:
        found = self._select(field, self._compile(field, in_row=False), context)
        return self._read_rows(field.fields, found) if field.kind is Kind.ROWS else found

    def _read_rows(self, fields: Fields, rows: list[int]) -> list[Found]:
        """Reads one field of every row at a time.

        So all the rows inside these are charged before the first of them is read, and a page that
        has too many is refused early.
        """
        if not fields:
            return [[] for _ in rows]
        columns = [self._read_column(field, rows) for _, field in fields]
        return list(map(list, zip(*columns, strict=True)))

    def _read_column(self, field: Field, rows: list[int]) -> list[Any]:
        if field.kind is Kind.FIRST and len(rows) >= _MANY_ROWS:
            self._stop_at_first(field)
        column = [self._select(field, self._plan(field), row) for row in rows]
        if field.kind is not Kind.ROWS:
            return column
        inner = iter(self._read_rows(field.fields, list(chain.from_iterable(column))))
        return [list(islice(inner, len(nodes))) for nodes in column]

    def _select(self, field: Field, plan: Plan, context: int) -> Any:
        """The field's value, or for rows their nodes."""
        account = self._account
        try:
            items = account.evaluate(plan, context, field.kind is Kind.FIRST)
        except regex.ERRORS as error:
            raise regex.invalid(error, field.selector) from error
        if field.kind is Kind.COUNT:
            return len(items)
        if field.kind is Kind.ROWS:
            return account.to_rows(items, len(field.fields))
        return account.to_strings(items, field.text)

    def _stop_at_first(self, field: Field) -> None:
        """Only a path of one step can stop. Of nested rows, it would cover most of the page."""
        xpath = xpath_of(field, self._arena, is_xml=self._is_xml, in_row=True)
        match expression_of(xpath, is_xml=self._is_xml):
            # node() may select the document, which is no result.
            case Path(None, (step,)) if step.test is not Test.NODE:
                self._plans[id(field)] = compile_xpath(f"({xpath})[1]", is_xml=self._is_xml)

    def _plan(self, field: Field) -> Plan:
        if id(field) not in self._plans:
            self._plans[id(field)] = self._compile(field, in_row=True)
        return self._plans[id(field)]

    def _compile(self, field: Field, *, in_row: bool) -> Plan:
        xpath = xpath_of(field, self._arena, is_xml=self._is_xml, in_row=in_row)
        return compile_xpath(xpath, is_xml=self._is_xml)
