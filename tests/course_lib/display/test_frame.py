import pytest

from course_lib.display.frame import Frame


def test_a_refusal_is_shown_as_text_and_cleared_by_the_next_click():
    frame = Frame("<i>Table</i>")
    frame.button("Bad", lambda: int("<b>")).click()
    assert "&lt;b&gt;" in frame.error.value and "<i>" not in frame.heading.value
    frame.button("Good", lambda: None).click()
    assert frame.error.value == ""


def test_a_fault_is_shown_and_raised():
    frame = Frame("Table")
    with pytest.raises(ZeroDivisionError):
        frame.guard(lambda: 1 / 0)()
    assert "ZeroDivisionError" in frame.error.value
