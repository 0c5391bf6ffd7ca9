import pytest

from membot.logs import configure_logging


@pytest.fixture(autouse=True)
def usual_logs():
    """Whatever an earlier test left: logs go to standard error, from level info."""
    configure_logging()
