import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent


@pytest.fixture(params=sorted(path.name for path in FOLDER.glob("v[0-9]*")))
def stored(request):
    """A folder that a release wrote. See write.py."""
    return FOLDER / request.param


@pytest.fixture
def stored_copy(stored, tmp_path):
    """A copy of it, for a crawl to change."""
    return shutil.copytree(stored, tmp_path / stored.name)
