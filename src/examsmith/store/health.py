"""Whether the database takes writes."""

from sqlalchemy import delete

from examsmith.store.database import Database, put
from examsmith.store.tables.workspace import installation


def try_writing(database: Database) -> None:
    """It leaves nothing behind. A full disk and a standby can both still be read."""
    with database.writing() as connection:
        put(connection, installation, [{"name": "health", "value": ""}], replace=True)
        connection.execute(delete(installation).where(installation.c.name == "health"))
