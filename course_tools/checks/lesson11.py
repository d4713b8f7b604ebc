"""Checks for lesson 11, learning the rules."""

from collections.abc import Callable

import numpy as np

from course_tools.checks.verdicts import exercise, expect


@exercise
def forfeit_chance(answer: Callable[[float, int], float]) -> str:
    for slip, moves in ((0.1, 3), (0.01, 75), (0.5, 1)):
        clean = (1 - slip) ** moves
        expect(
            f"forfeit_chance({slip}, {moves})",
            answer(slip, moves),
            1 - clean,
            (slip * moves, "That is the number of slips to expect, which can be more than 1."),
            (clean, "That is the chance of no slip at all."),
            (slip**moves, "That is the chance that every move is illegal. One is enough."),
        )
    return "To forfeit under 5% of matches of 75 moves, it may slip once in 1,500."


@exercise
def target(answer: Callable[[float, np.ndarray, bool, bool], float]) -> str:
    def ask(same_player: bool, done: bool) -> tuple[str, float]:
        call = f"target(0.2, [-1, 0.3, -0.1], same_player={same_player}, done={done})"
        return call, answer(0.2, np.array([-1, 0.3, -0.1]), same_player, done)

    expect(*ask(True, False), 0.5, (0.3, "Add the reward."))
    expect(
        *ask(False, False),
        -0.1,
        (0.5, "The next move is the opponent's, so its value counts against us."),
        (1.2, "That hopes for the opponent's worst move. Take their maximum, and then turn the sign."),
        (-0.5, "The reward is ours, so it keeps its sign."),
    )
    for same_player in (True, False):
        expect(*ask(same_player, True), 0.2, hint="When the episode is over, nothing follows the reward.")
    return "Chess programs call this negamax."


@exercise
def known_illegal(answer: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> str:
    values = np.array([[0.5, -0.2, 0.1, -0.9], [-0.5, 0.4, 0.3, 0.8]])
    legal = np.array([[1, 1, 0, 0], [0, 1, 0, 0]], bool)
    expect(
        f"With values {values.tolist()} and legal {legal.tolist()}, known_illegal",
        answer(values.copy(), legal.copy()),
        np.array([[0, 0, 0, 1], [1, 0, 1, 0]], bool),
        ([[0, 1, 1, 1], [1, 0, 1, 0]], "Compare with the worst legal action, and not the best."),
        ([[0, 0, 1, 1], [1, 0, 1, 0]], "Compare with the worst legal action, and not the best."),
        ([[0, 0, 0, 1], [1, 0, 0, 0]], "Each row is a position of its own: take the minimum along axis 1."),
        ([[0, 1, 0, 1], [1, 1, 1, 0]], "A legal action is never marked: use < and not <=."),
        (np.zeros((2, 4)), "Leave the illegal actions out of the minimum."),
    )
    return "No legal action can be below the worst legal one, so the comparison is all that it takes."
