import asyncio
import json

import pytest

from benchmarks import checks
from tests.support.generating import ENGLISH, scripted_model
from tests.support.writer import SoundModel, tagged

QUESTIONS = [
    {"question": "Which rock forms when lava cools?", "options": ["marble", "basalt", "chalk"], "answer": 1},
    {"question": "What settles on grass at night?", "options": ["dew", "hail", "silt"], "answer": 0},
    {"question": "What reverses between summer and winter?", "options": ["tides", "floods", "monsoons"], "answer": 2},
]


@pytest.fixture
def sections(tmp_path):
    row = {"section_id": "s1", "book": "Geology", "markdown": ENGLISH, "questions": QUESTIONS}
    (tmp_path / "textbook_questions").mkdir()
    (tmp_path / "textbook_questions" / "openstax.jsonl").write_text(json.dumps(row), encoding="utf-8")
    return checks.load(tmp_path)


def shares(tally):
    return tally.share("swapped key is caught"), tally.share("right key is doubted")


def test_a_solver_that_knows_the_keys_catches_every_swap_and_fails_nothing_else(sections):
    model = SoundModel()
    model.learn({"questions": [question.model_dump() for question in sections[0].quiz.questions]})
    with scripted_model(model) as server:
        tally = asyncio.run(checks.blind_solve(sections, "openai:scripted", limit=2))
    assert shares(tally) == (1, 0)
    assert len(server.requests) == 4
    assert all(tagged(request, "passage") for request in server.requests)


def test_a_solver_that_rejects_everything_is_seen_to_fail_sound_questions(sections):
    with scripted_model({"rulings": [{"option": letter, "correct": False} for letter in "ABC"]}):
        assert shares(asyncio.run(checks.blind_solve(sections, "openai:scripted", limit=None))) == (1, 1)


def test_an_unspoilt_quiz_counts_as_no_catch(sections):
    assert not any(asyncio.run(checks.is_caught(name, 0, sections[0].quiz.questions)) for name in checks.FAULTS)
