"""Checks for lesson 12, self-play."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_tools.checks.verdicts import exercise, expect


@exercise
def hand_reward(answer: Callable[..., float]) -> str:
    values = np.random.default_rng(0).random((31, 31))
    for before, after in (((10, 4), (12, 5)), ((28, 29), (28, 30))):
        want = values[after] - values[before]
        expect(
            f"On a random table, hand_reward(values, {before}, {after})",
            answer(values.copy(), before, after),
            want,
            (-want, "Subtract the worth before from the worth after."),
            (values[after], "That is the worth afterwards. The reward is the change."),
            (values[after[::-1]] - values[before[::-1]], "My score is the row, and theirs the column."),
        )
    return "The same two points can be worth a whole match, or nothing."


@exercise
def is_ignored(answer: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> str:
    ratios, gains = np.array([0.5, 1.1, 1.5, 0.5, 0.9, 1.5]), np.array([1.0, 2, 1, -1, -2, -1])
    expect(
        f"With ratios {ratios.tolist()} and gains {gains.tolist()}, is_ignored",
        answer(ratios, gains),
        np.array([0, 0, 1, 1, 0, 0], bool),
        ([1, 0, 1, 1, 0, 1], "A ratio that has moved the wrong way is still pulled back."),
        ([0, 0, 1, 0, 0, 0], "A bad move is ignored too, once it has become much less likely."),
        ([1, 1, 0, 0, 1, 1], "Those are the decisions that still teach."),
        hint="The line is flat only where the ratio has gone far in the direction that the gain asks for.",
    )
    return "The clip stops progress on one batch of hands, and never stops a correction."


@exercise
def entropy(answer: Callable[[np.ndarray], float]) -> str:
    for chances in ([0.5, 0.5], [0.7, 0.2, 0.1], [0.25, 0.0, 0.75]):
        want = -sum(p * np.log(p) for p in chances if p)
        with np.errstate(all="ignore"):
            got = answer(np.array(chances))
        expect(
            f"entropy({chances})",
            got,
            want,
            (-want, "Logarithms of probabilities are negative, so the sum needs a minus sign."),
            (want / np.log(2), "Use the natural logarithm, np.log."),
            (np.nan, "0 times log(0) is NaN. Leave out the zeros."),
            tolerance=1e-4,
        )
    return "It is 0 for a sure move, and log(n) for n equally likely ones."


@exercise
def upsets(answer: Callable[[np.ndarray, float], Any]) -> str:
    upper = np.array([[0, 0.3, 0.2, 0.7], [0, 0, 0.52, 0.4], [0, 0, 0, 0.6], [0, 0, 0, 0]])
    rates = upper + np.tril(1 - upper.T, -1) + np.eye(4) / 2
    got = answer(rates, 0.04)
    expect(
        f"With a margin of 0.04 and the rates\n{rates}\nupsets",
        None if got is None else sorted((int(old), int(new)) for old, new in got),
        [(0, 3), (2, 3)],
        ([(0, 3), (1, 2), (2, 3)], "52% is within the margin, and may be luck."),
        ([(2, 3)], "Compare every pair, and not only neighbours."),
        ([(0, 1), (0, 2), (1, 3)], "Those are the pairs in which the newer one wins."),
        hint="Give each pair as (older, newer).",
    )
    return "Here 1 beats 0, 3 beats 1, and 0 beats 3: a circle."
