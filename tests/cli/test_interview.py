import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import examsmith, start_examsmith
from tests.support.interviewing import SWEAT_ANSWER, WATER, model
from tests.support.provider import Reply, ScriptedProvider

SWEAT = ("water.md", "--topic", "evaporation", "-n", 1)


@pytest.fixture(autouse=True)
def water(clean_machine):
    Path("water.md").write_text(WATER, encoding="utf-8")


@pytest.fixture
def interview(monkeypatch):
    def run(*arguments, says=(), encoding="utf-8"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(says).encode(encoding))))
        return examsmith("interview", *arguments)

    return run


def test_a_whole_interview_runs_through_a_pipe(interview):
    result = interview(
        *SWEAT, says=["", "/hint", SWEAT_ANSWER, "/mark y y", "/dance", "/reference 1", "/skip", "Never read."]
    )
    assert result.status == 0
    for line in (
        "Hint: Which ones",
        "Score for 1: 90 of 100 (self-marked)",
        "✓ Heat is",
        "ZEBRA42",
        "Your score is 90",
        "learning",
    ):
        assert line in result.stdout
    assert re.search("Clarity +15% +not assessed", result.stdout)
    assert "Commands: /hint" in result.stderr


def test_a_pipe_of_answers_alone_runs_to_the_end_and_they_can_be_marked_afterwards(interview):
    report = interview(*SWEAT, "--json", says=[SWEAT_ANSWER, "no", "Never read."]).json
    assert [(one["outcome"], one["answer"]) for one in report["questions"]] == [
        ("unmarked", SWEAT_ANSWER),
        ("unmarked", "no"),
    ]
    assert (report["position"]["status"], report["summary"]["score"]) == ("finished", None)
    assert "--self-mark" in interview("--resume", "last", says=["y y"]).stdout
    marked = interview("--resume", "last", "--self-mark", says=["Oh dear", "y", "对，半", "", "Never read."])
    assert all(words in marked.stderr for words in ("Those are not marks", "2 in all"))
    assert re.search(r"88 \(self-marked\) · 1 unmarked", interview("--list").stdout)


def test_leaving_before_marking_keeps_the_answer_and_asks_again(interview):
    assert "--resume" in interview(*SWEAT, "--self-mark", says=[SWEAT_ANSWER]).stderr
    resumed = interview("--resume", "last", "--self-mark", says=["n n"]).stdout
    assert all(words in resumed for words in ("2. Heat is carried", "Score for 1: 0 of 100 (self-marked)"))


def test_a_grade_says_what_was_not_assessed_and_how_to_see_its_own_reference(interview):
    result = interview(*SWEAT, says=["The fastest molecules escape from the surface.", "/mark yes, no"])
    assert "Not assessed: Technical detail, Clarity, Depth, Interview technique" in result.stdout
    assert "type /reference 1" in result.stdout


def test_an_interview_is_listed_resumed_and_deleted(interview):
    assert (
        "--resume"
        in interview(
            *SWEAT, says=["The fastest molecules escape from the surface.", "/mark 1 yn", "/quit", "Never read."]
        ).stderr
    )
    (listed,) = interview("--list", "--json").json["interviews"]
    assert re.search(f"{listed['id'][:8]} .* Evaporation +1/1 +75 .self-marked", interview("--list").stdout)
    resumed = interview(
        "--resume", listed["id"][:4], "--json", "--self-mark", says=["/correct 80", "Moist air does.", "y"]
    )
    assert (resumed.json["summary"]["score"], resumed.json["position"]["status"]) == (90, "finished")
    assert "humid day" in resumed.stderr
    assert interview("--delete", "last").status == 0
    assert interview("--list", "--json").json == {"interviews": []}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_chinese_topic_gives_the_course_in_chinese(interview, encoding):
    result = interview("--topic", "注意力", "-n", 1, says=["这个词什么意思？", "我不知道"], encoding=encoding)
    assert "这句话不计分" in result.stdout
    assert "你的得分是 0 / 100" in result.stdout


def test_a_rubric_file_sets_the_weights(interview):
    Path("rubric.toml").write_text("[weights]\napplication = 90", encoding="utf-8")
    assert "25 of 100" in interview(*SWEAT, "--rubric", "rubric.toml", says=["The fastest escape.", "/mark y n"]).stdout


def test_topics_are_listed_by_the_numbers_that_choose_them(interview):
    assert re.search(r"2\. Ice +not yet scored +- +1/1", interview("water.md", "--topics").stdout)
    assert "Why does ice float?" in interview("water.md", "--topic", 2).stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["water.md", "missing.md"], "missing.md: Cannot read it"),
        (["water.md", "--topic", "steam"], "--topics"),
        (["--topic", "cooking"], "name a model"),
        (["--cv", "water.md"], "needs a model"),
        (["water.md", "--job", "water.md"], "only one"),
        (["water.md", "-n", "0"], "from 1 to 50"),
        (["--rubric", "missing.toml"], "missing.toml"),
        (["--resume", "last"], "--list"),
        (["--list", "water.md"], "stand alone"),
        (["water.md", "--model", "nonsense"], "nonsense"),
    ],
)
def test_bad_input_is_one_line_and_status_2_and_starts_nothing(interview, arguments, complaint):
    result = interview(*arguments)
    assert (result.status, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr
    assert interview("--list", "--json").json == {"interviews": []}


def test_a_topic_alone_goes_to_the_model_and_a_failed_turn_is_resumed(interview, monkeypatch):
    def run(script, *arguments, says=()):
        with ScriptedProvider(script) as server:
            for name, value in server.env("openai").items():
                monkeypatch.setenv(name, value)
            return interview(*arguments, "--model", "openai:examiner", says=says)

    failed = run(Reply(status=401, error="Incorrect API key"), "--topic", "Cooking", "-n", 1)
    assert (failed.status, "--resume" in failed.stderr) == (1, True)
    resumed = run(model(), "--resume", "last", says=["Energy moves outward."])
    assert (resumed.status, resumed.stdout.count("Well put.")) == (0, 2)
    assert "Question 1 · Cooking" in resumed.stdout


@pytest.mark.skipif(os.name == "nt", reason="It needs a pseudo-terminal.")
def test_at_a_terminal_a_pasted_paragraph_is_one_answer_which_the_learner_marks():
    keyboard, terminal = os.openpty()
    with start_examsmith("interview", *SWEAT, "--no-follow-ups", "--json", stdin=terminal) as process:
        os.write(keyboard, b"The fastest molecules escape.\nThat is all.\n\ny\ny n\n\n")
        try:
            stdout, _stderr = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            process.kill()
            raise
    os.close(keyboard)
    os.close(terminal)
    assert r'"answer": "The fastest molecules escape.\nThat is all."' in stdout
    assert '"score": 75' in stdout
