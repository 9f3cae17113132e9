import pytest

from examsmith.authoring.checks import check_together, failures
from examsmith.authoring.checks.duplicate import ask_the_same
from examsmith.authoring.checks.leak import gives_away
from tests.authoring.checks.questions import asking, claim, one
from tests.support.exams import fill, numeric

PERU = asking("What is the capital of Peru?", "Quito", "*Lima", "La Paz")
PERU_ZH = asking("秘鲁的首都是哪座城市？", "基多", "*利马", "拉巴斯")
STORY = " ".join(["Tom walked to the river, and Ann walked to the hill."] * 4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PERU, asking("Which city is Peru's capital?", "*Lima", "Cusco", "Bogotá")),
        (PERU, one(fill(["Lima"], stem="The capital of Peru is ____."))),
        (PERU, one(fill(["Peru"], stem="Lima is the capital of ____."))),
        (PERU, claim("Lima is the capital of Peru.")),
        (PERU, asking("What is the capital of Peru?", "*Quito", "Lima", "La Paz")),
        (PERU_ZH, one(fill(["利马"], stem="秘鲁的首都是____。"))),
        (asking("Which article?", "*a", "the"), asking("Which article?", "*a", "an")),
        (asking("What is Peru's capital?", "Quito", "Lima"), asking("Name the capital of Peru.", "Lima", "Quito")),
        (one(fill([], stem="Ice melts at ____.")), one(fill([], stem="Ice melts at ____."))),
    ],
)
def test_the_same_question_in_other_words_is_a_duplicate(first, second):
    assert ask_the_same(first, second)
    assert ask_the_same(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PERU, asking("What is the capital of Ecuador?", "*Quito", "Lima", "La Paz")),
        (PERU, asking("What is the largest city in Peru?", "*Lima", "Cusco", "Piura")),
        (PERU_ZH, asking("厄瓜多尔的首都是哪座城市？", "*基多", "利马", "拉巴斯")),
        (
            asking("Who won the vote of 1800?", "*Jefferson", "Adams"),
            asking("Who won the vote of 1804?", "*Jefferson", "Adams"),
        ),
        (one(numeric(4, stem="What is 2 + 2?")), one(numeric(4, stem="What is 2 × 2?"))),
        (claim("This is a cell. ![](asset:1)"), claim("This is a cell. ![](asset:2)")),
        (
            asking("Which is true?", "ice floats", "*all of the above"),
            asking("Which is true?", "gold is soft", "*all of the above"),
        ),
        (
            asking("下列说法正确的是", "*冰能浮在水上", "铁比水轻"),
            asking("下列说法正确的是", "*声音需要介质", "光比声慢"),
        ),
        (asking(f"{STORY}\n\nWho swam?", "*Tom", "Ann"), asking(f"{STORY}\n\nWho was late?", "*Tom", "Ann")),
        (asking("When does water boil?", "100 °C", "0 °C"), asking("Which of these are water?", "Ice", "Dry ice")),
        (asking("Which of these are water?", "Ice", "Dry ice"), one(fill([], stem="Water is made of ____."))),
        (asking("Which is true?", "ice floats", "ice sinks"), asking("Which is true?", "gold is soft", "gold rusts")),
    ],
)
def test_questions_that_are_only_worded_alike_are_no_duplicates(first, second):
    assert not ask_the_same(first, second)


@pytest.mark.parametrize(
    ("teller", "question"),
    [
        (asking("Which river runs through the capital, Lima?", "*Rímac", "Nile"), PERU),
        (asking("流经秘鲁首都利马的是哪条河？", "*里马克河", "尼罗河"), PERU_ZH),
        (asking("Why?", "*Peru made Lima its capital", "It rained"), PERU),
        (asking("Since whales breathe air, where do they sleep?", "*afloat", "ashore"), claim("Whales breathe air.")),
        (claim("Water holds hydrogen."), one(fill(["hydrogen"], ["oxygen"], stem="Water holds ____ and ____."))),
    ],
)
def test_a_stem_or_an_option_that_states_a_key_leaks_it(teller, question):
    assert gives_away(teller, question)


@pytest.mark.parametrize(
    ("teller", "question"),
    [
        (asking("What is the capital of Ecuador?", "*Quito", "Lima"), PERU),
        (asking("Which beans are named after Lima?", "*butter", "broad"), PERU),
        (claim("The capital of Peru is one of Quito, Lima and La Paz."), PERU),
        (asking("Which is correct?", "went", "*gone"), asking("Which is correct?", "*went", "goed")),
        (
            one(numeric(12, stem="Find the area of a 6 by 2 box.")),
            one(numeric(6, stem="Find the area of a 3 by 2 box.")),
        ),
        (asking(f"{STORY}\n\nWho swam?", "*Tom", "Ann"), asking(f"{STORY}\n\nWhere has Ann walked?", "*hill", "town")),
    ],
)
def test_a_mere_mention_is_no_leak(teller, question):
    assert not gives_away(teller, question)


def test_the_later_duplicate_fails_and_the_leaked_question_is_warned():
    teller = asking("Which river runs through the capital, Lima?", "*Rímac", "Nile")
    first, second, third = check_together([PERU, teller, PERU])
    assert [(check.name, check.status) for check in first.checks] == [("duplicate", "passed"), ("leak", "warned")]
    assert "Question 2 gives away" in first.checks[1].detail
    assert (failures(first), failures(second)) == ("", "")
    assert failures(third) == "It asks the same as question 1. Remove one of them."
