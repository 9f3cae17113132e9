"""What the server has acknowledged, beside what its database holds."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from examsmith.exam import Exam
from examsmith.store.database import Database
from examsmith.store.tables.attempts import answers, attempts
from examsmith.store.tables.interviews import interviews
from examsmith.store.tables.jobs import jobs
from examsmith.store.tables.workspace import exams, learners

Key = tuple[str, ...]
"""The kind of a fact, and then whose it is."""
Stored = dict[Key, list[str]]
"""Every value that was found for a key, so that a double shows."""

DRAFT = "draft"
"""The id of the exam that the teacher edits."""
REPLY = re.compile(r"Reply\d+")
CASE = re.compile(r"case [0-9a-f]{8}")


@dataclass(frozen=True)
class Fault:
    kind: str
    """Lost, swapped or doubled."""
    key: Key
    wanted: str = field(compare=False)
    found: list[str] = field(compare=False)


class Ledger:
    """A value that was sent and not acknowledged may be stored or not. One that was acknowledged must be."""

    def __init__(self) -> None:
        self._acknowledged: dict[Key, list[str]] = defaultdict(list)
        self._under_way: dict[Key, str] = {}
        self._lock = threading.Lock()

    def sending(self, key: Key, value: str) -> None:
        with self._lock:
            self._under_way[key] = value

    def acknowledged(self, key: Key, value: str) -> None:
        with self._lock:
            self._acknowledged[key].append(value)
            self._under_way.pop(key, None)

    def counts(self) -> Counter[str]:
        with self._lock:
            return Counter(key[0] for key, values in self._acknowledged.items() for _value in values)

    def compare(self, stored: Stored) -> list[Fault]:
        """Nothing may be sent between the reading of `stored` and this."""
        faults = []
        for key in sorted({*self._acknowledged, *self._under_way, *stored}):
            history, found = self._acknowledged.get(key, []), stored.get(key, [])
            wanted = history[-1] if history else ""
            if len(found) > 1:
                faults.append(Fault("doubled", key, wanted, found))
            elif found and found[0] in (wanted, self._under_way.get(key)):
                continue
            elif history and (not found or found[0] in history):
                faults.append(Fault("lost", key, wanted, found))
            elif found and (history or key in self._under_way):
                faults.append(Fault("swapped", key, wanted, found))
        return faults


def read_stored(database: Database) -> Stored:
    """Straight from the tables, where nothing hides a second row."""
    stored = defaultdict(list)
    with database.snapshot() as connection:
        for read in (_attempts, _interviews, _exams):
            for key, value in read(connection):
                stored[key].append(value)
    return dict(stored)


def slots_of(title: str, exam: Exam) -> Iterator[tuple[Key, str]]:
    """All that ties a question to its slot and its passage."""
    for number, question in enumerate(exam.questions, 1):
        evidence = [(item.passage_id, item.quote) for item in question.evidence]
        options = sorted((option.text, option.correct) for option in getattr(question, "options", ()))
        blanks = [blank.accept for blank in getattr(question, "blanks", ())]
        facts = (question.type, question.difficulty, question.writer, question.stem, options, blanks, evidence)
        yield ("question", title, str(number)), repr(facts)


def _attempts(connection: Connection) -> Iterator[tuple[Key, str]]:
    for row in connection.execute(select(learners.c.name)):
        yield ("learner", row.name), ""
    for row in connection.execute(select(learners.c.name, attempts.c.submitted_at).join_from(attempts, learners)):
        yield ("join", row.name), "joined"
        if row.submitted_at:
            yield ("submit", row.name), "submitted"
    saved = select(learners.c.name, answers.c.question_id, answers.c.parts).join_from(answers, attempts).join(learners)
    for row in connection.execute(saved):
        yield ("save", row.name, row.question_id), "|".join(row.parts)


def _interviews(connection: Connection) -> Iterator[tuple[Key, str]]:
    for row in connection.execute(select(interviews.c.id, interviews.c.state)):
        for entry in row.state["transcript"]:
            if entry["type"] == "sent" and (reply := REPLY.search(entry["text"])):
                yield ("message", reply[0]), row.id
            elif entry["type"] == "grade" and (reply := REPLY.search(str(entry))):
                yield ("grade", reply[0]), f"{row.id} {entry['place']}"
            elif entry["type"] == "question" and (case := CASE.search(entry["text"])):
                yield ("asked", case[0]), f"{row.id} {entry['place']}"


def _exams(connection: Connection) -> Iterator[tuple[Key, str]]:
    for row in connection.execute(select(jobs.c.id, jobs.c.title)):
        yield ("order", row.title), row.id
    for row in connection.execute(select(exams.c.id, exams.c.title, exams.c.content, exams.c.workflow_id)):
        exam = Exam.model_validate(row.content)
        if row.id == DRAFT:
            yield from ((("edit", question.stem.split()[0]), question.stem) for question in exam.questions)
        elif row.workflow_id:
            yield ("exam", row.title), row.id
            yield from slots_of(row.title, exam)
