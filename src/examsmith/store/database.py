"""The installation's database, which is a SQLite file or else PostgreSQL.

SQLite runs one writer at a time, and PostgreSQL many, each statement seeing what has been committed by then. So what
must hold is held by unique keys, conditional updates, `with_for_update` and `take_turns`.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from operator import itemgetter
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, Engine, Table, exc, func, select

from examsmith.errors import ExamsmithError, UnavailableError
from examsmith.language import _
from examsmith.store import schema
from examsmith.store.sqlite import FILE_NAME, Sqlite

# Databases limit the number of values in one statement.
BATCH = 500


class _Kind(Protocol):
    name: str
    engine: Engine

    def transaction(self) -> AbstractContextManager[Connection]: ...

    def freeze(self, connection: Connection) -> None:
        """From now on, the connection sees no change."""

    def explain(self, error: exc.DBAPIError) -> ExamsmithError: ...


class Database:
    def __init__(self, home: Path, url: str | None = None, *, upgrade: bool = True) -> None:
        """With a `url`, nothing is kept in `home`. Without `upgrade`, the tables may be old or missing."""
        self.path = home.expanduser() / FILE_NAME
        self.is_shared = bool(url)
        self._kind: _Kind = _postgresql(url) if url else Sqlite(self.path.parent)
        self.name = self._kind.name
        """Where it is, with no password."""
        try:
            if self.revision() != schema.latest() and upgrade:
                with self.writing() as connection:
                    take_turns(connection, "schema")
                    schema.upgrade(connection)
        except BaseException:
            self.close()
            raise

    @property
    def url(self) -> str:
        return self._kind.engine.url.render_as_string(hide_password=False)

    def revision(self) -> str | None:
        """None if it has no tables yet. One that this version does not know is refused."""
        with self.reading() as connection:
            return schema.known_revision(connection, self.name)

    def close(self) -> None:
        self._kind.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explaining(), self._kind.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All that is read is of one moment, however long it takes, and no writer waits."""
        with self.reading() as connection:
            self._kind.freeze(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on disk when it ends."""
        with self._explaining(), self._kind.transaction() as connection:
            yield connection

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            raise self._kind.explain(error) from error
        except exc.TimeoutError as error:
            raise UnavailableError(_("The database {path} is too busy. Try again.", path=self.name)) from error


def take_turns(connection: Connection, subject: str) -> None:
    """Wait for other transactions that named this subject, and make later ones wait for this one."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(f"examsmith {subject}".encode()))))


def put(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], *, replace: bool) -> None:
    """Insert rows. One whose key is there already replaces the old one, or is passed over."""
    if not rows:
        return
    statement = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
    if replace:
        changes = {name: statement.excluded[name] for name in rows[0]}
        statement = statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    else:
        statement = statement.on_conflict_do_nothing()
    # Two transactions that lock the same rows in the same order cannot wait for each other.
    connection.execute(statement, sorted(rows, key=itemgetter(*table.primary_key.columns.keys())))


def _postgresql(url: str) -> _Kind:
    from examsmith.store.postgresql import Postgresql

    return Postgresql(url)
