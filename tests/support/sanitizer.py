"""Scales the tests down under `make sanitize`, where Python too is several times slower."""

import os

import pytest

from tests.support.effort import LONG, QUICK

SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")

slow_when_sanitized = pytest.mark.skipif(SANITIZED, reason="smaller tests run the same native code")


def trials(count):
    """The rounds of a seeded test, which runs `count` of them under `make test-long`.

    A normal run takes the first eighth, and a quick or a sanitized run the first twentieth.
    """
    if LONG:
        return range(count)
    return range(max(1, count // (20 if QUICK or SANITIZED else 8)))
