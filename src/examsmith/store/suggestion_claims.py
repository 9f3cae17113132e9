"""A lock on the answers that a model is grading, so that two pages or processes never pay for the same one.

A claim stands in the place of the suggestion to come, so it goes when its attempt is deleted or its answer changed.
"""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import Connection, delete, select, update

from examsmith.grading import Grade
from examsmith.store.database import Database
from examsmith.store.marks import as_stored, put_for_attempts
from examsmith.store.publications import lock_publication
from examsmith.store.tables.attempts import attempts, suggestions


@dataclass(frozen=True)
class Claim:
    database: Database
    publication_id: str
    question_id: str
    holder: str
    groups: Mapping[str, Sequence[str]]
    """Attempts, by the answer that they share."""

    def renew(self, seconds: float) -> None:
        self._replace(_placeholder(self.holder, seconds))

    def settle(self, answer: str, grade: Grade) -> None:
        self._replace(as_stored(grade), self.groups[answer])

    def release(self) -> None:
        """Give up what was not settled."""
        self._replace(_placeholder("", 0))

    def _replace(self, value: dict[str, Any], among: Sequence[str] | None = None) -> None:
        with self.database.writing() as connection:
            for attempt_id, stored in _locked(connection, self.publication_id, self.question_id).items():
                if stored.get("holder") == self.holder and (among is None or attempt_id in among):
                    this = update(suggestions).filter_by(attempt_id=attempt_id, question_id=self.question_id)
                    connection.execute(this.values(grade=value))


def claim(
    database: Database,
    publication_id: str,
    question_id: str,
    groups: Mapping[str, Sequence[str]],
    most: int,
    seconds: float,
) -> Claim:
    """Take the first few groups that nobody holds or has graded."""
    holder = secrets.token_hex(8)
    with database.writing() as connection:
        stored, now = _locked(connection, publication_id, question_id), time.time()
        taken = {key for key, one in stored.items() if one["basis"] != "estimate" or one.get("until", 0) > now}
        free = dict(islice(((answer, ids) for answer, ids in groups.items() if taken.isdisjoint(ids)), most))
        held = {attempt_id: _placeholder(holder, seconds) for ids in free.values() for attempt_id in ids}
        put_for_attempts(connection, suggestions.c.grade, question_id, held)
    return Claim(database, publication_id, question_id, holder, free)


def forget_failures(database: Database, publication_id: str, question_id: str) -> None:
    with database.writing() as connection:
        for attempt_id, stored in _locked(connection, publication_id, question_id).items():
            if stored.get("model_failure"):
                connection.execute(delete(suggestions).filter_by(attempt_id=attempt_id, question_id=question_id))


def _placeholder(holder: str, seconds: float) -> dict[str, Any]:
    """It reads as an estimate, which is never shown as a suggestion."""
    return {"basis": "estimate", "holder": holder, "until": time.time() + seconds}


def _locked(connection: Connection, publication_id: str, question_id: str) -> dict[str, dict[str, Any]]:
    lock_publication(connection, publication_id)
    query = select(suggestions.c.attempt_id, suggestions.c.grade).join(attempts)
    chosen = query.where(attempts.c.publication_id == publication_id, suggestions.c.question_id == question_id)
    return {row.attempt_id: row.grade for row in connection.execute(chosen)}
