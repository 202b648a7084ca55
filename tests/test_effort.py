from types import SimpleNamespace

import pytest

from tests.support.effort import SLOW, few_cases_of_each
from tests.support.shared import PROJECT


class Item(SimpleNamespace):
    __hash__ = object.__hash__


@pytest.mark.parametrize("entry", SLOW)
def test_each_entry_of_the_slow_list_names_a_test(entry):
    file, _, name = entry.partition("::")
    assert f"def {name or 'test_'}" in (PROJECT / "tests" / file).read_text(encoding="utf-8")


def test_a_quick_run_keeps_some_cases_of_every_test():
    names = ["a::one", *(f"a::many[{case}]" for case in range(9)), "b::many[0]"]
    kept = few_cases_of_each([Item(nodeid=name) for name in names], 2)
    assert [item.nodeid for item in kept] == ["a::one", "a::many[0]", "a::many[5]", "b::many[0]"]
