import pytest

from streamhtml._xpath.shapes import uses


@pytest.fixture
def templates_at_once(monkeypatch):
    """Gives a shape its template on its first use."""
    monkeypatch.setattr(uses, "USES_WITHOUT_A_TEMPLATE", 0)
