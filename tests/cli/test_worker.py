import pytest

from tests.support.command import examsmith


@pytest.mark.parametrize(("slots", "words"), [(0, "would do nothing"), (-1, "from 0 to 1000"), ("six", "--slots")])
def test_slots_that_cannot_work_are_refused(slots, words):
    result = examsmith("worker", "--slots", slots)
    assert (result.status, words in result.stderr) == (2, True)
