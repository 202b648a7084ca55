"""Whether the tests run under `make sanitize`."""

import os

SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")
#: For a budget that linear work has to fit.
SLOWDOWN = 10 if SANITIZED else 1
