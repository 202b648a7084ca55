import importlib
import random

import pytest

from fuzz import TARGETS
from tests.support.oracle import needs_libxml2_2_14
from tests.support.sanitizer import trials


@needs_libxml2_2_14
@pytest.mark.parametrize("name", TARGETS)
def test_each_targets_checks_hold_for_its_first_inputs(name):
    if name == "html5_tree":
        pytest.importorskip("turbohtml", reason="turbohtml 1.16 needs Python 3.11")
    target = importlib.import_module(f"fuzz.targets.{name}")
    for seed in trials(100):
        target.check(target.example(random.Random(seed)))
