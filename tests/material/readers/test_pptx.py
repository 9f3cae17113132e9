import io

import pytest
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.material.samples import read, saved, shown

BOX = (0, 0, 900, 900)


@pytest.fixture(scope="module")
def deck():
    return made_deck()


def made_deck():
    deck = Presentation()

    def slide(title, layout=5):
        added = deck.slides.add_slide(deck.slide_layouts[layout])
        added.shapes.title.text = title
        return added

    first = slide("Cells", layout=1)
    body = first.placeholders[1].text_frame
    body.text = "A cell has parts\nNucleus"
    body.paragraphs[1].level = 1
    body.paragraphs[1].runs[0].font.bold = True
    first.notes_slide.notes_text_frame.text = "Hooke named the cell in 1665."
    slide("Part two")
    group = slide("Grouped").shapes.add_group_shape().shapes
    group.add_textbox(0, 500, 9, 9).text = "This sentence is lower."
    group.add_textbox(0, 100, 9, 9).text = "This sentence is higher."
    table = slide("Gases").shapes.add_table(2, 2, *BOX).table
    for cell, text in zip(table.iter_cells(), ("Gas", "Share", "Argon", "1%"), strict=True):
        cell.text = text
    chart = CategoryChartData()
    chart.categories = ["May"]
    chart.add_series("Rain", [40])
    slide("Weather").shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *BOX, chart)
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "png")
    slide("A photograph").shapes.add_picture(picture, *BOX)
    return saved(deck)


def test_a_slide_gives_its_title_bullets_and_notes(deck):
    assert shown(deck, pages="1") == (
        "<!-- slide 1 -->\n\n# Cells\n\n- A cell has parts\n    - **Nucleus**\n\nHooke named the cell in 1665."
    )


def test_a_title_slide_is_shown_and_grouped_shapes_are_read_from_the_top(deck):
    assert shown(deck, pages="2-3") == (
        "<!-- slide 2 -->\n\n# Part two\n\n<!-- slide 3 -->\n\n# Grouped\n\n"
        "This sentence is higher.\n\nThis sentence is lower."
    )


def test_tables_and_charts_are_tables(deck):
    assert [(passage.locator, passage.blocks[0].rows) for passage in read(deck, pages="4-5").passages] == [
        ("slide 4", (("Gas", "Share"), ("Argon", "1%"))),
        ("slide 5", (("", "Rain"), ("May", "40"))),
    ]


def test_a_slide_that_is_only_a_picture_is_named(deck):
    assert read(deck, "a.pptx").notices == ("a.pptx: These slides hold only pictures, which are not read: 6.",)
