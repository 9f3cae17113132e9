"""A command meets a full disk or loses its database. It says why in a line, and succeeds when it is run again."""

import json
from pathlib import Path

import pytest

from tests.support import embedding
from tests.support.command import Result, start_examsmith
from tests.support.exams import exam_of, fill
from tests.support.interviewing import WATER
from tests.support.jobs import HeldModel
from tests.support.postgres import PASSWORD
from tests.support.provider import ScriptedProvider
from tests.support.serving import PATIENCE

pytestmark = pytest.mark.system

GENERATE = ("generate", "--text", WATER, "-n", 1, "--types", "fill_blank")


def ended(process):
    with process:
        out, said = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in said, said
    return Result(process.returncode, out, said)


def run(*arguments, **options):
    """As a process, since threads that this one began before the disk was mounted do not see it."""
    return ended(start_examsmith(*arguments, **options))


def assert_asks_for_room(result):
    last = result.stderr.splitlines()[-1]
    assert (result.status, last.startswith("Error: "), "Free some space" in last) == (1, True, True), result.stderr


@pytest.fixture
def quiz():
    Path("quiz.json").write_text(exam_of(fill(["yes"]), fill(["no"], stem="Is it ____?")).model_dump_json(), "utf-8")
    return "quiz.json"


def test_a_home_that_fills_up_while_its_database_is_made_works_later(disk, monkeypatch):
    monkeypatch.setenv("EXAMSMITH_HOME", str(disk.path / "home"))
    monkeypatch.delenv("EXAMSMITH_DATABASE_URL", raising=False)
    disk.fill(but=64_000)
    assert_asks_for_room(run(*GENERATE))
    disk.free()
    assert run(*GENERATE).status == 0


def test_a_file_that_finds_no_room_leaves_the_old_one_and_no_debris(disk, quiz):
    paper = disk.path / "paper.html"
    paper.write_text("The old paper", encoding="utf-8")
    disk.fill(but=8192)
    assert_asks_for_room(run("convert", quiz, "-o", paper))
    disk.free()
    assert {path.name: path.read_text(encoding="utf-8") for path in disk.path.iterdir()} == {
        paper.name: "The old paper"
    }


def test_redirected_output_that_finds_no_room_is_an_error(disk):
    Path("water.md").write_text(WATER, encoding="utf-8")
    disk.fill()
    with (disk.path / "read.md").open("w", encoding="utf-8") as output:
        result = run("read", "water.md", stdout=output)
    assert (result.status, "No space left on device" in result.stderr) == (1, True)


def test_an_evaluation_that_fills_its_disk_is_resumed(disk, quiz):
    disk.fill(but=12_288)
    stopped = run("eval", "run", "--dataset", quiz, "--agent", "command:echo yes", "--output", disk.path)
    assert_asks_for_room(stopped)
    assert "--checkpoint" in stopped.stderr
    disk.free()
    assert len(run("eval", "run", "--checkpoint", disk.path, "--json").json["cases"]) == 2


def test_a_download_that_finds_no_room_is_not_held_against_the_mirror(disk, tmp_path, monkeypatch):
    Path("water.md").write_text(WATER, encoding="utf-8")
    monkeypatch.setenv("EXAMSMITH_HOME", str(disk.path))
    assert run("search", "ice", "water.md").status == 0
    with embedding.serving(embedding.write_tiny_model(tmp_path / "model")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.delenv("EXAMSMITH_OFFLINE")
        disk.fill(but=80_000)
        by_words = run("search", "ice", "water.md")
        assert (by_words.status, "No space left on device" in by_words.stderr) == (0, True)
        disk.free()
        assert run("search", "ice", "water.md").stderr == ""


def test_generate_that_loses_its_database_says_so_and_runs_again(own_postgres, monkeypatch):
    command, model = (*GENERATE, "--model", "openai:m", "-o", "exam.json"), HeldModel(writes=0)
    with ScriptedProvider(model) as provider:
        for name, value in provider.env("openai").items():
            monkeypatch.setenv(name, value)
        process = start_examsmith(*command)
        assert model.is_holding.wait(PATIENCE)
        own_postgres.stop("immediate")
        model.go_on()
        lost = ended(process)
        assert (lost.status, PASSWORD in lost.stderr) == (1, False)
        assert lost.stderr.splitlines()[-1].startswith("Error: Cannot reach the database")
        own_postgres.start()
        assert run(*command).status == 0
    assert json.loads(Path("exam.json").read_bytes())["questions"][0]["writer"] == "openai:m"
