import sys

import pytest


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    """Loading a bot leaves its folder on the path."""
    monkeypatch.setattr(sys, "path", list(sys.path))
