"""Tools written for Strands work unchanged in every loop."""

import asyncio
import sys
import threading
from datetime import date
from types import ModuleType

import pytest
from strands import ToolContext

from examsmith.agents import Agent, calculator, tool
from examsmith.errors import InputError
from tests.agents.scripts import DEADLINE, Stage, calls, events_of, only
from tests.support.provider import Reply
from tests.support.serving import eventually


def outputs(events):
    return [(end.ok, end.output) for end in only(events, "tool_end")]


def test_every_kind_of_tool_gives_its_result(stage):
    @tool
    async def progress() -> str:
        """Report, and then give a result."""
        yield "half-way"
        yield "done"

    class Shelf:
        title = "细胞"

        @tool
        def book(self) -> dict:
            """A method."""
            return {"title": self.title}

    def undecorated(number: int) -> int:
        """A plain function."""
        return number + 1

    module = ModuleType("old_style")
    module.__file__ = "old_style.py"
    module.TOOL_SPEC = {"name": "old_style", "description": "A module.", "inputSchema": {"json": {"type": "object"}}}
    module.old_style = lambda use, **_: {"status": "success", "content": [{"json": {"on": date(2024, 1, 2)}}]}
    script = calls("progress"), calls("book"), calls("undecorated", {"number": 1}), calls("old_style"), "Done."
    events = events_of(stage.agent(*script, tools=[progress, Shelf().book, undecorated, module]))
    assert outputs(events) == [(True, "done"), (True, '{"title": "细胞"}'), (True, "2"), (True, '{"on": "2024-01-02"}')]


def test_a_tool_with_a_context_finds_its_call_and_state_that_lasts(stage):
    @tool(context=True)
    def tally(tool_context: ToolContext) -> str:
        """Count the calls."""
        state = tool_context.agent.state
        state.set("calls", (state.get("calls") or 0) + 1)
        asked = [message["content"][0].get("text") for message in tool_context.agent.messages]
        return f"{tool_context.tool_use['name']} {state.get('calls')} {'Two.' in asked}"

    agent = stage.agent(calls("tally"), "One.", calls("tally"), "Two.", tools=[tally])
    assert outputs(events_of(agent, "One.") + events_of(agent, "Two.")) == [
        (True, "tally 1 False"),
        (True, "tally 2 True"),
    ]


def test_whatever_a_tool_raises_is_an_observation(stage):
    errors = [KeyError("k"), InputError("No such file."), SystemExit(2), StopIteration(), asyncio.CancelledError()]

    @tool
    def fail(number: int) -> str:
        """Fail."""
        raise errors[number]

    script = [calls("fail", {"number": number}) for number in range(len(errors))]
    events = events_of(stage.agent(*script, "It failed.", tools=[fail]))
    assert outputs(events) == [
        (False, "Error: KeyError: 'k'"),
        (False, "Error: No such file."),
        (False, "Error: RuntimeError: SystemExit(2)"),
        (False, "Error: RuntimeError: StopIteration()"),
        (False, "Error: CancelledError"),
    ]
    assert "No such file." in stage.heard(2)


def test_a_tool_that_hangs_times_out_and_is_not_waited_for(stage):
    release, signals = threading.Event(), []

    @tool(context=True)
    def hang(tool_context: ToolContext) -> str:
        """Block."""
        signals.append(tool_context.cancel_signal)
        release.wait(DEADLINE)
        signals.clear()
        return "late"

    assert stage.agent(calls("hang"), "Gave up.", tools=[hang], tool_timeout=0.05).run_sync("Go.").text == "Gave up."
    assert "no result within 0.05 s" in stage.heard()
    assert [signal.is_set() for signal in eventually(lambda: signals)] == [True]
    release.set()


def test_an_odd_result_is_made_fit_to_send(stage):
    results = ["", "half \ud83d a pair", {"status": "open", "content": "a ticket"}, "x" * 60_000]

    @tool
    def give(number: int) -> object:
        """Give."""
        return results[number]

    script = [calls("give", {"number": number}) for number in range(len(results))]
    events = events_of(stage.agent(*script, "Done.", tools=[give]))
    assert [output for _ok, output in outputs(events)][:3] == [
        "(no output)",
        "half ? a pair",
        '{"status": "open", "content": "a ticket"}',
    ]
    assert "Only the first 50000 of 60000 characters" in stage.heard()


@pytest.mark.parametrize("loop", ["strands", "tools"])
def test_all_the_calls_of_one_reply_run_at_once(serve, loop):
    together = threading.Barrier(40, timeout=DEADLINE)  # More than any pool of asyncio's has threads.

    @tool
    def meet(number: int) -> int:
        """Wait for the others."""
        together.wait()
        return number

    stage = Stage(loop, "openai", serve)
    agent = stage.agent(Reply(tool_calls=[("meet", {"number": n}) for n in range(40)]), "Met.", tools=[meet])
    assert agent.run_sync("Meet.").text == "Met."
    results = [message["text"] for message in stage.server.requests[1].messages if message["role"] == "tool"]
    assert results == [str(number) for number in range(40)]


@pytest.mark.parametrize("arguments", ["[1]", '"text"', '{"expression": NaN}', '{"a": 1}{"b": 2}'])
def test_arguments_that_are_no_json_object_are_refused(serve, arguments):
    agent = Stage("tools", "openai", serve).agent(calls("calculator", arguments), "Sorry.", tools=[calculator])
    assert outputs(events_of(agent)) == [(False, f"Error: The arguments are not one valid JSON object: {arguments}")]


def test_two_tools_of_one_name_or_a_thing_that_is_no_tool_are_refused():
    with pytest.raises(InputError, match="Two tools are called calculator"):
        Agent("ollama:any", tools=[calculator, tool(name="calculator")(lambda: 1)])
    with pytest.raises(TypeError, match="is not a tool"):
        Agent("ollama:any", tools=[sys.maxsize])
