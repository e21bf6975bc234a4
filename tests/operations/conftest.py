import pytest

from citystories.operations.institution import stored


@pytest.fixture(autouse=True)
def own_state(settings, tmp_path):
    settings.BACKUPS = str(tmp_path / "backups")
    yield
    stored.cache_clear()
