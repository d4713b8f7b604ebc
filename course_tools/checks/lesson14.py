"""Checks for lesson 14, meet the champion."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from course_lib.learning import estimate_rate
from course_tools.checks.verdicts import exercise, expect


@exercise
def bluff_fraction(answer: Callable[[pd.DataFrame, float], float]) -> str:
    log = pd.DataFrame({"move": ["truco"] * 5 + ["card"] * 5, "strength": [2, 4, 6, 9, 12, 1, 3, 3, 5, 11]})
    expect(
        "On ten moves, with truco called at strengths 2, 4, 6, 9 and 12, bluff_fraction(log, 6)",
        answer(log.copy(), 6),
        2 / 5,
        (2 / 6, "That is how often weak cards call. We want how often a call is weak."),
        (6 / 10, "Count only the calls, and only strengths below `weak`, not equal to it."),
        (2 / 10, "Divide by the number of calls, and not of all moves."),
    )
    expect("On the same moves, bluff_fraction(log, 10)", answer(log.copy(), 10), 4 / 5)
    return "The two ways round differ, because hands of each strength are not equally common."


@exercise
def after_falta(answer: Callable[[int, int], Any]) -> str:
    expect(
        "after_falta(15, 28)",
        answer(15, 28),
        ((17, 28), (15, 30)),
        (((30, 28), (15, 43)), "Falta is what the leader lacks, and here the leader is the opponent."),
        (((30, 28), (15, 30)), "Falta is what the leader lacks, whoever wins it."),
        (((15, 30), (17, 28)), "Give the score after a win first."),
    )
    expect("after_falta(22, 9)", answer(22, 9), ((30, 9), (22, 17)), hint="Now the leader is me.")
    expect("after_falta(0, 0)", answer(0, 0), ((30, 0), (0, 30)))
    return "Near the end, falta can be the smallest bet on the table."


@exercise
def wins_needed(answer: Callable[[int], int]) -> str:
    for matches in (15, 40, 100):
        rates = [estimate_rate(wins, matches) for wins in range(matches + 1)]
        expect(
            f"wins_needed({matches})",
            answer(matches),
            sum(rate.low <= 0.5 for rate in rates),
            (matches // 2 + 1, "That is a bare majority, which may be luck. Test the interval's low end."),
            (sum(rate.high <= 0.5 for rate in rates), "The whole interval must be above: test its low end."),
            (matches, "That many would do, but give the fewest."),
            hint="Count up from 0, and stop when the interval's low end is above 0.5.",
        )
    return "Fifteen matches can show only a very large difference."
