"""The processes that serve and do jobs, and their requests to models."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, String, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "processes",
        Column("id", String(64), primary_key=True),
        Column("slots", Integer, nullable=False),
        Column("seen_at", Double, nullable=False),
    )
    to_processes = ForeignKey("processes.id", name="fk_places_process_id", ondelete="CASCADE")
    op.create_table(
        "places",
        Column("process_id", String(64), to_processes, primary_key=True),
        Column("number", BigInteger, primary_key=True),
        Column("model", Text, nullable=False),
        Column("is_granted", Boolean, nullable=False),
        Column("due_at", Double, nullable=False),
    )
