import pytest

from examsmith.authoring.checks.support import SourceFinder
from tests.authoring.checks.questions import asking, claim, one, passages_of
from tests.support.embedding import real_embedder
from tests.support.exams import fill, numeric
from tests.support.generating import CHINESE, ENGLISH

DELTA = "A delta grows where a slowing current drops its silt."


@pytest.fixture(scope="module")
def finder():
    return SourceFinder(passages_of(ENGLISH))


def test_a_quote_is_verified_anywhere_in_the_source(finder):
    support = finder.support(asking("Which?", "*x", "y", evidence=[{"quote": DELTA.lower(), "passage_id": "gone"}]))
    assert (support.check.status, support.question.evidence[0].locator) == ("passed", "Rivers")
    assert [passage.heading for passage in support.passages] == ["Rivers"]


def test_a_quote_may_run_into_the_next_passage(finder):
    support = finder.support(asking("Which?", "*x", "y", evidence=[{"quote": f"leaves countless holes. {DELTA}"}]))
    assert support.check.status == "passed"
    assert DELTA in support.passages[0].text


def test_a_quote_that_is_not_there_fails_and_the_solver_still_gets_a_passage(finder):
    support = finder.support(asking("Where does a delta grow?", "*x", "y", evidence=[{"quote": "Deltas grow on ice."}]))
    assert (support.check.status, support.passages[0].heading) == ("failed", "Rivers")


@pytest.mark.parametrize(
    ("source", "question", "sentence"),
    [
        (ENGLISH, asking("What grows where a current drops silt?", "*a delta", "a dune"), DELTA),
        (ENGLISH, claim("A delta grows where a quick current lifts silt.", False), DELTA),
        (ENGLISH, claim("A delta grows where a slowing current drops no silt."), DELTA),
        (CHINESE, asking("泥沙在入海口沉积会形成什么？", "*三角洲", "沙丘"), "入海口流速减慢，泥沙沉积形成三角洲。"),
    ],
)
def test_a_related_sentence_is_given_and_is_no_pass(source, question, sentence):
    support = SourceFinder(passages_of(source)).support(question)
    assert (support.check.status, support.question.evidence[0].quote) == ("skipped", sentence)
    assert "does not prove" in support.check.detail


def test_a_books_own_exercise_is_not_given_as_the_support():
    stem = "What grows where a current drops silt?"
    finder = SourceFinder(passages_of(f"{ENGLISH}\n## Exercises\n\n{stem} A delta or a dune?"))
    assert finder.support(asking(stem, "*a delta", "a dune")).question.evidence[0].quote == DELTA


def test_a_second_run_does_not_take_the_found_sentence_for_proof(finder):
    found = finder.support(asking("What grows where a current drops silt?", "*a delta", "a dune")).question
    assert finder.support(found.edited()).check.status == "skipped"


@pytest.mark.parametrize("question", [one(fill(["delta"], stem=DELTA.replace("delta", "____"))), claim(DELTA)])
def test_what_the_source_states_word_for_word_passes(finder, question):
    assert finder.support(question).check.status == "passed"


def test_a_sentence_of_the_source_keyed_false_does_not_pass(finder):
    assert finder.support(claim(DELTA, False)).check.status == "warned"


def test_shared_words_neither_pass_nor_doubt_a_key(finder):
    check = finder.support(asking("What forms when runny lava cools quickly?", "basalt", "*marble")).check
    assert (check.status, "does not prove the key" in check.detail) == ("skipped", True)


def test_a_question_that_no_passage_is_about_is_said(finder):
    support = finder.support(asking("Who painted the Sistine Chapel?", "*Michelangelo", "Raphael"))
    assert (support.check.status, support.question.evidence) == ("warned", [])
    assert "No passage" in support.check.detail


@pytest.mark.parametrize(
    "question",
    [
        asking("Which is NOT a rock formed by lava, shells or heat?", "basalt", "limestone", "*velvet"),
        one(numeric(6, stem="Hailstones gain 2 rings inside 3 clouds. How many rings?")),
    ],
)
def test_an_exception_or_a_result_need_not_be_in_the_source(finder, question):
    assert finder.support(question).check.status == "skipped"


def test_a_source_in_another_language_is_not_said_to_lack_the_key(finder):
    check = finder.support(asking("泥沙在入海口沉积会形成什么？", "*三角洲", "沙丘")).check
    assert check.status == "skipped"
    assert "another language" in check.detail


@pytest.mark.system
def test_meaning_finds_the_sentence_in_another_language():
    finder = SourceFinder(passages_of(ENGLISH), real_embedder())
    found = finder.support(asking("闪电使空气剧烈膨胀，会产生什么？", "*雷声", "彩虹"))
    assert found.question.evidence[0].quote.startswith("Thunder comes from air")
    assert finder.support(asking("《红楼梦》的作者是谁？", "*曹雪芹", "罗贯中")).check.status == "warned"
