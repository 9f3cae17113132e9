import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from examsmith.errors import ExamsmithError
from examsmith.service.workspace import open_database
from examsmith.settings import load_settings
from examsmith.store import tables
from examsmith.store.caches import QuestionCache
from examsmith.store.database import Database, put
from examsmith.store.tables import workspace

# Each waits for a line, so that they all reach the new home at the same moment.
WRITER = """
import alembic.command
from examsmith.service.workspace import open_database
from examsmith.settings import load_settings
from examsmith.store.caches import QuestionCache
print(flush=True)
name = input()
cache = QuestionCache(open_database(load_settings()))
for number in range(20):
    cache.keep(f"{name}{number}", number)
"""


def test_the_migrations_build_the_tables_as_they_are_declared(database):
    for module in pkgutil.iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{module.name}")
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


@pytest.mark.sqlite
def test_a_newer_database_is_refused_untouched(database):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    database.close()
    before = database.path.read_bytes()
    with pytest.raises(ExamsmithError, match="newer Examsmith"):
        Database(database.path.parent)
    assert database.path.read_bytes() == before


@pytest.mark.parametrize("obstacle", ["home", "home/examsmith.db"])
def test_a_file_in_the_way_is_named_and_left_alone(tmp_path, obstacle):
    path = tmp_path / obstacle
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"My notes. " * 100)
    with pytest.raises(ExamsmithError, match=r"examsmith\.db.*EXAMSMITH_HOME"):
        Database(tmp_path / "home")
    assert path.read_bytes() == b"My notes. " * 100


def test_a_home_may_have_any_name(tmp_path):
    Database(tmp_path / "王老师's 100% #1").close()
    assert (tmp_path / "王老师's 100% #1" / "examsmith.db").exists()


def test_a_transaction_that_fails_leaves_nothing(database):
    def write_and_fail():
        with database.writing() as connection:
            put(connection, workspace.cache, [{"key": "k", "value": 1, "created_at": 1e12}], replace=True)
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        write_and_fail()
    assert QuestionCache(database).recall("k") is None


def test_processes_can_start_on_a_new_home_together():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    processes = {name: subprocess.Popen([sys.executable, "-c", WRITER], **pipes) for name in "abc"}
    for process in processes.values():
        process.stdout.readline()
    for name, process in processes.items():
        process.stdin.write(f"{name}\n".encode())
    for process in processes.values():
        process.communicate(timeout=60)
    assert [process.returncode for process in processes.values()] == [0, 0, 0]
    database = open_database(load_settings())
    assert [QuestionCache(database).recall(f"{name}19") for name in processes] == [19, 19, 19]
    database.close()
