import pytest

from examsmith.authoring.checks.evidence import check_evidence
from examsmith.authoring.checks.quotes import find_quote
from tests.authoring.checks.questions import asking, one, passages_of
from tests.support.exams import numeric

TEXT = (
    "**Unsaturated** fats don’t pack tightly. They can't melt above 100.5 °C, and ice melts at -2 °C.\n\n"
    "光合作用是**绿色植物**利用光能，制造有机物的过程。"
)


def quoting(quote):
    return asking("Which?", "*x", "y", evidence=[{"quote": quote}])


@pytest.mark.parametrize(
    ("quote", "own_words"),
    [
        ("unsaturated fats don't  pack tightly", "**Unsaturated** fats don’t pack tightly."),
        ("Unsaturated fats ... tightly.", "**Unsaturated** fats don’t pack tightly."),
        ("光合作用是绿色植物利用光能,制造有机物的过程", "光合作用是**绿色植物**利用光能，制造有机物的过程。"),
    ],
)
def test_a_found_quote_takes_the_sources_own_words_and_place(quote, own_words):
    passages = passages_of(TEXT)
    question, check = check_evidence(quoting(quote), passages)
    assert check.status == "passed"
    assert (question.evidence[0].quote, question.evidence[0].passage_id) == (own_words, passages[0].id)


@pytest.mark.parametrize(
    "quote",
    [
        "saturated fats don’t pack",
        "tightly. They can",
        "can't melt above 100",
        "ice melts at 2 °C",
        "tightly ... fats",
        "光合作用是动物利用光能",
    ],
)
def test_a_quote_that_changes_a_word_or_a_number_is_not_found(quote):
    assert find_quote(quote, TEXT) is None


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (quoting("Fats are made on Mars."), "not in the source"),
        (quoting("fats"), "too short"),
        (asking("Which?", "*x", "y"), "no quote"),
    ],
)
def test_no_proof_fails_with_the_reason(question, words):
    check = check_evidence(question, passages_of(TEXT))[1]
    assert check.status == "failed"
    assert words in check.detail


def test_with_no_source_it_is_skipped():
    assert check_evidence(quoting("Fats are made on Mars."), [])[1].status == "skipped"


@pytest.mark.parametrize(
    ("expression", "status"),
    [("2 × 9.8", "skipped"), ("2 + 9.8", "failed"), ("19.6", "failed"), ("open('x')", "failed")],
)
def test_a_calculation_is_worked_out_again_even_with_no_source(expression, status):
    assert check_evidence(one(numeric(19.6, expression=expression)), [])[1].status == status


@pytest.mark.parametrize(
    "sentences",
    [
        ["**细胞膜**是细胞的边界。", "**细胞核**是控制中心。", "$x$ 是未知数。"],
        ["**这一句整句加粗。**", "后一句没有加粗。", "`code` 写在句首。"],
    ],
)
def test_a_chinese_quote_takes_no_mark_of_its_neighbours(sentences):
    assert [find_quote(sentence, "".join(sentences)) for sentence in sentences] == sentences
