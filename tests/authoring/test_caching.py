import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.generating import ENGLISH, generate, requests_to, scripted_model
from tests.support.writer import tagged

ONE = ("--types", "single_choice:1")


@pytest.mark.parametrize("material", [ENGLISH, None])
def test_a_repeat_costs_nothing_and_gives_the_same_exam(material):
    with scripted_model() as server:
        first = generate("-n", 3, "--topic", "rivers", material=material)
        paid = len(server.requests)
        again = generate("-n", 3, "--topic", "rivers", "--concurrency", 1, "--timeout", 9, material=material)
    assert (again.stdout, len(server.requests)) == (first.stdout, paid)
    assert "Model calls: 0." in again.stderr


@pytest.mark.parametrize(
    "change",
    [
        "--grade=5",
        "--subject=Geology",
        "--notes=Short",
        "--difficulty=hard",
        "--language=zh",
        "--topic=basalt",
        "--types=fill_blank:1",
        "--seed=1",
        "--model=openai:other",
        "--checker-model=openai:other",
        "--temperature=0.3",
        "--max-tokens=900",
        "--thinking",
        "--fresh",
    ],
)
def test_whatever_shapes_a_question_is_in_its_key(change):
    fact = "Basalt forms when runny lava cools quickly at the surface."
    with scripted_model() as server:
        generate(*ONE, material=fact)
        generate(*ONE, change, material=fact)
    assert len(server.requests) == 4


def test_a_changed_passage_is_not_served_from_the_cache():
    with scripted_model() as server:
        for ending in ("Why?", "How?"):
            generate(*ONE, material=f"Basalt forms when runny lava cools quickly at the surface. {ending}")
    assert len(server.requests) == 4


def test_two_grades_each_get_ten_different_questions_of_their_own():
    with scripted_model() as server:
        runs = [generate("--topic", "Fractions", "--grade", grade, material=None) for grade in (5, 12)]
    assert [len({question["stem"] for question in run.json["questions"]}) for run in runs] == [10, 10]
    assert len(server.requests) == 2 * 21


def test_another_seed_asks_other_facts():
    with scripted_model() as server:
        for seed in (1, 2):
            generate("-n", 4, "--seed", seed)
    facts = [tagged(request, "point") for request in requests_to("write", server)]
    assert set(facts[:4]) != set(facts[4:])


def test_a_fresh_exam_can_be_had_again_by_the_seed_that_it_names():
    with scripted_model() as server:
        fresh = generate(*ONE, "--fresh")
        seed = re.search(r"with seed (\d+)", fresh.stderr)[1]
        assert (generate(*ONE, "--seed", seed).stdout, len(server.requests)) == (fresh.stdout, 3)
        generate(*ONE, "--seed", seed, "--fresh")
    assert seed != "0"
    assert len(server.requests) == 6


@pytest.mark.parametrize(("days", "calls"), [(29.9, 3), (30.1, 6)])
def test_a_question_is_kept_for_thirty_days(days, calls):
    with scripted_model() as server:
        generate(*ONE)
        with closing(sqlite3.connect("home/examsmith.db")) as connection, connection:
            connection.execute("UPDATE cache SET created_at = created_at - ?", [days * 24 * 3600])
        generate(*ONE)
    assert len(server.requests) == calls
