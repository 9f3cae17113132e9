import re

import pytest

from tests.support.generating import CHINESE, ENGLISH, generate, scripted_model, writing
from tests.support.writer import type_of


def suggested(result):
    return re.findall(r"run it again with (--types .*)", result.stderr)


@pytest.mark.parametrize("material", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_the_suggested_types_fill_the_shortfall(material):
    short = generate("-n", 4, "--types", "fill_blank,numeric", material=material)
    assert (short.status, "To get all 4 questions" in short.stderr) == (3, True)
    full = generate("-n", 4, *suggested(short)[0].split(), material=material)
    assert (full.status, len(full.json["questions"]), suggested(full)) == (0, 4, [])


def test_types_that_fill_a_part_say_how_much_and_name_a_drawn_seed():
    short = generate("--types", "numeric:30", "--fresh")
    promised = int(re.search(r"To get (\d+) of the 30 questions", short.stderr)[1])
    assert len(generate("--fresh", *suggested(short)[0].split()).json["questions"]) == promised > 0


def test_no_types_are_suggested_where_none_would_help():
    assert suggested(generate(material="It rained all day, and nobody came to see us.")) == []
    with scripted_model():
        short = generate("--types", "fill_blank:3", material="Basalt forms when runny lava cools at the surface.")
    assert (short.status, suggested(short)) == (3, [])


def test_for_a_model_the_types_are_only_a_suggestion():
    declining = writing(lambda reply, request: reply | {"stem": ""} if type_of(request) == "numeric" else reply)
    with scripted_model(declining):
        short = generate("--types", "true_false:1,numeric:1")
    assert (suggested(short), "may fill" in short.stderr) == (["--types true_false:2"], True)
