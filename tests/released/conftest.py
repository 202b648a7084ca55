import shutil
from pathlib import Path

import pytest


@pytest.fixture(params=sorted(Path(__file__).parent.glob("v[0-9]*")), ids=lambda path: path.name)
def stored(request):
    """A folder that a release wrote. See write.py."""
    return request.param


@pytest.fixture
def stored_copy(stored, tmp_path):
    """A copy of it, for a crawl to change."""
    return shutil.copytree(stored, tmp_path / stored.name)
