"""The checks on a question that anyone may have written, in any language, with or without a quote."""

from collections.abc import Sequence

from examsmith.authoring.checks.blind_solve import check_blind_solve
from examsmith.authoring.checks.cues import check_cues
from examsmith.authoring.checks.evidence import check_evidence
from examsmith.authoring.checks.form import check_anyones_form
from examsmith.authoring.checks.support import SourceFinder, Support
from examsmith.errors import ModelError
from examsmith.exam import Check, Question
from examsmith.exam.question import Choice
from examsmith.language import _, detect
from examsmith.language.markup import IMAGE
from examsmith.llm.chat import Chat
from examsmith.material.document import Passage


async def review_question(question: Question, finder: SourceFinder | None, checker: Chat | None) -> Question:
    """With no source, or no model, a result that the unchanged question already has for that check stands."""
    support = finder.support(question) if finder else Support(*check_evidence(question, []), [])
    form = check_anyones_form(question)
    evidence = support.check if finder or support.check.status == "failed" else _earlier(question, support.check)
    if checker:
        passages = finder.around(support.question) if finder and checker.is_local else support.passages
        blind_solve = await _solve(support.question, passages, form, checker)
    else:
        blind_solve = _earlier(question, _skipped(_("No model solved this question.")))
    return support.question.with_checks(form, evidence, blind_solve, check_cues(question))


async def _solve(question: Question, passages: Sequence[Passage], form: Check, checker: Chat) -> Check:
    options = [option.text for option in question.options] if isinstance(question, Choice) else []
    if form.status == "failed":
        return _skipped(_("An earlier check had already failed."))
    if any(map(IMAGE.search, [question.stem, *options])):
        return _skipped(_("The solver cannot see the question's picture."))
    try:
        return await check_blind_solve(question, passages, detect(question.stem).code, checker)
    except ModelError as error:
        return _skipped(str(error)).model_copy(update={"error": True})


def _earlier(question: Question, skipped: Check) -> Check:
    if question.checked != question.fingerprint():
        return skipped
    return next((check for check in question.checks if check.name == skipped.name), skipped)


def _skipped(reason: str) -> Check:
    return Check(name="blind_solve", status="skipped", detail=reason)


def is_model_error(check: Check) -> bool:
    """Whether it was skipped because the model gave no usable reply."""
    return bool((check.model_extra or {}).get("error"))
