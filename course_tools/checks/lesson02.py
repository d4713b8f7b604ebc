"""Checks for lesson 02, environments and rewards."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from course_tools.checks.verdicts import exercise, expect, require


@exercise
def returns(answer: Callable) -> str:
    cases = [([0, 0, 4], 0.5, [1, 2, 4]), ([1, 2, 3], 1.0, [6, 5, 3]), ([2, -4, 8], 0.5, [2, 0, 8])]
    for rewards, discount, want in cases:
        expect(
            f"returns({rewards}, {discount})",
            answer(list(rewards), discount),
            want,
            (want[::-1], "Right numbers, reversed: the first step's return comes first."),
            (want[0], "That is the first step's return. Give one for every step."),
            (np.cumsum(rewards[::-1])[::-1], "The discount is missing."),
            (np.multiply(want, discount), "A step's own reward is not discounted, only what follows."),
            hint="A return looks forwards: this step's reward, plus the discounted return of the next.",
        )
    return "Lesson 04 learns from exactly these numbers."


@exercise
def random_legal(answer: Callable) -> str:
    rng = np.random.default_rng(0)
    for mask in ([1, 1, 0, 0], [1, 1, 0, 1], [1, 0, 0, 0], [1, 1, 1, 1]):
        chosen = Counter(int(answer(np.array(mask, np.int8), rng)) for _ in range(1200))
        legal = np.flatnonzero(mask).tolist()
        require(
            set(chosen) <= set(legal),
            f"With the mask {mask} it chose {max(set(chosen) - set(legal), default=0)}, which is illegal.",
        )
        for action in legal:
            share = chosen[action] / 1200
            require(
                abs(share - 1 / len(legal)) < 0.08,
                f"With the mask {mask} it chose {action} {share:.0%} of the time. Choose evenly among the "
                "places that hold a 1, not among the mask's values.",
            )
    return "This is how an agent explores."


@exercise
def mended_reward(answer: Callable) -> str:
    for payout, stake, story in (
        (2, 1, "a win"),
        (4, 2, "a doubled win"),
        (0, 2, "a doubled loss"),
        (0.5, 1, "a surrender"),
    ):
        expect(
            f"mended_reward({payout}, {stake}), {story},",
            answer(payout, stake),
            payout - stake,
            (payout - 1, "Subtracting a constant leaves doubling free. Charge for the whole stake."),
            (payout / stake - 1, "That is the profit for each chip, so doubling would never gain anything."),
            hint="The reward should be the change in the bankroll.",
        )
    return "The profit is the only reward that the course's environment gives."


@exercise
def never_worth_it(answer: Callable) -> str:
    names = {name.lower() for name in answer()}
    require(
        not names & {"hit", "stand"},
        "Hitting and standing both change your chance of winning, so they still matter.",
    )
    require("surrender" in names, "One more: which action saves money while making a loss certain?")
    require("double" in names, "One more: which action wins more money, but never wins more often?")
    require(len(names) == 2, f"Give just two of the four names, not {sorted(names)}.")
    return "Winning often and winning money are different goals. Truco will have three."
