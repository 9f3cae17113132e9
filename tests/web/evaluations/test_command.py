import asyncio
import json
import signal
import socket
import sys
import threading
import webbrowser
from concurrent.futures import Future

import httpx
import pytest

from tests.support.command import examsmith, start_examsmith
from tests.web.evaluations.runs import Run, Viewer, words

PATIENCE = 120


@pytest.fixture
def run(tmp_path):
    run = Run(tmp_path / "output", ["q"])
    run.add("q", ground_truth=1)
    return run


def test_a_taken_port_is_a_clear_error(run):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = examsmith("eval", "view", run.path, "--port", port, "--no-browser")
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == f"Error: Port {port} is taken by another program. Give a free one with --port.\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "There is no run here"), ('{"questions": []}', "Name another file"), ('{"format_version": 9}', "Upgrade")],
)
def test_what_is_no_run_is_bad_input(tmp_path, content, said):
    if content:
        (tmp_path / "results.json").write_text(content)
    result = examsmith("eval", "view", tmp_path / "results.json", "--port", 0, "--no-browser")
    assert result.status == 2
    assert said in result.stderr


def test_it_opens_the_browser_on_the_link_that_it_prints(run, monkeypatch):
    opened = Future()
    monkeypatch.setattr(webbrowser, "open", opened.set_result)
    monkeypatch.setattr(sys.modules["examsmith.cli.eval.view"], "log_with_tracebacks", lambda: None)
    monkeypatch.setattr("uvicorn.Server.serve", lambda _server, _sockets: asyncio.sleep(0))
    result = examsmith("eval", "view", run.path, "--port", 0)
    assert opened.result(PATIENCE) == result.stdout.strip()


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
def test_it_serves_this_computer_writes_nothing_and_ends_cleanly_on_ctrl_c(run, tmp_path, monkeypatch):
    monkeypatch.setenv("EXAMSMITH_HOME", str(tmp_path / "home"))
    before = sorted(tmp_path.rglob("*"))
    with start_examsmith("eval", "view", run.path, "--port", 0, "--no-browser") as process:
        deadline = threading.Timer(PATIENCE, process.kill)
        deadline.start()
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            assert "Success rate" in httpx.get(link, timeout=PATIENCE).text
        finally:
            process.send_signal(signal.SIGINT)
            _rest, stderr = process.communicate()
            deadline.cancel()
    assert (process.returncode, stderr) == (0, "The viewer is running. Stop it with Ctrl-C.\n")
    assert sorted(tmp_path.rglob("*")) == before


def test_it_shows_what_a_real_run_saved(tmp_path):
    (tmp_path / "prompt.txt").write_text("Write the total.")
    (tmp_path / "total.txt").write_text("42")
    (tmp_path / "agent.py").write_text("open('total.txt', 'w').write('41'); print('Written.')")
    question = {"question_id": "sum", "prompt": "prompt.txt", "output": ["total.txt"]}
    (tmp_path / "groundtruth.json").write_text(json.dumps({"questions": [question]}))
    agent = f'command:"{sys.executable}" "{tmp_path / "agent.py"}"'
    examsmith("eval", "run", "--dataset", tmp_path / "groundtruth.json", "--agent", agent, "--output", tmp_path / "out")
    viewer = Viewer(tmp_path / "out")
    page = viewer.page("/cases/sum/1")
    assert "Agent's answer Written." in words(page)
    lines = viewer.page(page.select_one("details[open]")["data-load"])
    assert [line.text for line in lines.select("td:last-child")] == ["42", "41"]
