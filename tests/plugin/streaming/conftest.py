from functools import partial

import pytest


@pytest.fixture(params=["http", "https"])
def host(request, serve):
    """Like `serve`, and the test runs once for each scheme."""
    return partial(serve, tls=request.param == "https")
