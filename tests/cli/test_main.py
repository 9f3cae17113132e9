"""What only a real process shows: its imports, signals, pipes, terminal and log."""

import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from examsmith import __version__
from tests.support.command import examsmith, start_examsmith
from tests.support.generating import generate, saved, scripted_model
from tests.support.provider import KEY, Reply
from tests.support.writer import SoundModel

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or terminals")


def finish(process):
    stdout, stderr = process.communicate(timeout=60)
    return process.returncode, stdout, stderr


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "examsmith", *arguments]
    report = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    return set(re.findall(r"^import time:.*\| +(\w+)$", report, re.MULTILINE))


def test_help_and_version_are_shown():
    assert all(command in examsmith().stdout for command in ("generate", "read", "search"))
    assert "--checker-model" in examsmith("generate", "-h").stdout
    assert examsmith("--version").stdout == f"{__version__}\n"


@pytest.mark.parametrize("arguments", [["bake"], ["generate", "--colour"], ["read"]])
def test_a_mistyped_command_line_gets_one_line_and_status_2(arguments):
    result = examsmith(*arguments)
    assert (result.status, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_an_error_is_wholly_in_the_users_language(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert examsmith("check", "无").stderr == "错误：无: 无法读取：没有这个文件或文件夹。请检查路径。\n"


@pytest.mark.parametrize("command", [[], ["generate"]])
def test_help_imports_nothing_heavy(command):
    heavy = {"pydantic", "sqlalchemy", "numpy", "strands", "rich"}
    assert imported_by(*command, "--help") & {"typer", *heavy} == {"typer"}


def test_a_cached_run_imports_no_sdk():
    with scripted_model():
        generate("-n", 1)
        modules = imported_by("generate", saved(), "-n", "1")
    assert modules & {"sqlalchemy", "alembic", "strands", "openai"} == {"sqlalchemy"}


@posix_only
@pytest.mark.parametrize(("provider", "flags"), [("openai", ()), ("bedrock", ("--fresh",))])
def test_after_ctrl_c_a_rerun_pays_only_for_what_is_missing(provider, flags):
    model, waiting = SoundModel(), threading.Event()

    def hang(_request):
        waiting.set()
        return Reply(stall=600)

    with scripted_model([model] * 5 + [hang, model], provider) as server:
        process = start_examsmith("generate", saved(), "-n", 3, "--concurrency", 1, *flags)
        assert waiting.wait(60)
        process.send_signal(signal.SIGINT)
        status, stdout, stderr = finish(process)
        rerun = generate("-n", 3, *re.findall(r"(?<=again with )--seed|(?<=--seed )\d+", stderr))
    assert (status, stdout, stderr.count("\n")) == (130, "", 1)
    assert "Finished questions are kept" in stderr
    assert (rerun.status, len(server.requests)) == (0, 6 + 2)


@posix_only
def test_ctrl_c_does_not_wait_for_the_material_to_be_read():
    os.mkfifo("slow.md")
    process = start_examsmith("generate", "slow.md")
    with Path("slow.md").open("wb"):
        process.send_signal(signal.SIGINT)
        assert finish(process) == (130, "", "Stopped.\n")


def test_a_closed_pipe_is_no_error_and_the_files_are_still_written():
    with scripted_model():
        process = start_examsmith("generate", saved(), "-n", 1, "--json")
        process.stdout.close()
        with process.stderr as stderr:
            assert "Error" not in stderr.read()
    assert process.wait(60) == 0
    assert Path("earth-exam.html").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_line_of_error():
    with Path("/dev/full").open("wb") as full:
        status, _stdout, stderr = finish(start_examsmith("read", saved(), stdout=full))
    assert (status, stderr) == (1, "Error: Cannot write the output: No space left on device.\n")


def test_piped_output_is_utf8_whatever_the_platforms_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert finish(start_examsmith("read", saved("水往低处流。"))) == (0, "水往低处流。\n", "")


@posix_only
def test_a_terminal_shows_a_progress_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    shown = b""
    with scripted_model():
        process = start_examsmith("generate", saved(), "-n", 2, "-o", "exam.json", stderr=terminal)
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:  # Linux ends a terminal with an error.
            while piece := reader.read(4096):
                shown += piece
        assert finish(process)[:2] == (0, "exam.json\n")
    assert re.search(rb"Writing and checking.*100%.*Wrote 2 of 2", shown, re.DOTALL)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "bedrock"])
def test_the_debug_log_is_ours_alone_and_holds_no_key(monkeypatch, provider):
    monkeypatch.setenv("LOG_LEVEL", "debug")
    with scripted_model([Reply(status=429, error="Busy"), Reply("{", cut=True), SoundModel()], provider):
        status, _stdout, stderr = finish(start_examsmith("generate", saved(), "-n", 1, "-o", "exam.json"))
    others = [line.split()[0] for line in stderr.splitlines() if not line.startswith("DEBUG examsmith.")]
    assert (status, others) == (0, ["Wrote", "Model"])
    assert "tool write_single_choice completed" in stderr
    assert KEY not in stderr


def test_the_log_is_silent_by_default():
    with scripted_model():
        assert "DEBUG" not in generate("-n", 1).stderr
