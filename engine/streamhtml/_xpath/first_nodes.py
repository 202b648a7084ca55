"""Splits a relative path of which only the first result is read, as in `[string(.//a) = "x"]`.

The leading steps are walked from each node. For the rest, the evaluator makes one table that holds
every node's first result.
"""

from itertools import takewhile
from typing import NamedTuple

from streamhtml._xpath.syntax import Axis, Call, Path, Step, Test

#: For an axis from an attribute, the axis from its element that gives the same nodes.
_FROM_OWNER = {
    Axis.PARENT: Axis.SELF,
    Axis.ANCESTOR: Axis.ANCESTOR_OR_SELF,
    Axis.PRECEDING: Axis.PRECEDING,
}


class Split(NamedTuple):
    walked: tuple[Step, ...]
    tabulated: tuple[Step, ...]
    #: The path's last step, if that goes to an attribute of the table's node.
    attribute: Step | None


def split_for_table(path: tuple[Step, ...]) -> Split | None:
    """None if walking the path from every node is linear already, or if no table would help."""
    steps, attribute = _around_attributes(path), None
    if steps and steps[-1].axis is Axis.ATTRIBUTE:
        attribute, steps[-1] = steps[-1], _owner_of(steps[-1])
    tail = list(takewhile(_has_table, reversed(steps)))[::-1]
    start = steps[: len(steps) - len(tail)]
    # The context may be an attribute, which tables do not cover, so the first step up is walked.
    while tail and tail[0].axis is Axis.PARENT:
        start.append(tail.pop(0))
    if tail and tail[0].axis is Axis.ANCESTOR:
        start.append(Step(Axis.PARENT, Test.NODE))
        tail[0] = tail[0].along(Axis.ANCESTOR_OR_SELF)
    axes = {step.axis for step in tail} - {Axis.SELF}
    stays_below = all(step.axis in (Axis.CHILD, Axis.SELF) for step in start)
    if not axes or (axes == {Axis.CHILD} and stays_below):
        return None
    return Split(tuple(start), tuple(tail), attribute)


def _around_attributes(steps: tuple[Step, ...]) -> list[Step]:
    """Turns `@a/ancestor::b` into `self::*[@a]/ancestor-or-self::b`, and the like."""
    result: list[Step] = []
    for step in steps:
        follows_attribute = result and result[-1].axis is Axis.ATTRIBUTE
        if follows_attribute and step.axis in _FROM_OWNER and not step.is_positional:
            result[-1] = _owner_of(result[-1])
            step = step.along(_FROM_OWNER[step.axis])
        result.append(step)
    return result


def _owner_of(attribute: Step) -> Step:
    return Step(Axis.SELF, Test.ANY_NAME, "", (Call("boolean", (Path(None, (attribute,)),)),))


def _has_table(step: Step) -> bool:
    return step.axis not in (Axis.ATTRIBUTE, Axis.NAMESPACE) and not step.is_positional
