"""What differs when the tests run under `make sanitize`."""

import os

import pytest

SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")

needs_the_normal_build = pytest.mark.skipif(
    SANITIZED, reason="AddressSanitizer has its own allocator, and reserves terabytes"
)
