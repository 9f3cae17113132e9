"""The PostgreSQL database that several machines share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from examsmith.errors import ExamsmithError, InputError, UnavailableError
from examsmith.language import _

# People paste a password as it is, with any @, / or # in it, so it reaches to the last @.
_ADDRESS = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?:([^:/?]*)(?::(.*))?@)?([^@]*)", re.IGNORECASE)
# Without these, a machine that has lost its power or its network is waited for for many minutes.
_UNLESS_GIVEN = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "2",
    "tcp_user_timeout": "20000",
    "application_name": "examsmith",
}
# A process that freezes inside a transaction loses it, and so its locks, before those who wait for them give up.
_TIME_LIMITS = "SET idle_in_transaction_session_timeout = '20s'; SET lock_timeout = '30s'"
# By SQLSTATE. Busy: a lapsed transaction, a deadlock, too many connections or too little memory, and a held lock.
_FULL, _BUSY = "53100", ("25P03", "40", "53", "55")
# A lost connection, a standby that is not yet promoted, a shutdown and a failing disk.
_AWAY = ("08", "25006", "57", "58")


class Postgresql:
    def __init__(self, address: str) -> None:
        url = _parse(address)
        self.name = url._replace(drivername="postgresql", password=None).set(query={}).render_as_string()
        self.engine = create_engine(
            url.set(query={**_UNLESS_GIVEN, **url.query, "client_encoding": "utf8"}), pool_pre_ping=True
        )
        event.listen(self.engine, "connect", self._set_up)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            yield connection

    def freeze(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")

    def explain(self, error: DBAPIError) -> ExamsmithError:
        lost = "08" if isinstance(error.orig, psycopg.OperationalError) else ""  # No server was there to give a state.
        state = getattr(error.orig, "sqlstate", None) or lost
        if state == _FULL:
            message = _("Cannot write to the database {path}: {cause}. Free some space on that disk, and try again.")
        elif state.startswith(_BUSY):
            message = _("The database {path} is too busy. Try again.")
        elif state.startswith(_AWAY):
            message = _("Cannot reach the database {path}: {cause}. Check that it runs, and EXAMSMITH_DATABASE_URL.")
        else:
            return ExamsmithError(_("The database {path} refused: {cause}.", path=self.name, cause=_cause(error)))
        return UnavailableError(message.format(path=self.name, cause=_cause(error)))

    def _set_up(self, connection: "psycopg.Connection[Any]", _record: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            message = _(
                "The database {path} is in {encoding}. Create one with ENCODING 'UTF8', which holds every language.",
                path=self.name,
                encoding=encoding,
            )
            raise ExamsmithError(message)
        connection.adapters.register_dumper(str, _AnyText)
        connection.execute(_TIME_LIMITS)
        connection.commit()


class _AnyText(StrDumperUnknown):
    """PostgreSQL's text cannot hold a NUL. A name with one is kept all the same, and an id with one finds nothing."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\0", "\ufffd").encode(errors="replace")


def _cause(error: DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")


def _parse(address: str) -> URL:
    try:
        if parts := _ADDRESS.fullmatch(address):
            user, password, place = parts.groups()
            url = make_url(f"postgresql+psycopg://{place}")
            if url.database:
                return url.set(username=user and unquote(user), password=password and unquote(password))
    except (ArgumentError, ValueError):
        pass
    # The value is not repeated, since it holds a password.
    raise InputError(_("EXAMSMITH_DATABASE_URL must read postgresql://USER:PASSWORD@HOST:PORT/DATABASE."))
