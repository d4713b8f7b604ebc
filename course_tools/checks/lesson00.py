"""The check for lesson 00, which shows how exercises work."""

from collections.abc import Callable

from course_tools.checks.verdicts import exercise, expect


@exercise
def average_profit(answer: Callable) -> str:
    for chance, prize in ((0.25, 2), (0.1, 19)):
        expect(
            f"average_profit({chance}, {prize})",
            answer(chance, prize),
            chance * prize - (1 - chance),
            (chance * prize, "That counts only the wins. You can also lose a chip."),
            (chance * prize - 1, "You lose the chip only when you do not win."),
        )
    return "That is an expected value, and most of this course is about finding them."
