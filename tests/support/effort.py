"""How thoroughly the tests run. $STREAMHTML_TESTS chooses: quick, normal (the default) or long."""

import os
from collections import defaultdict

EFFORT = os.environ.get("STREAMHTML_TESTS") or "normal"
if EFFORT not in ("quick", "normal", "long"):
    raise ValueError(f"STREAMHTML_TESTS must be quick, normal or long, not {EFFORT!r}")
QUICK, LONG = EFFORT == "quick", EFFORT == "long"

#: A quick run leaves out the tests whose paths under tests/ start like this. Each takes seconds.
SLOW = (
    "base/test_scan.py::test_neon_agrees",
    "example_project/test_demo.py",
    "example_project/test_many_machines.py",
    "example_project/test_reader_in_browser.py",
    "example_project/test_search.py",
    "plugin/stopping/test_handlers.py::test_scrapy_",
    "safety/test_memory.py",
)


def few_cases_of_each(items, limit):
    """At most `limit` cases of each parametrized test, spread evenly, starting with its first."""
    cases = defaultdict(list)
    for item in items:
        cases[item.nodeid.partition("[")[0]].append(item)
    kept = {item for each in cases.values() for item in each[:: -(-len(each) // limit)]}
    return [item for item in items if item in kept]
