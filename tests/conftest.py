import os

# Without a display, Qt would abort the whole run.
os.environ["QT_QPA_PLATFORM"] = os.environ.get("TREEVIEWER_TEST_PLATFORM", "offscreen")

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees or changes the settings and notes of whoever runs it."""
    monkeypatch.setenv("TREEVIEWER_HOME", str(tmp_path / "home"))
