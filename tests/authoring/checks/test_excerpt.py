from examsmith.authoring.checks.excerpt import excerpt
from tests.authoring.checks.questions import asking, passages_of
from tests.support.generating import CHINESE, ENGLISH

STEM = "What grows where a slowing current drops its silt?"
DELTA = "A delta grows where a slowing current drops its silt."


def test_it_holds_the_sentence_that_answers_and_little_else():
    shown = excerpt(asking(STEM, "*a delta", "a dune"), passages_of(ENGLISH), 25)
    assert (DELTA in shown, "Monsoons" in shown, len(shown.split()) < 50) == (True, False, True)


def test_it_does_so_in_chinese():
    shown = excerpt(asking("泥沙在入海口沉积会形成什么？", "*三角洲", "沙丘"), passages_of(CHINESE), 25)
    assert ("泥沙沉积形成三角洲" in shown, "季风" in shown) == (True, False)


def test_a_wrong_key_does_not_change_what_is_read():
    questions = asking(STEM, "*a delta", "thunder"), asking(STEM, "a delta", "*thunder")
    assert len({excerpt(question, passages_of(ENGLISH), 30) for question in questions}) == 1


def test_the_quote_is_shown_too_and_the_sources_order_is_kept():
    quote = "Pumice floats because trapped gas leaves countless holes."
    shown = excerpt(asking(STEM, "*a delta", "a dune", evidence=[{"quote": quote}]), passages_of(ENGLISH), 30)
    assert shown.index(quote) < shown.index(DELTA)


def test_no_passage_gives_nothing_and_an_endless_sentence_is_cut():
    question = asking(STEM, "*a delta", "a dune")
    assert excerpt(question, []) == ""
    assert 0 < len(excerpt(question, passages_of("A delta grows " + "and grows " * 2000 + "there."))) < 3000
