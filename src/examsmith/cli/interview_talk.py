"""The conversation of `examsmith interview`: read a message, print its turn, and so on to the report."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import aclosing, suppress
from importlib import import_module
from itertools import chain
from typing import TypedDict

from examsmith.cli.interrupting import run_interruptibly
from examsmith.cli.interview_printing import Printer
from examsmith.cli.terminal import FAILED, say, say_error, show_json
from examsmith.errors import InputError
from examsmith.interview.events import Done
from examsmith.interview.intents import command_in
from examsmith.language import _, speaking
from examsmith.language.encoding import decode
from examsmith.language.folding import fold
from examsmith.service import interviews
from examsmith.service.learners import Learner
from examsmith.service.workspace import Workspace

_ACTIONS = {
    **{name: name for name in ("hint", "skip", "retry", "reference", "correct", "finish")},
    "again": "retry",
    "answer": "reference",
    "提示": "hint",
    "跳过": "skip",
    "重答": "retry",
    "答案": "reference",
    "改分": "correct",
    "结束": "finish",
}
_QUIT = ("/quit", "/exit", "quit", "exit", "/退出", "退出")


class _Message(TypedDict, total=False):
    action: str
    text: str
    number: int
    score: int


def converse(workspace: Workspace, learner: Learner, interview_id: str, *, as_json: bool) -> int:
    """With `as_json` the conversation goes to stderr, and the report to stdout."""
    stored = interviews.transcript(workspace, learner, interview_id)
    printer = Printer(sys.stderr if as_json else sys.stdout, echoes=True)
    with speaking(stored.options.language):
        printer.heading(stored.title)
        try:
            done = _talk(workspace, learner, interview_id, printer)
        except KeyboardInterrupt:
            say(_how_to_resume(interview_id))
            raise
        report = interviews.report(workspace, learner, interview_id)
        if done.error:
            say_error(done.error)
        if done.position.status != "finished":
            say(_how_to_resume(interview_id))
        elif not as_json:
            printer.report(report)
    if as_json:
        show_json(report.model_dump(mode="json"))
    return FAILED if done.error else 0


def _talk(workspace: Workspace, learner: Learner, interview_id: str, printer: Printer) -> Done:
    async def turn(since: int) -> Done:
        async with aclosing(interviews.turn(workspace, learner, interview_id, since)) as events:
            async for event in events:
                printer.show(event)
                if event.type == "done":
                    done = event
        return done

    workspace.preload_embedder()
    is_typed = sys.stdin.isatty()
    if is_typed:
        say(_help())
        say(_("End an answer with an empty line."))
    done = run_interruptibly(turn(0))
    printer.echoes = not is_typed
    lines = _typed() if is_typed else _piped()
    while (line := _next_line(done, lines)) and fold(line) not in _QUIT:
        try:
            message = _message(line, workspace, learner, interview_id)
            place = interviews.send(workspace, learner, interview_id, uuid.uuid4().hex, **message)
        except InputError as error:
            say(str(error))
        else:
            done = run_interruptibly(turn(place))
    return done


def _next_line(done: Done, lines: Iterator[str]) -> str | None:
    """None where the conversation stops. At a terminal, the last answer too can be corrected or tried again."""
    if done.position.status == "open":
        return next(filter(None, lines), None)
    if done.position.status == "finished" and done.position.may_retry and sys.stdin.isatty():
        say(_("Press Enter for the report, or /retry or /correct the last answer."))
        return next(lines, None) or None
    return None


def _message(line: str, workspace: Workspace, learner: Learner, interview_id: str) -> _Message:
    if not fold(line).startswith("/"):
        return {"text": line}
    name, *arguments = fold(line)[1:].split() or [""]
    action = _ACTIONS.get(name)
    if action == "correct" and len(arguments) == 1 and arguments[0].rstrip("%").isdecimal():
        return {"action": action, "score": int(arguments[0].rstrip("%")[:9])}
    if action in ("retry", "reference") and len(arguments) == 1:
        entries = interviews.transcript(workspace, learner, interview_id).entries
        numbers = {entry.label: entry.number for entry in entries if entry.type == "question"}
        if arguments[0] not in numbers:
            raise InputError(_("There is no question {number} in this interview.", number=arguments[0]))
        return {"action": action, "number": numbers[arguments[0]]}
    if not action or arguments:
        raise InputError(_help())
    return {"action": action}


def _typed() -> Iterator[str]:
    """An answer runs to an empty line, so that a pasted paragraph does not answer the next questions too."""
    with suppress(ImportError):
        import_module("readline")  # Line editing, where there is any.
    with suppress(EOFError):
        while True:
            lines = [input("> " if sys.stdout.isatty() else "").strip()]
            is_command = fold(lines[0]).startswith("/") or fold(lines[0]) in _QUIT or command_in(lines[0])
            while lines[-1] and not is_command:
                lines.append(_more())
            yield "\n".join(lines).strip()


def _more() -> str:
    try:
        return input("… " if sys.stdout.isatty() else "").rstrip()
    except EOFError:
        return ""


def _piped() -> Iterator[str]:
    """One message a line, read only when its question has been printed."""
    stream = sys.stdin.buffer
    first = stream.readline()
    # In UTF-16, as Windows PowerShell saves a file, a line does not end at a byte.
    for chunk in [first + stream.read()] if b"\0" in first else chain([first], stream):
        yield from map(str.strip, decode(chunk, "stdin").split("\n"))


def _help() -> str:
    return _("Commands: /hint, /skip, /reference, /retry, /correct SCORE, /finish, and /quit to go on later.")


def _how_to_resume(interview_id: str) -> str:
    return _("The interview is saved. Go on with: examsmith interview --resume {id}", id=interview_id[:8])
