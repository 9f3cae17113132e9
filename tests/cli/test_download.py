import io
import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from examsmith.cli.download import offer_download
from examsmith.service.workspace import open_workspace
from examsmith.settings import load_settings
from tests.support.command import examsmith, start_examsmith
from tests.support.generating import generate, saved
from tests.support.hub import GGUF, default_model
from tests.support.serving import eventually

OFFER = "Download it now (1.9–6.2 GB)? [y/N]"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def offered(monkeypatch):
    """Gives what a person at a terminal sees, who would type this answer."""

    def offer(answer, memory=16, **flags):
        screen = Terminal()
        with monkeypatch.context() as patch, open_workspace(load_settings(**flags)) as workspace:
            patch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"total": memory * 10**9}))
            patch.setattr("sys.stdin", Terminal(answer))
            patch.setattr("sys.stderr", screen)
            offer_download(workspace)
        return screen.getvalue()

    return offer


def model_in_use(**flags):
    with open_workspace(load_settings(**flags)) as workspace:
        return workspace.settings.model


def test_auto_is_no_model_until_the_download_and_then_the_local_one(hub):
    assert model_in_use() == "builtin"
    result = examsmith("download")
    assert (result.status, result.stdout) == (0, f"{default_model().path}\n")
    assert "Downloading the model:" in result.stderr
    assert (model_in_use(), model_in_use(model="builtin")) == ("local", "builtin")
    assert (examsmith("download").status, hub.ranges()) == (0, [None])


def test_the_list_gives_sizes_and_downloads_nothing(hub):
    lines = examsmith("download", "--list").stdout.splitlines()
    assert " ".join(lines[0].split()) == "local:smollm3-3b 1.9–6.2 GB; for 6 GB of memory English first"
    assert ["not measured" in line for line in lines] == [False, True, True]
    assert hub.requests == []
    examsmith("download")
    assert examsmith("download", "--list").stdout.count("downloaded") == 1


def test_another_listed_model_is_downloaded_by_name_and_is_not_auto(hub):
    hub.files = {"Qwen3-4B-Q4_K_M.gguf": GGUF}
    assert Path(examsmith("download", "--model", "local:Qwen3-4B").stdout.strip()).read_bytes() == GGUF
    assert model_in_use() == "builtin"


@pytest.mark.parametrize(
    ("name", "words"), [("ollama:qwen3", "Only a local model"), ("local:big", "smollm3-3b, qwen3-4b, qwen3-8b")]
)
def test_what_cannot_be_downloaded_is_bad_input(hub, name, words):
    result = examsmith("download", "--model", name)
    assert (result.status, words in result.stderr, hub.requests) == (2, True, [])


def test_two_processes_download_once(hub):
    hub.flowing.clear()
    with start_examsmith("download") as first, start_examsmith("download") as second:
        eventually(hub.ranges)
        hub.flowing.set()
        assert (first.wait(), second.wait()) == (0, 0)
    assert (hub.ranges(), default_model().path.read_bytes() == GGUF) == ([None], True)


def test_a_command_that_names_the_model_shows_its_download_and_then_starts_it(hub):
    result = examsmith("ask", "--model", "local", "What is the capital of Peru?")
    assert (result.status, "is damaged. Delete it" in result.stderr) == (1, True)  # The hub's file is made up.
    assert ("Downloading smollm3-3b" in result.stderr, "Downloading the model:" in result.stderr) == (True, True)


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX signal")
@pytest.mark.parametrize("command", [["ask", "Why?"], ["generate", "earth.md"]], ids=lambda command: command[0])
def test_ctrl_c_does_not_wait_for_the_download(hub, command):
    saved()
    hub.flowing.clear()
    with start_examsmith(*command, "--model", "local") as process:
        eventually(hub.ranges)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), "Traceback" in process.stderr.read()) == (130, False)


def test_with_nobody_at_a_terminal_generate_only_says_what_the_model_adds(hub, offered):
    result = generate("-n", 1)
    assert (result.json["questions"][0]["writer"], hub.requests) == ("builtin", [])
    assert ("--model local" in result.stderr, OFFER in result.stderr) == (True, False)
    assert OFFER in offered("n\n")


@pytest.mark.parametrize(("answer", "model"), [("y\n", "local"), ("是\n", "local"), ("\n", "builtin"), ("", "builtin")])
def test_the_download_is_offered_once(hub, offered, answer, model):
    assert (OFFER in offered(answer), model_in_use(), offered("y\n")) == (True, model, "")
    assert bool(hub.requests) == (model == "local")


@pytest.mark.parametrize("case", [{"model": "builtin"}, {"model": "ollama:qwen3"}, {"offline": True}, {"memory": 4}])
def test_it_is_not_offered_where_it_would_not_be_used(hub, offered, case):
    assert offered("y\n", **case) == ""


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_an_exam_is_still_written_when_the_offered_download_fails(hub):
    hub.files.clear()
    ours, theirs = os.openpty()
    with start_examsmith("generate", saved(), "-n", 1, "-o", "exam.json", stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        os.write(ours, b"y\n")
        screen = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                screen += chunk
    assert (process.returncode, Path("exam.json").exists()) == (0, True)
    assert all(words in screen.decode() for words in (OFFER, "HTTP 403", "run `examsmith download`"))


def test_the_doctor_downloads_nothing(hub, monkeypatch):
    monkeypatch.setenv("EXAMSMITH_CHECKER_MODEL", "auto")
    checks = examsmith("doctor", "--model", "local", "--json").json["checks"]
    statuses = {check["name"]: check["status"] for check in checks}
    assert (statuses["model"], statuses["checker_model"], hub.ranges()) == ("warned", "passed", [])
