import re
from collections import Counter

import pytest

from tests.support.generating import (
    CHINESE,
    after_planning,
    generate,
    options,
    requests_to,
    scripted_model,
    statuses,
    writing,
)
from tests.support.writer import SoundModel, tagged, type_of

INVENTING = writing(lambda reply, _request: reply | {"quote": "Granite is made by patient gnomes."})


def test_after_two_rewrites_the_builtin_writer_takes_the_slot_under_its_own_name():
    with scripted_model(INVENTING) as server:
        result = generate("--types", "single_choice:2")
    assert (result.status, len(server.requests), result.json["shortfall"]) == (3, 1 + 6, [])
    labels = [(question["writer"], statuses(question)["blind_solve"]) for question in result.json["questions"]]
    assert labels == [("builtin", "skipped")] * 2
    [notice] = result.json["notices"]
    assert re.search("wrote questions 1, 2 in the model's stead.*not in the source", notice)
    assert notice in result.stderr


def test_a_notice_names_the_question_by_its_place_in_the_finished_exam():
    script = writing(lambda reply, request: reply if type_of(request) == "true_false" else reply | {"quote": ""})
    with scripted_model(script):
        exam = generate("--types", "numeric:1,true_false:1,single_choice:1").json
    assert [question["writer"] for question in exam["questions"]] == ["openai:scripted", "builtin"]
    assert "wrote question 2 " in exam["notices"][0]


def test_a_substitute_is_never_cached_as_the_models_work():
    with scripted_model([INVENTING] * 4 + [SoundModel()]):
        first, second = (generate("--types", "single_choice:1") for _run in range(2))
    assert [run.json["questions"][0]["writer"] for run in (first, second)] == ["builtin", "openai:scripted"]
    assert (first.status, second.status) == (3, 0)


def test_the_builtin_writer_does_not_stand_in_across_languages():
    with scripted_model(INVENTING):
        result = generate("--types", "single_choice:2", "--language", "en", material=CHINESE)
    assert (result.status, result.json["questions"], result.json["shortfall"][0]["missing"]) == (3, [], 2)


@pytest.mark.parametrize(
    ("question_type", "declined"),
    [("numeric", {"stem": "", "value": None}), ("true_false", {"stem": None}), ("fill_blank", {"stem": ""})],
)
def test_a_model_that_finds_nothing_to_ask_is_given_another_fact(question_type, declined):
    with scripted_model(after_planning(declined | {"explanation": "Nothing here."}, SoundModel())) as server:
        result = generate("--types", f"{question_type}:1")
    assert len({tagged(request, "point") for request in requests_to("write", server)}) == 2
    assert (result.status, len(server.requests)) == (0, 4)


def test_a_duplicate_is_dropped_and_its_slot_is_filled_again():
    model = SoundModel()
    same = {"stem": "Which rock floats on water?", "options": options("pumice", "slate", "flint")}
    model.remember(same)
    repeating = writing(lambda reply, _request: reply | same)
    with scripted_model([repeating] * 5 + [model]) as server:
        result = generate("--types", "single_choice:2", "--concurrency", 1)
    assert len({question["stem"] for question in result.json["questions"]}) == 2
    assert (result.status, len(requests_to("write", server))) == (0, 3)


def test_a_slot_is_filled_again_only_once():
    same = {"stem": "Which rock floats on water?", "options": options("pumice", "slate", "flint")}
    with scripted_model(writing(lambda reply, _request: reply | same)) as server:
        result = generate("--types", "single_choice:2", "--topic", "Rocks", material=None)
    assert (result.status, len(requests_to("write", server))) == (3, 3)
    assert "repeated another" in result.json["shortfall"][0]["reason"]


def test_keys_that_a_model_always_puts_first_are_spread_in_no_cycle():
    with scripted_model():
        questions = generate("--types", "single_choice:20", "--topic", "Rocks", material=None).json["questions"]
    places = [[option["correct"] for option in question["options"]].index(True) for question in questions]
    assert Counter(places) == {0: 5, 1: 5, 2: 5, 3: 5}
    assert places[4:] != places[:-4]


@pytest.mark.parametrize(("catch_all", "topic"), [("None of the above", "Rocks"), ("以上都不对", "岩石")])
def test_none_of_the_above_stays_last(catch_all, topic):
    def with_catch_all(reply, _request):
        return reply | {"options": [{"text": catch_all, "correct": False, "feedback": "-"}, *reply["options"]]}

    with scripted_model(writing(with_catch_all)):
        questions = generate("--types", "single_choice:6", "--topic", topic, material=None).json["questions"]
    assert [question["options"][-1]["text"] for question in questions] == [catch_all] * 6


def test_a_long_key_is_kept_with_a_warning():
    key = "Runny lava that cools quickly once it has reached the open air"
    long_key = {"options": options(key, "Old shells", "Baked clay", "Wet sand")}
    with scripted_model(writing(lambda reply, _request: reply | long_key)):
        result = generate("--types", "single_choice:1")
    assert (result.status, statuses(result.json["questions"][0])["cues"]) == (0, "warned")
    assert "Question 1 (cues): " in result.stderr


def test_a_question_whose_key_another_gives_away_is_kept_with_a_warning():
    written = {
        "single_choice": {"stem": "What is the capital of Peru?", "options": options("Lima", "Cusco", "Arequipa")},
        "fill_blank": {"stem": "The capital, Lima, lies on the river ____.", "blanks": [{"accept": ["Rímac"]}]},
    }
    with scripted_model(writing(lambda reply, request: reply | written[type_of(request)])):
        result = generate("--types", "single_choice:1,fill_blank:1", "--topic", "Peru", material=None)
    assert [statuses(question)["leak"] for question in result.json["questions"]] == ["warned", "passed"]
    assert result.status == 0
