import asyncio
import re

import pytest

from examsmith.authoring.checks import check_question
from examsmith.authoring.checks.review import review_question
from examsmith.llm.chat import open_chat
from examsmith.settings import load_settings
from tests.authoring.checks.questions import asking, one
from tests.support.exams import fill, numeric, short
from tests.support.generating import scripted_model
from tests.support.writer import tagged, task_of

PERU = asking("What is the capital of Peru?", "Quito // Ecuador's.", "*Lima", "La Paz")


def solved(question, script, check=lambda question, chat: review_question(question, None, chat)):
    async def solve():
        async with open_chat("openai:scripted", load_settings()) as chat:
            return await check(question, chat)

    with scripted_model(script) as server:
        checks = asyncio.run(solve()).checks
    return next(item for item in checks if item.name == "blind_solve"), server.requests


def picking(*right, label="{letter}"):
    def script(request):
        options = re.findall(r"^([A-Z])\. (.*)$", tagged(request, "options"), re.MULTILINE)
        return {
            "rulings": [
                {"option": label.format(letter=letter, text=text), "reason": "so it is", "correct": text in right}
                for letter, text in options
            ]
        }

    return script


@pytest.mark.parametrize("label", ["{letter}", "({letter})", "Option {letter}", "{letter}. {text}"])
def test_a_solver_that_agrees_passes_it(label):
    assert solved(PERU, picking("Lima", label=label))[0].status == "passed"


def test_the_solver_is_shown_nothing_that_tells_the_key():
    swapped = asking(PERU.stem, "*Quito", "Lima", "La Paz")
    explained = PERU.edited(explanation="On the coast.")
    requests = [request for question in (explained, swapped) for request in solved(question, picking("Lima"))[1]]
    prompts = [request.prompt for request in requests if task_of(request) == "solve"]
    assert sorted(prompts[0]) == sorted(prompts[1])


@pytest.mark.parametrize(
    ("right", "words"), [(("Lima", "Quito"), 'distractor "Quito" right'), ((), 'key "Lima" wrong')]
)
def test_a_second_right_option_or_a_wrong_key_fails_with_the_reason(right, words):
    check = solved(PERU, picking(*right))[0]
    assert check.status == "failed"
    assert f"{words} (so it is)" in check.detail


def test_a_solver_that_skips_an_option_is_asked_again_and_never_fails_the_question():
    lazy = {"rulings": [{"option": "A", "correct": True}]}
    assert solved(PERU, [lazy, picking("Lima")])[0].status == "passed"
    check = solved(PERU, lazy)[0]
    assert check.status == "skipped"
    assert "A, B, C" in check.detail


@pytest.mark.parametrize(
    ("question", "script", "status"),
    [
        (fill(["氢", "H"], ["氧"]), {"answers": ["ｈ", "氧"]}, "passed"),
        (fill(["氢"], ["氧"]), {"answers": ["氢"]}, "failed"),
        (numeric(9.8, 0.05), {"value": 9.81}, "passed"),
        (numeric(3.33), {"value": 3.3333}, "passed"),
        (numeric(3), {"value": 3.3333}, "failed"),
        (numeric(3), {"value": None}, "failed"),
        (short("Light scatters."), [{"answer": "It scatters."}, {"agrees": True}], "passed"),
        (short("Light scatters."), [{"answer": "It is paint."}, {"agrees": False}], "failed"),
    ],
)
def test_the_other_types_are_solved_too(question, script, status):
    assert solved(one(question), script)[0].status == status


def test_a_chinese_question_gets_the_chinese_prompt():
    assert re.search("[\u4e00-\u9fff]", solved(asking("首都是？", "*北京", "上海"), picking("北京"))[1][0].system)


@pytest.mark.parametrize("question", [asking("Which?", "x", "y"), asking("What is ![](asset:1)?", "*x", "y")])
def test_no_call_is_spent_on_a_broken_question_or_a_picture(question):
    check, requests = solved(question, picking("x"))
    assert (check.status, requests) == ("skipped", [])


def test_our_own_question_is_solved_only_once_its_rules_pass():
    def in_language(language):
        return solved(PERU, picking("Lima"), lambda question, chat: check_question(question, [], language, chat))[0]

    assert (in_language("en").status, in_language("zh").status) == ("passed", "skipped")
