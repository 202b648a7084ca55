"""The stream lane, which reads fields in one pass with no tree.

A *lane* is one of the two ways to run a query. The other is in _tree_lane.py.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from streamhtml._dom.arena import Arena
from streamhtml._stream.extractor import Extraction, Schema
from streamhtml._stream.patterns import Direction, Route
from streamhtml._stream.program import Program
from streamhtml._stream.tables import Tables
from streamhtml._tree.lxml_builder import build_lxml_tree
from streamhtml._xpath import regex
from streamhtml._xpath.evaluator import Plan
from streamhtml.extraction._account import Account
from streamhtml.extraction._selectors import Part, Streamed, streamed
from streamhtml.extraction.fields import Field, Fields, Found, Kind
from streamhtml.limits import Limits


class Reading(IntEnum):
    MARKUP = auto()
    STRING_VALUE = auto()
    NORMALIZED_TEXT = auto()
    #: For a count: it is complete at its first match.
    EXISTENCE = auto()


class Verdict(NamedTuple):
    """How one field streams, or why it does not."""

    name: str
    field: Field
    how: Streamed | str
    inner: tuple[Verdict, ...]


def judge(fields: Fields, prefix: str = "", *, is_xml: bool) -> tuple[Verdict, ...]:
    return tuple(
        Verdict(
            prefix + name,
            field,
            streamed(field, prefix + name, is_xml=is_xml, in_row=bool(prefix)),
            judge(field.fields, f"{prefix}{name}.", is_xml=is_xml),
        )
        for name, field in fields
    )


def all_verdicts(verdicts: tuple[Verdict, ...]) -> Iterator[Verdict]:
    for verdict in verdicts:
        yield verdict
        yield from all_verdicts(verdict.inner)


def _how(verdict: Verdict) -> Streamed:
    assert isinstance(verdict.how, Streamed)
    return verdict.how


class StreamLane:
    """The compiled form of a query whose fields can all be streamed."""

    def __init__(self, verdicts: tuple[Verdict, ...], tree: str) -> None:
        self._verdicts = verdicts
        self.has_formulas = any(_how(verdict).formula for verdict in all_verdicts(verdicts))
        tables = Tables()
        outputs: list[tuple[Kind, Reading, str | None, int, int]] = []
        groups = [verdicts]
        next_output = page_outputs = _output_count(verdicts)
        for verdict in (verdict for group in groups for verdict in group):
            kind, how = verdict.field.kind, _how(verdict)
            inner_outputs = _output_count(verdict.inner)
            for part in how.parts:
                reading = Reading.NORMALIZED_TEXT if verdict.field.text else Reading.MARKUP
                if how.formula:
                    kind = Kind.FIRST if part.read_by == "string" else Kind.COUNT
                    is_test = part.read_by == "boolean"
                    reading = Reading.EXISTENCE if is_test else Reading.STRING_VALUE
                tables.add_selector(part.routes)
                outputs.append((kind, reading, part.content, next_output, inner_outputs))
            groups.append(verdict.inner)
            next_output += inner_outputs
        #: Starts a pass over a page. It takes Extraction's other arguments.
        self.begin = partial(Extraction, Schema(Program(tables, tree), outputs, page_outputs))

    def read(
        self,
        page: bytes,
        start: int,
        limits: Limits | None,
        url: str | None,
        from_str: bool = False,
        may_be_cut: bool = False,
    ) -> Found:
        extraction = self.begin(limits, from_str, url, may_be_cut)
        extraction.close(page, start)
        return self.computed(extraction) if self.has_formulas else extraction.values

    def computed(self, extraction: Extraction) -> Found:
        """What a finished pass has found. Without formulas, that is simply its `values`."""
        return _Formulas(extraction.max_result).apply(self._verdicts, extraction.values)

    def take_items(self, extraction: Extraction) -> Iterable[Any]:
        """Removes and returns the items found so far, for a query whose only field is a list."""
        if _how(self._verdicts[0]).formula:
            return []
        items: list[Any] = extraction.values[0].copy()
        extraction.values[0].clear()
        if not self.has_formulas:
            return items
        inner = self._verdicts[0].inner
        return (_Formulas(extraction.max_result).apply(inner, row) for row in items)


def _output_count(verdicts: tuple[Verdict, ...]) -> int:
    return sum(len(_how(verdict).parts) for verdict in verdicts)


@lru_cache(maxsize=16)
def _empty_page(max_result: int) -> Arena:
    return build_lxml_tree(b"", Limits(max_result=max_result))


class _Formulas:
    """Computes the fields that have formulas. Their values together are within max_result."""

    def __init__(self, max_result: int) -> None:
        self._page = _empty_page(max_result)
        self._account = Account(self._page, inf)

    def apply(self, verdicts: tuple[Verdict, ...], outputs: Found) -> Found:
        found: Found = []
        rest = iter(outputs)
        for verdict in verdicts:
            how = _how(verdict)
            if how.formula is not None:
                found.append(self._compute(verdict.field, how.formula, how.parts, rest))
            elif verdict.field.kind is Kind.ROWS:
                found.append([self.apply(verdict.inner, row) for row in next(rest)])
            else:
                found.append(next(rest))
        return found

    def _compute(
        self, field: Field, formula: Plan, parts: tuple[Part, ...], outputs: Iterator[Any]
    ) -> Any:
        variables = {
            str(index): "".join(next(outputs)) if part.read_by == "string" else float(next(outputs))
            for index, part in enumerate(parts)
        }
        try:
            value = formula.evaluate(self._page, 0, inf, variables)
        except regex.ERRORS as error:
            raise regex.invalid(error, field.selector) from error
        return 1 if field.kind is Kind.COUNT else self._account.to_strings([value], field.text)


def can_end_early(verdict: Verdict) -> bool:
    """Whether a field that streams can be complete before the root element is."""
    how = _how(verdict)
    wants_one = how.formula is not None or verdict.field.kind is Kind.FIRST
    return all(
        (wants_one and part.read_by != "count") or all(map(_is_confined, part.routes))
        for part in how.parts
    )


def _is_confined(route: Route) -> bool:
    """Whether a route matches only the root's tag or within one child, as head[1]/meta does."""
    hops = [hop for hop in route.hops if hop.direction is not Direction.SELF]
    if route.is_absolute and hops[0].guard is None:
        return False
    hops = hops[route.is_absolute :]
    return not hops or (hops[0].direction is Direction.CHILD and hops[0].guard is not None)
