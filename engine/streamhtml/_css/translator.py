"""Writes a parsed selector as XPath.

As in parsel, a selector is a path that starts at the context element, which may itself match the
first compound. A selector inside a pseudo-class becomes a condition that looks back from its last
compound, as a browser does, and so sees the whole page.
"""

from functools import lru_cache
from itertools import pairwise

from cssselect import ExpressionError

from streamhtml._css import pseudo_elements
from streamhtml._css.attributes import attribute_condition
from streamhtml._css.function_names import EARLIER_OF_TYPE, LATER_OF_TYPE
from streamhtml._css.parser import parse
from streamhtml._css.pseudo_classes import pseudo_class_condition
from streamhtml._css.syntax import (
    SCOPE,
    Attribute,
    ClassOrId,
    Compound,
    Logical,
    Nth,
    Selector,
    Simple,
)
from streamhtml._css.writing import (
    FALSE,
    TRUE,
    Target,
    all_of,
    any_of,
    has_name,
    negation,
    where,
)

_FORWARD = {" ": "descendant", ">": "child", "+": "following-sibling", "~": "following-sibling"}
_BACKWARD = {" ": "ancestor", ">": "parent", "+": "preceding-sibling", "~": "preceding-sibling"}
#: In Chromium, An+B matches nothing if A or B is beyond this.
_LARGEST_IN_SERIES = 2**30 - 1
#: The S of `:nth-child(An+B of S)` is written up to three times, so nesting multiplies its length.
_LONGEST_REPEATED = 50_000


@lru_cache(maxsize=256)
def translate(css: str, target: Target, start: str = "") -> str:
    """Raises one of cssselect's errors for a selector that is invalid or not supported.

    With a `start` of "/", a selector without :scope searches the document, whatever the context.
    """
    try:
        selectors = parse(css, is_xml=target is Target.XML)
        return " | ".join(map(_Translator(target, start).path, selectors))
    except RecursionError:
        raise ExpressionError("The selector is nested too deeply") from None


class _Translator:
    def __init__(self, target: Target, start: str) -> None:
        self.target = target
        self.start = start

    def path(self, selector: Selector) -> str:
        compounds = selector.compounds
        start = next((i for i, each in enumerate(compounds) if SCOPE in each.tests), None)
        if start is None:
            start, steps = 0, [self.start + self.step("descendant-or-self", compounds[0])]
        else:
            steps = [self.scope(compounds[: start + 1])]
        steps += [self.along(_FORWARD, each.combinator, each) for each in compounds[start + 1 :]]
        if selector.pseudo_element is None:
            return "/".join(steps)
        if pseudo_elements.reads_only_context(selector):
            steps = ["self::node()"]
        elif pseudo_elements.includes_ancestor(selector):
            steps[-1] = self.start * (len(steps) == 1) + "descendant-or-self::*"
        return pseudo_elements.results_of("/".join(steps), selector.pseudo_element, self.target)

    def scope(self, compounds: tuple[Compound, ...]) -> str:
        """The first step of a selector that names :scope, given its compounds up to that one."""
        *before, last = compounds
        last = last._replace(tests=tuple(test for test in last.tests if test != SCOPE))
        # From the document node, :scope is the root element.
        return where("descendant-or-self::*[1]", self.matches(Selector((*before, last))))

    def matches(self, selector: Selector) -> str:
        """Nested predicates, unlike the steps of a path, can each be answered from a table."""
        condition = TRUE
        compounds = selector.compounds
        for compound, following in pairwise(compounds):
            condition = self.along(_BACKWARD, following.combinator, compound, condition)
        return all_of([self.condition(compounds[-1]), condition])

    def matches_any(self, selectors: tuple[Selector, ...]) -> str:
        return any_of(map(self.matches, selectors))

    def has(self, selector: Selector) -> str:
        condition = TRUE
        for compound in reversed(selector.compounds):
            condition = self.along(_FORWARD, compound.combinator, compound, condition)
        return condition

    def along(
        self, axes: dict[str, str], combinator: str, compound: Compound, further: str = TRUE
    ) -> str:
        """A step across a combinator, to the elements that match `compound` and `further`."""
        if combinator == "+":
            return where(f"{axes[combinator]}::*[1]", all_of([self.condition(compound), further]))
        return where(self.step(axes[combinator], compound), further)

    def step(self, axis: str, compound: Compound) -> str:
        if self.target.is_plain_name(compound.name):
            return where(f"{axis}::{compound.name}", self.tests(compound))
        return where(f"{axis}::*", self.condition(compound))

    def condition(self, compound: Compound) -> str:
        name = compound.name
        if not name:
            return self.tests(compound)
        is_named = (
            f"self::{name}" if self.target.is_plain_name(name) else has_name(name, self.target)
        )
        return all_of([is_named, self.tests(compound)])

    def tests(self, compound: Compound) -> str:
        return all_of([self.test(test, compound.name) for test in compound.tests])

    def test(self, test: Simple, element_name: str) -> str:
        if isinstance(test, ClassOrId):
            is_quirky = self.target is Target.HTML5_QUIRKS
            test = test.test._replace(flag="i") if is_quirky else test.test
        if isinstance(test, Attribute):
            return attribute_condition(test, self.target)
        if isinstance(test, Nth):
            return self.nth(test, element_name)
        if not isinstance(test, Logical):
            return pseudo_class_condition(test, element_name, self.target)
        if test.name == "has":
            return any_of(map(self.has, test.selectors))
        condition = self.matches_any(test.selectors)
        return negation(condition) if test.name == "not" else condition

    def nth(self, nth: Nth, element_name: str) -> str:
        axis = "following-sibling" if nth.from_end else "preceding-sibling"
        is_counted = self.matches_any(nth.selectors) if nth.selectors else TRUE
        if len(is_counted) > _LONGEST_REPEATED:
            raise ExpressionError("The selectors after 'of' are too long or nested too deeply")
        if not nth.of_type:
            count = f"count({where(f'{axis}::*', is_counted)})"
        elif self.target.is_plain_name(element_name):
            count = f"count({axis}::{element_name})"
        else:
            count = f"{LATER_OF_TYPE if nth.from_end else EARLIER_OF_TYPE}()"
        return all_of([is_counted, _in_series(count, nth.step, nth.offset)])


def _in_series(count: str, step: int, offset: int) -> str:
    """Whether the element that follows `count` siblings has a place `step` * n + `offset`."""
    wanted = offset - 1
    if max(abs(step), abs(offset)) > _LARGEST_IN_SERIES or (step <= 0 and wanted < 0):
        return FALSE
    if step == 0:
        return f"{count} = {wanted}"
    conditions = []
    if step < 0:
        conditions.append(f"{count} <= {wanted}")
    elif wanted >= step:
        conditions.append(f"{count} >= {wanted}")
    if abs(step) > 1:
        conditions.append(f"{count} mod {abs(step)} = {wanted % abs(step)}")
    return all_of(conditions)
