"""How much of a page must have ended before an item of a list field is certain.

The answer is a level: 0 is the item itself, 1 its parent, and so on up to the whole page, which is
infinite. In doubt it is too high.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from streamhtml._css.function_names import EARLIER_OF_TYPE, LATER_OF_TYPE, STATE
from streamhtml._xpath.contents import split_content
from streamhtml._xpath.signatures import OF_CONTEXT
from streamhtml._xpath.syntax import (
    CONTEXT,
    Axis,
    Call,
    Expression,
    Filter,
    Path,
    Root,
    Step,
    in_context,
)
from streamhtml.extraction.fields import Field, Kind

#: These look at which nodes there are, and not into them.
_OF_MEMBERS = (
    "boolean",
    "count",
    "local-name",
    "name",
    "namespace-uri",
    "xml local-name",
    "xml namespace-uri",
)


class _Place(NamedTuple):
    """Nodes that lie at least `depth` below the item's ancestor at `level`."""

    level: float
    depth: int = 0
    #: Whether they are known to have ended, as an attribute or an earlier sibling has.
    has_ended: bool = False
    #: Their name, if a step has tested it.
    name: str = ""

    @property
    def parent(self) -> "_Place":
        return _Place(self.level, self.depth - 1) if self.depth else _Place(self.level + 1)

    def child(self, *, has_ended: bool = False) -> "_Place":
        return _Place(self.level, self.depth + 1, has_ended or self.has_ended)


_ITEM, _ANYWHERE = _Place(0), _Place(inf)


def reach_of(
    field: Field, expression_of: Callable[[Field], Expression], *, has_open_table: bool
) -> float:
    """In the html5 tree, markup can still be moved to before a table that is open."""
    reach = _Reach(expression_of, has_open_table)
    reach.add_items(split_content(expression_of(field))[0])
    reach.add_fields(field, _ITEM)
    return reach.level


class _Reach:
    def __init__(self, expression_of: Callable[[Field], Expression], has_open_table: bool) -> None:
        self.level = 0.0
        self._expression_of = expression_of
        self._has_open_table = has_open_table

    def add_items(self, expression: Expression) -> None:
        """Later markup may add items. What matters is that it cannot take one away."""
        match expression:
            case Call("|", branches):
                for branch in branches:
                    self.add_items(branch)
            case Path(None | Root(), steps):
                place = _ITEM
                for step in reversed(steps):
                    self._add_conditions(step, place._replace(name=step.name))
                    if step.axis is not Axis.SELF:
                        is_below = step.axis in (Axis.CHILD, Axis.ATTRIBUTE)
                        place = place.parent if is_below else _ANYWHERE
            case _:
                self._look_into(_ANYWHERE)

    def add_fields(self, rows: Field, place: _Place) -> None:
        for _, field in rows.fields:
            found = self._nodes(self._expression_of(field), place)
            if field.kind is Kind.ROWS:
                self.add_fields(field, found)
            elif field.kind is not Kind.COUNT:
                self._look_into(found)

    def _add_conditions(self, step: Step, place: _Place) -> None:
        for predicate in step.predicates:
            self._nodes(predicate, place)
            if Call("last") in in_context(predicate):
                self._look_into(place.parent)
        if step.is_positional and step.axis is Axis.CHILD:
            self._look_back(place)
        elif step.is_positional:
            self._look_into(_ANYWHERE)

    def _nodes(self, expression: Expression, place: _Place) -> _Place:
        """Notes what an expression reads, and returns where its nodes lie, if it has any."""
        match expression:
            case Root():
                return _ANYWHERE
            case Path(start, steps):
                place = self._nodes(start, place) if start else place
                for step in steps:
                    place = self._along(step.axis, place)._replace(name=step.name)
                    self._filtered(place, step.predicates)
                return place
            case Filter(nodes, predicates):
                return self._filtered(self._nodes(nodes, place), predicates)
            case Call("|", branches):
                places = [self._nodes(branch, place) for branch in branches]
                level = max(each.level for each in places)
                return _Place(level, has_ended=all(each.has_ended for each in places))
            case Call(name, arguments):
                self._add_call(name, arguments, place)
        return _Place(inf, has_ended=True)

    def _filtered(self, place: _Place, predicates: tuple[Expression, ...]) -> _Place:
        for predicate in predicates:
            self._nodes(predicate, place)
        return place

    def _add_call(self, name: str, arguments: tuple[Expression, ...], place: _Place) -> None:
        if name in (STATE, "id"):
            self._look_into(_ANYWHERE)
        elif name == LATER_OF_TYPE:
            self._look_into(place.parent)
        elif name == EARLIER_OF_TYPE:
            self._look_back(place)
        for argument in arguments or ((CONTEXT,) if name in OF_CONTEXT else ()):
            found = self._nodes(argument, place)
            if name not in _OF_MEMBERS:
                self._look_into(found)

    def _along(self, axis: Axis, place: _Place) -> _Place:
        match axis:
            case Axis.SELF:
                return place
            case Axis.ATTRIBUTE | Axis.NAMESPACE:
                return place.child(has_ended=True)
            case Axis.PARENT:
                return place.parent
            case Axis.ANCESTOR | Axis.ANCESTOR_OR_SELF:
                return _ANYWHERE
            case Axis.PRECEDING_SIBLING:
                self._look_back(place)
                return place.parent.child(has_ended=True)
            case Axis.PRECEDING:
                self._look_back(_ANYWHERE)
                return _ANYWHERE.child(has_ended=True)
            case Axis.FOLLOWING_SIBLING | Axis.FOLLOWING:
                place = place.parent if axis is Axis.FOLLOWING_SIBLING else _ANYWHERE
        self._look_into(place)
        return place if axis is Axis.DESCENDANT_OR_SELF else place.child()

    def _look_into(self, place: _Place) -> None:
        if not place.has_ended:
            self.level = max(self.level, place.level)

    def _look_back(self, place: _Place) -> None:
        """An item that has ended is no open table, but any of its ancestors may be."""
        if self._has_open_table and place.name in ("", "table") and place.parent.level > 1:
            self._look_into(place.parent)
