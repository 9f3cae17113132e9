"""Putting questions to an agent, with a stored trace of each."""

from dataclasses import dataclass
from datetime import date

from examsmith.agents import Agent, Finished, Stopped
from examsmith.agents.prompting import PROMPTS, language_of
from examsmith.service.recording import traced
from examsmith.service.workspace import Workspace


@dataclass(frozen=True)
class Answered:
    outcome: Finished | Stopped
    workflow_id: str


def instructions(first_question: str) -> str:
    """The system prompt of `examsmith ask`."""
    return PROMPTS.render("ask", language_of(first_question), today=date.today().isoformat())[0]


async def answer(workspace: Workspace, agent: Agent, question: str) -> Answered:
    with traced(workspace, "ask") as span:
        outcome = await agent.run(question)
        if isinstance(outcome, Stopped):
            span.fail(outcome.detail)
    return Answered(outcome, span.id)
