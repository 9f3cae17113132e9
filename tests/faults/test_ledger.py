"""The checker of `benchmarks.crashes` must be able to fail, so faults are put into a real database here."""

import pytest
from sqlalchemy import delete, insert, update

from benchmarks.crash_ledger import Ledger, read_stored, slots_of
from examsmith.store.exams import StoredExam, add_exam
from examsmith.store.tables.attempts import answers
from examsmith.store.tables.workspace import exams, learners
from tests.support.exams import exam_of, fill
from tests.support.giving import Published

BOOK = exam_of(fill(["ice"], stem="Frozen water is ____."), fill(["steam"], stem="Boiled water is ____."), id="book")


@pytest.fixture
def ledger(site):
    """Two students have answered, one of them twice, and an exam has been written."""
    published, ledger = Published(site, exam_of(fill(["x"], id="q1"), id="paper")), Ledger()
    for name, texts in {"Ann": ["first", "second"], "Bo": ["only"]}.items():
        student = published.start(name)
        for text in texts:
            assert student.save(1, text).is_success
            ledger.acknowledged(("save", name, "q1"), text)
    add_exam(site.workspace.database, StoredExam(BOOK, workflow_id="run"))
    for key, value in slots_of(BOOK.title, BOOK):
        ledger.acknowledged(key, value)
    assert faults_after(site, ledger) == []
    return ledger


def faults_after(site, ledger, *statements):
    with site.workspace.database.writing() as connection:
        for statement in statements:
            connection.execute(statement)
    return [(fault.kind, fault.key[0]) for fault in ledger.compare(read_stored(site.workspace.database))]


def book_with(*questions):
    content = BOOK.model_copy(update={"questions": list(questions)}).model_dump(mode="json")
    return update(exams).where(exams.c.id == BOOK.id).values(content=content)


def test_a_missing_answer_is_lost(site, ledger):
    assert faults_after(site, ledger, delete(answers)) == [("lost", "save")] * 2


def test_an_older_answer_is_a_loss_for_its_student_and_a_swap_for_another(site, ledger):
    assert faults_after(site, ledger, update(answers).values(parts=["first"])) == [
        ("lost", "save"),
        ("swapped", "save"),
    ]


def test_an_answer_that_was_under_way_may_be_stored_or_not(site, ledger):
    for name in ("Ann", "Bo"):
        ledger.sending(("save", name, "q1"), "latest")
    assert faults_after(site, ledger) == []
    assert faults_after(site, ledger, update(answers).values(parts=["latest"])) == []


def test_a_student_who_joined_twice_is_doubled(site, ledger):
    again = insert(learners).values(id="again", name="Ann", created_at=0)
    assert faults_after(site, ledger, again) == [("doubled", "learner")]


def test_questions_in_each_others_slots_are_swapped(site, ledger):
    assert faults_after(site, ledger, book_with(*reversed(BOOK.questions))) == [("swapped", "question")] * 2


def test_a_question_that_is_gone_is_lost(site, ledger):
    assert faults_after(site, ledger, book_with(BOOK.questions[0])) == [("lost", "question")]


def test_an_exam_that_was_stored_twice_is_doubled(site, ledger):
    add_exam(site.workspace.database, StoredExam(BOOK.model_copy(update={"id": "again"}), workflow_id="rerun"))
    assert set(faults_after(site, ledger)) == {("doubled", "exam"), ("doubled", "question")}
