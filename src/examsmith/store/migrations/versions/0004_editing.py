"""What listing and editing exams need."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, String, Text, column, select, table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("exams", Column("revision", Integer, nullable=False, server_default="0"))
    summaries = op.create_table(
        "exam_summaries",
        Column("exam_id", String(64), _to_exams("exam_summaries"), primary_key=True),
        Column("changed_at", Double, nullable=False, index=True),
        Column("facts", JSON, nullable=False),
        Column("words", Text, nullable=False),
    )
    op.create_table(
        "removed_questions",
        Column("id", String(64), primary_key=True),
        Column("exam_id", String(64), _to_exams("removed_questions"), nullable=False, index=True),
        Column("removed_at", Double, nullable=False),
        Column("content", JSON, nullable=False),
        Column("assets", JSON, nullable=False),
    )
    stored = op.get_bind().execute(select(table("exams", column("content", JSON), column("created_at"))))
    op.bulk_insert(summaries, [_summary(row.content, row.created_at) for row in stored])


def _summary(exam: dict[str, Any], changed_at: float) -> dict[str, Any]:
    questions, sources = exam["questions"], [source["name"] for source in exam["sources"]]
    statuses = [{check["status"] for check in question["checks"]} for question in questions]
    facts = {
        "title": exam["title"],
        "language": exam["language"],
        "sources": sources,
        "questions": len(questions),
        "points": sum(question["points"] for question in questions),
        "with_findings": sum(bool(found & {"failed", "warned"}) for found in statuses),
    }
    words = " ".join([exam["title"], *sources, *(question["stem"] for question in questions)]).casefold()
    return {"exam_id": exam["id"], "changed_at": changed_at, "facts": facts, "words": words}


def _to_exams(owner: str) -> ForeignKey:
    return ForeignKey("exams.id", name=f"fk_{owner}_exam_id", ondelete="CASCADE")
