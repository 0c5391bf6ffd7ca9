import pytest
import structlog


@pytest.fixture(autouse=True)
def _reset_logs():
    yield
    structlog.reset_defaults()


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes longer than a short comparison does."""
    monkeypatch.setattr("membot.comparison.report.figures.as_svg", lambda *_: "")
    monkeypatch.setattr("membot.comparison.report.figures.figure_files", lambda _: {})
