import pytest


@pytest.fixture(autouse=True)
def own_state(settings, tmp_path):
    settings.BACKUPS = str(tmp_path / "backups")
