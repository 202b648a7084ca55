import re

import pytest
from scrapy.settings import Settings

from scrapy_streamhtml._crawl.settings import Options
from streamhtml import Limits


def read(**values):
    return Options.from_settings(Settings({f"STREAMHTML_{k}": v for k, v in values.items()}))


def test_defaults():
    options = read()
    assert (options.enabled, options.tree, options.drain_bytes) == (True, "lxml", 65_536)
    assert options.limits == Limits(budget=10)


def test_values_may_be_text_from_the_command_line():
    options = read(
        ENABLED="False",
        BUDGET="0.5",
        DRAIN_BYTES="0",
        MAX_INPUT="1e6",
        MAX_TOKEN="2_000",
        MAX_DEPTH="30",
        MAX_NODES=4e3,
    )
    assert (options.enabled, options.drain_bytes) == (False, 0)
    assert options.limits == Limits(
        max_input=10**6, max_token=2000, max_depth=30, max_nodes=4000, budget=0.5
    )


@pytest.mark.parametrize("value", [None, "None"])
def test_the_budget_can_be_lifted(value):
    assert read(BUDGET=value).limits.budget is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ENABLED", "maybe"),
        ("SCRIPTING", "off?"),
        ("TREE", "html4"),
        ("TREE", ["lxml"]),
        ("BUDGET", "ten"),
        ("BUDGET", -1),
        ("BUDGET", "nan"),
        ("MAX_INPUT", "512MB"),
        ("MAX_INPUT", 2**40),
        ("MAX_TOKEN", 0),
        ("MAX_DEPTH", 0.5),
        ("MAX_NODES", "inf"),
        ("MAX_RESULT", "1GB"),
        ("VERIFY", 5),
        ("VERIFY", -0.1),
        ("VERIFY", "5%"),
        ("VERIFY", "nan"),
        ("DRAIN_BYTES", -1),
        ("DRAIN_BYTES", "inf"),
    ],
)
def test_a_bad_value_names_itself_and_its_setting(name, value):
    with pytest.raises(
        ValueError, match=f"^STREAMHTML_{name} cannot be {re.escape(repr(value))}: "
    ):
        read(**{name: value})
