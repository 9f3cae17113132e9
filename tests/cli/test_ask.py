import io
import json
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

import pytest

from examsmith.cli.main import run
from examsmith.service.workspace import open_workspace
from examsmith.store.traces import load_spans
from tests.agents.scripts import DEADLINE, LOOPS, Stage, calls
from tests.agents.serpapi import KEY, serpapi
from tests.agents.test_mcp_client import SUMS, config, ends
from tests.llm.conftest import serve
from tests.support.command import examsmith, start_examsmith
from tests.support.needs import ROOT
from tests.support.provider import Reply

__all__ = ["serve"]

SUM = calls("calculator", {"expression": "6*7"}, text="I will work it out."), "It is 42."


@pytest.fixture
def model(serve, monkeypatch):
    def start(*script, loop="strands"):
        stage = Stage(loop, "openai", serve)
        stage.play(*script)
        monkeypatch.setenv("EXAMSMITH_MODEL", "openai:scripted")
        return stage

    return start


def typing(monkeypatch, text, encoding="utf-8"):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))


@pytest.mark.parametrize("loop", LOOPS)
def test_only_the_answer_goes_to_stdout_and_the_trace_to_stderr(model, loop):
    stage = model(*SUM, loop=loop)
    result = examsmith("ask", "What", "is", "6*7?", "--loop", loop)
    assert (result.status, result.stdout) == (0, "It is 42.\n")
    remark, call, outcome, *_rest, totals = result.stderr.splitlines()
    assert (remark, call) == ("I will work it out.", '→ calculator {"expression": "6*7"}')
    assert outcome.startswith("← calculator (")
    assert totals == "Turns: 2. Tokens: 200 in, 40 out."
    assert "It is 42." not in result.stderr
    assert stage.server.requests[0].prompt == "What is 6*7?"


def test_the_log_level_adds_the_raw_output_or_leaves_only_the_answer(model, monkeypatch):
    model(Reply(status=500), *SUM, loop="react")
    monkeypatch.setenv("LOG_LEVEL", "WARNING")
    quiet = examsmith("ask", "6*7?", "--loop", "react")
    assert (quiet.stdout, quiet.stderr) == ("It is 42.\n", "")
    monkeypatch.setenv("LOG_LEVEL", "DEBUG")
    assert "Thought: I know. Final Answer: It is 42." in examsmith("ask", "6*7?", "--loop", "react").stderr


def test_a_terminal_sees_the_answer_once_as_it_comes_and_cannot_be_steered(model, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    model(Reply("A first try that breaks off", cut=True), "It is\x1b]0;title\x07 42.")
    screen = Terminal()
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(sys, "stderr", screen)
    assert run(["ask", "6*7?"]) == 0
    broken, notice, answer, _totals = screen.getvalue().splitlines()[:4]
    assert "A first try that breaks off".startswith(broken)
    assert "The reply starts again" in notice
    assert answer == "It is]0;title 42."
    assert screen.getvalue().count("42.") == 1


def test_json_is_one_document_and_the_trace_is_stored(model):
    model(*SUM)
    report = examsmith("ask", "6*7?", "--json").json
    assert (report["status"], report["answer"], report["turns"]) == ("finished", "It is 42.", 2)
    assert [event["output"] for event in report["events"] if event["type"] == "tool_end"] == ["42"]
    with open_workspace(None) as workspace:
        spans = load_spans(workspace.database, report["workflow_id"])
    assert {(span["kind"], span["name"], span["status"], span["input_tokens"]) for span in spans} == {
        ("workflow", "ask", "completed", 200),
        ("step", "agent", "completed", 200),
        ("tool", "calculator", "completed", 0),
    }


@pytest.mark.parametrize(
    ("ending", "encoding"),
    [("QUIT\r\nmore\n", "utf-8-sig"), ("\nmore\n", "gb18030"), ("", "utf-8"), ("\r\nmore\r\n", "utf-16")],
)
def test_a_conversation_remembers_and_ends_on_quit_or_an_empty_line(model, monkeypatch, ending, encoding):
    stage = model("你好。", "Mei.")
    typing(monkeypatch, f"我的名字叫梅。\r\nWho am I?\n{ending}", encoding)
    assert examsmith("ask").stdout == "你好。\nMei.\n"
    assert [message["text"] for message in stage.server.requests[-1].messages] == [
        "我的名字叫梅。",
        "你好。",
        "Who am I?",
    ]
    assert "助手" in stage.server.requests[-1].system


def test_a_conversation_outlives_a_failed_question_and_reports_it(model, monkeypatch):
    model(Reply(status=400, error="Filtered"), "Fine.")
    typing(monkeypatch, "One\nTwo\n")
    result = examsmith("ask", "--json")
    assert (result.status, [report["status"] for report in result.json]) == (1, ["failed", "finished"])
    assert "Filtered" in result.stderr


def test_an_error_that_ends_a_conversation_does_not_lose_its_earlier_answers(model, monkeypatch):
    model("Fine.", Reply(status=402))
    typing(monkeypatch, "One\nTwo\nThree\n")
    result = examsmith("ask", "--json")
    assert (result.status, [report["answer"] for report in result.json]) == (1, ["Fine.", ""])
    assert "no credit" in result.json[1]["detail"]


@pytest.mark.parametrize(
    ("reply", "status", "stdout", "words"),
    [
        (SUM[0], 1, "", "Stopped: The limit on turns (1)"),
        (Reply("Half an", stop="length"), 3, "Half an\n", "Stopped: The reply was cut short"),
        (Reply(""), 3, "", "The reply is empty"),
        (Reply(status=401), 1, "", "Check OPENAI_API_KEY"),
    ],
)
def test_a_run_with_no_whole_answer_says_why_and_is_no_success(model, reply, status, stdout, words):
    model(reply)
    result = examsmith("ask", "Go.", "--max-turns", 1)
    assert (result.status, result.stdout) == (status, stdout)
    assert words in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["Hi"], "Name one with --model or EXAMSMITH_MODEL"),
        (["", "--model", "ollama:any"], "prompt is empty"),
        (["Hi", "--model", "ollama:any", "--web-search"], "Set SERPAPI_API_KEY"),
        (["Hi", "--model", "ollama:any", "--mcp-config", "absent.json"], "absent.json: The MCP file cannot be read"),
        (["Hi", "--folder", "absent"], "--folder"),
    ],
)
def test_bad_input_is_one_line_before_any_request(arguments, words, serve):
    server = serve("Unused.", "ollama")
    result = examsmith("ask", *arguments)
    assert (result.status, result.stdout, len(result.stderr.splitlines()), server.requests) == (2, "", 1, [])
    assert words in result.stderr


def test_web_search_is_there_only_when_asked_for(model, monkeypatch):
    search = calls("web_search", {"query": "Peru"})
    stage = model(search, "No idea.", search, "Lima.")
    monkeypatch.setenv("LOG_LEVEL", "DEBUG")
    with serpapi() as (variables, queries):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        examsmith("ask", "Capital of Peru?")
        assert queries == []
        result = examsmith("ask", "Capital of Peru?", "--web-search", "--json")
    assert "Its capital is Lima." in stage.heard()
    assert KEY not in result.stdout + result.stderr


def test_our_own_tools_work_inside_the_folder(model, tmp_path):
    (folder := tmp_path / "class").mkdir()
    shutil.copy(ROOT / "examples" / "weather.md", folder)
    Path("private.md").write_text("Not for the agent.", encoding="utf-8")
    stage = model(calls("read", {"sources": ["weather.md"]}), calls("read", {"sources": ["../private.md"]}), "Done.")
    events = examsmith("ask", "Read them.", "--folder", folder, "--json").json["events"]
    assert [event["ok"] for event in events if event["type"] == "tool_end"] == [True, False]
    assert "Not for the agent" not in stage.sent()


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
@pytest.mark.parametrize("ctrl_c", [signal.SIG_DFL, signal.SIG_IGN], ids=["foreground", "background"])
def test_being_terminated_ends_the_mcp_servers(model, ctrl_c):
    asked = threading.Event()

    def silent(_request):
        asked.set()
        return Reply(stall=DEADLINE * 2)

    stage = model(calls("spawn"), calls("where"), silent)
    command = "ask", "Go.", "--mcp-config", config(sums=SUMS)
    with start_examsmith(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, ctrl_c)) as process:
        assert asked.wait(DEADLINE * 2)
        process.send_signal(signal.SIGTERM)
        _stdout, stderr = process.communicate(timeout=DEADLINE)
    child, server = (message["text"] for message in stage.server.requests[-1].messages if message["role"] == "tool")
    assert (process.returncode, "Traceback" in stderr) == (130, False)
    assert ends(int(child))
    assert ends(json.loads(server)["pid"])
