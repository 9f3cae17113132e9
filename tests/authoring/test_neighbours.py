import pytest

from examsmith.authoring.blueprint import Focus
from examsmith.authoring.neighbours import Neighbours
from examsmith.material.document import Block, Passage

LONG = "Lava cools into rock. " * 30


def passage(name, text=LONG, heading="Rocks", kind="paragraph", page=None):
    blocks = (Block(kind=kind, text=text.strip()),)
    return Passage(id=name, source="earth.md", locator="", headings=(heading,), blocks=blocks, page=page)


def read_with(before, own, after):
    return "".join(one.id for one in Neighbours([before, own, after]).added_to(Focus(passage=own)).passages)


@pytest.mark.parametrize(
    ("own", "read"),
    [
        (passage("b"), "b"),
        (passage("b", "Lava cools.", heading="Slide"), "abc"),
        (passage("b", f"This is why. {LONG}"), "ab"),
        (passage("b", f"This is why. {LONG}", heading="Rivers"), "b"),
        (passage("b", "因此，" + "熔岩冷却成为岩石。" * 30), "ab"),
        (passage("b", f"and hardens. {LONG}"), "ab"),
        (passage("b", kind="code"), "ab"),
        (passage("b", f"{LONG} There are three kinds:"), "bc"),
    ],
    ids=["whole", "short", "refers back", "opens a section", "Chinese", "cut by a page", "listing", "leads on"],
)
def test_a_short_or_dependent_passage_gets_its_neighbours(own, read):
    assert read_with(passage("a"), own, passage("c")) == read


@pytest.mark.parametrize("other", [passage("c", LONG * 20), passage("c", heading="Exercises"), passage("c", page=9)])
def test_a_neighbour_that_is_huge_sets_tasks_or_lies_beyond_a_gap_is_left_out(other):
    assert read_with(passage("a"), passage("b", "Lava cools."), other) == "ab"
