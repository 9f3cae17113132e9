"""Which revision of the tables a database is at, and bringing it up to date."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from examsmith.errors import ExamsmithError
from examsmith.language import _

_MIGRATIONS = Path(__file__).parent / "migrations"


@cache
def revisions() -> list[str]:
    """Each migration's file name starts with its revision, so the usual case does without importing Alembic."""
    return sorted(path.name.partition("_")[0] for path in (_MIGRATIONS / "versions").glob("*.py"))


def latest() -> str:
    return revisions()[-1]


def known_revision(connection: Connection, name: str) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.execute(text("SELECT version_num FROM alembic_version")).scalar()
    if revision is not None:
        refuse_unknown(revision, name)
    return revision


def refuse_unknown(revision: str, name: str) -> None:
    if revision in revisions():
        return
    if revision.isdecimal() and len(revision) == len(latest()):
        raise newer(name)
    raise ExamsmithError(_("{path} belongs to another program. Give Examsmith a database of its own.", path=name))


def newer(name: str) -> ExamsmithError:
    return ExamsmithError(_("{path} was written by a newer Examsmith. Upgrade to open it.", path=name))


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Inside the caller's transaction, so that it is done wholly or not at all."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
