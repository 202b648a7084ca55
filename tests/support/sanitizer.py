"""Whether the tests run under `make sanitize`, where Python too is several times slower."""

import os

import pytest

SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")

slow_when_sanitized = pytest.mark.skipif(SANITIZED, reason="smaller tests run the same native code")


def trials(count):
    """The rounds of a seeded test. The sanitizers get the first tenth."""
    return range(count // 10 if SANITIZED else count)
