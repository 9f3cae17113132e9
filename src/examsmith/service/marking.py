"""Marking a table of responses."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from examsmith import tracing
from examsmith.errors import InputError
from examsmith.exam import Exam, Question, ShortAnswer
from examsmith.exam.results import Result, mark_submission, without_a_key
from examsmith.exam.statistics import analyse
from examsmith.formats import responses
from examsmith.formats.scores import Scores, Student, Suggestion, as_json, writer_for
from examsmith.grading import Grade, suggest
from examsmith.grading.suggesting import Answered
from examsmith.language import LanguageCode, _, ngettext
from examsmith.llm.chat import open_chat
from examsmith.material.embedding import Embedder
from examsmith.material.gathering import contents
from examsmith.service.files import write_atomically
from examsmith.service.recording import traced
from examsmith.service.workspace import OnProgress, Workspace, open_workspace
from examsmith.settings import BUILTIN, Settings


@dataclass(frozen=True)
class Marked:
    scores: dict[str, Any]
    """What `examsmith mark --json` prints."""
    notices: list[str]
    """What the teacher should know, though no mark depends on it."""
    doubts: list[str]
    """What was marked but needs a look: a cell that may be a slip, or answers that the model could not grade."""


@dataclass(frozen=True)
class MarkedTable:
    """As `Marked`, with the picks and the reasons that the terminal and a workbook show."""

    scores: Scores
    notices: list[str]
    doubts: list[str]


async def mark(
    exam: Exam, table: str | Path, *, settings: Settings | None = None, on_progress: OnProgress | None = None
) -> Marked:
    """Score the CSV or XLSX file at `table`, suggest scores for its short answers, and analyse the questions."""
    marked = await mark_table(exam, table, settings, on_progress)
    return Marked(as_json(marked.scores), [*marked.scores.statistics.cautions, *marked.notices], marked.doubts)


async def mark_table(
    exam: Exam, table: str | Path, settings: Settings | None, on_progress: OnProgress | None
) -> MarkedTable:
    _refuse_unmarkable(exam)
    read = responses.read(exam, contents(Path(table), str(table)), str(table))
    results = [mark_submission(exam.questions, submission) for submission in read.submissions]
    pending = _pending(exam, results)
    grades: list[Grade] = []
    notices: list[str] = []
    if pending:
        with open_workspace(settings, on_progress) as workspace:
            grades, notices = await grade_answers(workspace, list(pending.values()), exam.language)
    students = [Student(result, {}) for result in results]
    for (row, place), grade in zip(pending, grades, strict=True):
        students[row].suggestions[place] = suggestion_for(exam.questions[place], grade)
    scores = Scores(exam, students, analyse(exam.questions, results))
    return MarkedTable(scores, read.notices + notices, read.doubts + model_failures(grades))


def save_scores(scores: Scores, path: str | Path) -> None:
    """Write CSV, XLSX or JSON, as the path's suffix says."""
    write_atomically(Path(path), writer_for(Path(path))(scores))


def suggestion_for(question: Question, grade: Grade) -> Suggestion:
    return Suggestion(None if grade.share is None else round(grade.share * question.points, 2), grade)


def _refuse_unmarkable(exam: Exam) -> None:
    if not exam.questions:
        raise InputError(_("The exam has no question to mark. Choose another file."))
    if numbers := list(without_a_key(exam.questions)):
        message = _(
            "Question {numbers} has no key, so nobody could get it right. Add the key to the exam.",
            numbers=", ".join(map(str, numbers)),
        )
        raise InputError(message)


def _pending(exam: Exam, results: Sequence[Result]) -> dict[tuple[int, int], Answered]:
    """The short answers that nobody has reviewed, by the student's and the question's place."""
    return {
        (row, place): (question, str(result.submission.answers[place] or ""))
        for row, result in enumerate(results)
        for place, question in enumerate(exam.questions)
        if isinstance(question, ShortAnswer) and result.scores[place] is None
    }


async def grade_answers(
    workspace: Workspace, answers: list[Answered], language: LanguageCode
) -> tuple[list[Grade], list[str]]:
    """Suggested scores, from the workspace's model if it has one, and what the teacher should know about them."""
    notices = []
    async with AsyncExitStack() as stack:
        model = workspace.settings.model
        chat = None if model == BUILTIN else await stack.enter_async_context(open_chat(model, workspace.settings))

        def open_embedder() -> Embedder | None:
            embedder, why_not = workspace.embedder()
            if why_not:
                notices.append(why_not)
            return embedder

        with traced(workspace, "mark"), tracing.step("grade"):
            return await suggest(answers, language, chat, open_embedder), notices


def model_failures(grades: Sequence[Grade]) -> list[str]:
    failures = [grade.model_failure for grade in grades if grade.model_failure]
    if not failures:
        return []
    message = ngettext(
        "The model could not grade {count} answer, which has an estimate instead. {cause}",
        "The model could not grade {count} answers, which have estimates instead. {cause}",
        len(failures),
        cause=failures[0],
    )
    return [message]
