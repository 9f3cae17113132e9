import pytest

from tests.faults.disk import small_disk
from tests.support.browser import chromium, visit
from tests.support.needs import need
from tests.support.postgres import Postgres, programs
from tests.support.web import site, workspace

__all__ = ["chromium", "site", "visit", "workspace"]


@pytest.fixture
def disk():
    with small_disk(32) as mounted:
        yield mounted


@pytest.fixture
def own_postgres(monkeypatch):
    """A server that the test may stop. Examsmith uses it."""
    need(programs(), "PostgreSQL is not installed")
    with Postgres(durable=True) as server:
        monkeypatch.setenv("EXAMSMITH_DATABASE_URL", server.new_database())
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, monkeypatch):
    """Examsmith uses each database in turn. For SQLite this is empty."""
    url = request.getfixturevalue("postgres_url") if request.param == "postgresql" else ""
    monkeypatch.setenv("EXAMSMITH_DATABASE_URL", url)
    return url
