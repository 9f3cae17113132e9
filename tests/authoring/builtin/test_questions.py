import pytest

from examsmith.exam import score
from tests.support.builtin import by_key, drafts, wrong_options

ROCKS = """# Stones

## Kinds

**Igneous rock** is stone that forms when molten magma cools and hardens.
**Sedimentary rock** is stone that forms from layers of sand pressed together.
**Metamorphic rock** is stone that was changed by great heat and pressure underground.
"""
STATES = """# 进程

## 进程的状态

调度器按状态管理进程：

- **就绪状态**（ready）：进程已获得所需资源，只等分配处理器。
- **阻塞状态**（waiting）：又称为等待状态，进程因某个事件尚未发生而暂停。
- **结束状态**（terminated）：进程执行完毕，资源被系统收回。
"""


def test_distractors_are_the_keys_siblings_and_say_what_they_mean():
    question = by_key(drafts(ROCKS, "single_choice:3"))["igneous rock"]
    assert wrong_options(question) == {"sedimentary rock", "metamorphic rock"}
    feedback = {option.text: option.feedback for option in question.options}
    assert "layers of sand" in feedback["sedimentary rock"]


def test_a_chinese_list_item_is_asked_under_its_heading():
    question = by_key(drafts(STATES, "single_choice:3"))["就绪状态"]
    assert question.stem == "【进程的状态】“进程已获得所需资源，只等分配处理器”，说的是下列哪一项？"
    assert wrong_options(question) == {"阻塞状态", "结束状态"}


def test_a_parent_or_a_second_name_is_never_a_distractor():
    text = ROCKS + (
        "\n**Volcanic rock** is a type of igneous rock that erupts onto open ground."
        "\n\nIgneous rock, also called **magmatic rock**, covers most sea floors."
    )
    questions = by_key(drafts(text, "single_choice:5"))
    assert wrong_options(questions["volcanic rock"]) == {"sedimentary rock", "metamorphic rock"}
    assert not {"magmatic rock", "volcanic rock"} & wrong_options(questions["igneous rock"])


def test_a_fact_with_no_distractors_becomes_no_choice_question():
    text = "A deep crack that opens in moving glacier ice is called a crevasse."
    assert drafts(text, "single_choice:1") == []
    assert drafts(text, "fill_blank:1")[0].key_texts == ["crevasse"]


def test_distractors_agree_in_number():
    text = ROCKS.replace("**Igneous rock** is stone that forms", "**Igneous rocks** are stones that form")
    text += "\nCliffs expose sedimentary rocks and metamorphic rocks."
    question = by_key(drafts(text, "single_choice:3"))["igneous rocks"]
    assert wrong_options(question) == {"sedimentary rocks", "metamorphic rocks"}


def test_neither_an_article_nor_a_gloss_stands_beside_the_blank():
    (question,) = drafts(
        "An **electron transport chain** (ETC) is a row of proteins that pumps protons across a membrane.",
        "fill_blank:1",
    )
    assert question.stem == "A(n) ____ is a row of proteins that pumps protons across a membrane."


@pytest.mark.parametrize("answer", ["short-term memory", "Short term memory", "STM", "primary memory"])
def test_a_blank_accepts_the_materials_own_names(answer):
    text = (
        "**Short-term memory (STM)** is a temporary store that holds about seven items for seconds.\n\n"
        "Short-term memory is also called primary memory."
    )
    (question,) = drafts(text, "fill_blank:1")
    assert score(question, [answer]) == 1
    assert score(question, ["memory"]) == 0


def test_a_chinese_blank_accepts_the_gloss_and_the_second_name():
    assert by_key(drafts(STATES, "fill_blank:3"))["阻塞状态"].blanks[0].accept == ["阻塞状态", "waiting", "等待状态"]


def test_a_definition_that_holds_its_term_is_not_asked():
    assert drafts("**Training error** is the error of a model on its training examples.", "fill_blank:1") == []


def test_a_false_statement_has_the_wrong_term_and_the_explanation_has_the_right_one():
    questions = drafts(ROCKS, "true_false:2")
    assert sorted(question.key_texts[0] for question in questions) == ["False", "True"]
    for question in questions:
        is_true = question.key_texts == ["True"]
        assert (question.stem.lower() == question.explanation.lower()) == is_true


def test_a_short_answer_has_a_reference_and_key_points():
    (question,) = drafts("**峡湾**（fjord）是指冰川侵蚀形成的槽谷，被上升的海水淹没而成。", "short_answer:1")
    assert question.stem == "请解释什么是“峡湾”。"
    assert [point.text for point in question.key_points] == ["冰川侵蚀形成的槽谷", "被上升的海水淹没而成"]


def test_steps_are_asked_in_order():
    text = "**Mitosis** has four phases: prophase, metaphase, anaphase, and telophase."
    (question,) = drafts(text, "single_choice:1")
    assert question.key_texts == ["prophase → metaphase → anaphase → telophase"]
    assert len(wrong_options(question)) == 3


def test_a_lists_members_are_asked_against_like_terms_outside_it():
    text = """# Blood

The **heart wall** has three layers: the inner lining, the muscular lining, and the outer lining.
The **gut lining** is the surface that absorbs digested food. The **lung lining** is the film that takes in oxygen.
"""
    (question,) = drafts(text, "multiple_choice:1")
    assert set(question.key_texts) <= {"inner lining", "muscular lining", "outer lining"}
    assert wrong_options(question) == {"gut lining", "lung lining"}


HISTORY = """# Ice ages

In 1837, Louis Agassiz proposed that vast sheets of ice had once covered northern Europe.
Agassiz then toured Scotland. Friends of Agassiz were doubtful.
"""


def test_the_closest_kin_are_the_distractors():
    near, far = ["hanging", "cirque", "piedmont"], ["polar", "shelf", "dome"]
    text = "# Ice\n\n## Valleys\n\nA **tidewater glacier** is a river of ice that ends in the open sea."
    text += "".join(f"\n\nNearby lies a **{name} glacier**." for name in near)
    text += "\n\n## Poles" + "".join(f"\n\nFar off lies a **{name} glacier**." for name in far)
    (question,) = drafts(text, "single_choice:1")
    assert wrong_options(question) == {f"{name} glacier" for name in near}


def test_another_thing_of_the_listed_sort_is_no_distractor():
    text = """# Blood

Doctors know three types of **{}**: the inner lining, the muscular lining, and the outer lining.
The **gut lining** is the surface that absorbs digested food. The **lung lining** is the film that takes in oxygen.
"""
    assert len(drafts(text.format("heart wall"), "multiple_choice:1")) == 1
    assert drafts(text.format("lining"), "multiple_choice:1") == []


def test_a_year_outside_a_history_is_not_asked():
    science = HISTORY + "\n\n" + " ".join(f"Snow number {'x' * size} falls on hills." for size in range(1, 20))
    assert "1837" not in by_key(drafts(science, "single_choice:3"))


def test_terms_that_are_defined_in_a_row_are_each_others_distractors():
    text = (
        "Fimbriae are short bristles that fasten cells to surfaces. Pili are long tubes that pass genes between cells. "
        "Flagella are rotating filaments that drive cells through water."
    )
    (question,) = drafts(text, "single_choice:1")
    assert {option.text for option in question.options} == {"fimbriae", "pili", "flagella"}


def test_a_reign_title_is_never_offered_against_a_personal_name():
    text = "618年，李渊在长安称帝，建立唐朝。626年，李世民发动玄武门之变，夺取皇位。690年，武则天改国号为周，定都洛阳。"
    text += "755年，安禄山在范阳起兵，攻占洛阳。712年，唐玄宗即位，整顿吏治。"
    asked = [item for item in drafts(text, "single_choice:5") if not item.key_texts[0].isdigit()]
    assert len(asked) >= 3
    assert not any("唐玄宗" in wrong_options(question) for question in asked)


def test_only_the_year_of_a_turning_point_is_asked_and_never_as_a_blank():
    assert "1837" in by_key(drafts(HISTORY, "single_choice:2"))
    assert "1837" not in by_key(drafts(HISTORY, "fill_blank:2"))
    assert "1837" not in by_key(drafts(HISTORY.replace("proposed that", "announced that"), "single_choice:2"))


def test_what_a_thing_consists_of_makes_a_blank_only_for_a_term_that_the_author_marks():
    text = "A {} consists of steel blades mounted on a shaft inside a sealed casing. "
    text += "Each steam turbine needs oil. Ships carry a steam turbine."
    assert "steam turbine" in by_key(drafts(text.format("**steam turbine**"), "fill_blank:1"))
    assert not drafts(text.format("steam turbine"), "fill_blank:1")


def test_a_latin_plural_is_offered_only_beside_plurals():
    text = (
        "Fimbriae are short bristles that fasten cells to surfaces. Pili are long tubes that pass genes between cells. "
        "Periplasm is a thin gel that fills the gap in a wall. Flagella are rotating filaments that drive cells along."
    )
    (question,) = drafts(text, "single_choice:1")
    assert {option.text for option in question.options} == {"fimbriae", "pili", "flagella"}
