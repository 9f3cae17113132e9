"""Filling a slot with a local model: its tries are drafted and checked in turn, and the first sound one is kept."""

import math
import random
from collections.abc import AsyncIterator, Sequence

from examsmith import tracing
from examsmith.authoring.blueprint import Outcome, Slot, Starter
from examsmith.authoring.brief import Brief
from examsmith.authoring.checks import check_question
from examsmith.authoring.checks.excerpt import excerpt
from examsmith.authoring.checks.judge import Judge
from examsmith.authoring.checks.local_solve import check_locally, unaccepted_answers
from examsmith.authoring.checks.wording import words
from examsmith.authoring.local import screening
from examsmith.authoring.local.drafting import Drafter
from examsmith.authoring.local.planner import FROM_A_PARAGRAPH
from examsmith.authoring.local.steps import Steps
from examsmith.authoring.sentences import topic_of
from examsmith.exam import FillBlank, Question
from examsmith.exam.identity import digest
from examsmith.language import _
from examsmith.language.markup import plain
from examsmith.llm.chat import Chat
from examsmith.material.document import Passage

_NOTES_AT_ONCE, _NOTES_A_PARAGRAPH = 16, 4
_WORDS_BESIDE_A_DRAFT = 40


async def write_locally(slot: Slot, brief: Brief, writer: Chat, checker: Chat | None) -> Outcome:
    """The writer tests its own drafts. Another checker then solves the one that passed."""
    if slot.type == "numeric":
        return Outcome(slot=slot, reason=why_not(slot))
    async with writer.local.task:
        async for draft, judge, passages in _drafts(slot, brief, writer):
            with tracing.tool("check") as call:
                question = await _tested(draft, judge, passages, brief)
                if checker and checker.name != writer.name and not _faults(question):
                    question = await check_question(question, passages, brief.language, checker)
                if not (faults := _faults(question)):
                    topic = slot.focus.topic or topic_of(passages[0] if passages else None)
                    labels = {"writer": writer.name, "topic": topic, "points": slot.marks}
                    return Outcome(slot=slot, question=question.model_copy(update=labels))
                call.fail(*faults[0])
    return Outcome(slot=slot, reason=why_not(slot), fact_at_fault=True)


def why_not(slot: Slot) -> str:
    if slot.type == "numeric":
        return _("A local model does not write calculations. Use a larger model for them.")
    return _("No further question of this type passed its tests. Add material, or choose other types.")


async def notes_on_topics(brief: Brief, count: int, writer: Chat) -> list[tuple[str, str]]:
    """With no material, the model's own notes stand in for it, each with its topic. They are never quoted."""
    course = " ".join(filter(None, (brief.grade, brief.subject, brief.notes)))
    each, found = math.ceil(count / len(brief.topics)), []
    for topic in brief.topics:
        notes: list[str] = []
        for done in range(0, each, _NOTES_AT_ONCE):
            steps = Steps(writer.local, brief.language, brief.seed + done)
            notes += await steps.notes_on(topic, course, min(each - done, _NOTES_AT_ONCE))
        found += [(topic, note) for note in screening.distinct(notes)]
    return found


async def _starters(slot: Slot, steps: Steps) -> list[Starter]:
    focus, is_long = slot.focus, slot.type in FROM_A_PARAGRAPH
    if focus.passage:
        return [starter for starter in focus.starters if starter.is_long == is_long]
    more = await steps.notes_on(f"{focus.topic}: {focus.fact}", "", _NOTES_A_PARAGRAPH) if is_long else []
    return [Starter(sentences=tuple(more) or (focus.fact,), subject=focus.topic, is_long=is_long)]


async def _drafts(slot: Slot, brief: Brief, writer: Chat) -> AsyncIterator[tuple[Question, Judge, Sequence[Passage]]]:
    if slot.draft:
        passages = [*slot.focus.passages, *slot.context]
        yield slot.draft, Judge(writer.local, excerpt(slot.draft, passages, _WORDS_BESIDE_A_DRAFT)), passages
    steps = Steps(writer.local, brief.language, brief.seed)
    for starter in await _starters(slot, steps):
        # Its own notes would only agree with themselves, so with no source the judge goes by what it knows.
        judge = Judge(writer.local, " ".join(map(plain, starter.sentences)) if starter.passage else "")
        with tracing.tool(f"write_{slot.type}") as call:
            rng = random.Random(digest(brief.seed, starter.sentences))
            if not (draft := await Drafter(steps, judge, starter, rng, slot.taken).draft(slot)):
                call.fail(_("The draft did not pass its tests."), "incomplete")
        if draft:
            yield draft, judge, [starter.passage] if starter.passage else []


async def _tested(draft: Question, judge: Judge, passages: Sequence[Passage], brief: Brief) -> Question:
    question = await check_question(draft, passages, brief.language, checker=None)
    if _faults(question):
        return question
    if isinstance(question, FillBlank):
        question = await check_question(await _accepting_more(question, judge), passages, brief.language, checker=None)
    return question.with_checks(await check_locally(question, judge))


async def _accepting_more(question: FillBlank, judge: Judge) -> FillBlank:
    """A right answer that holds the key is a fuller name for it. Any other shows that the blank is too open."""
    blanks = list(question.blanks)
    for place, answer in await unaccepted_answers(question, judge):
        accepted, given = blanks[place].accept, words(answer)
        if any(words(text) <= given <= words(text) | words(question.stem) for text in accepted):
            blanks[place] = blanks[place].model_copy(update={"accept": [*accepted, answer]})
    return question.model_copy(update={"blanks": blanks})


def _faults(question: Question) -> list[tuple[str, str]]:
    """Here a warning counts too."""
    return [(check.detail, check.name) for check in question.checks if check.status in ("failed", "warned")]
