"""Checks for lesson 04, Monte Carlo control."""

from collections.abc import Callable

import numpy as np

from course_lib.blackjack import CASINO, train
from course_lib.learning import tabular
from course_lib.learning.tabular import Step
from course_tools.checks.verdicts import Mistake, exercise, expect


def trained_gap(rule: tabular.Rule | str, hands: int) -> float:
    """The gap that an update rule reaches in the compiled loop."""
    try:
        return train(rule, CASINO, hands=hands).gap
    except ValueError as refusal:
        raise Mistake(str(refusal)) from None


@exercise
def first_visit_returns(answer: Callable) -> str:
    cases = [
        ([("a", 1), ("b", 2), ("a", 4)], {"a": 4, "b": 6}, {"a": 5.5, "b": 6}),
        ([("x", 0), ("x", -1), ("y", 3), ("x", 1)], {"x": 1, "y": 4}, {"x": 7 / 3, "y": 4}),
    ]
    for episode, last_visit, every_visit in cases:
        expect(
            f"first_visit_returns({episode})",
            answer(list(episode)),
            tabular.first_visit_returns(episode),
            (
                last_visit,
                "That is the return after the last visit, which is the first one met walking backwards.",
            ),
            (every_visit, "That is every-visit Monte Carlo."),
            hint="A return includes the reward of the visit itself, and all later ones.",
        )
    return "In blackjack the two methods are the same, since no state repeats."


@exercise
def greedy(answer: Callable) -> str:
    cases = [
        ([0.1, 0.3, 0.2], [1, 1, 1], 1, "Return the action's number, not its value."),
        ([0.1, 0.3, 0.6], [1, 1, 0], 1, "Action 2 is not legal here."),
        (
            [-0.54, -0.53, -1.07, -0.5],
            [1, 1, 1, 1],
            3,
            "Every value is negative: a maximum must not start at zero.",
        ),
        (
            [-0.54, -0.53, -1.07, -0.5],
            [1, 1, 0, 0],
            1,
            "An illegal action must count as -inf. Zero beats every real value here.",
        ),
        (
            [-0.2, 0.4, -0.1],
            [1, 0, 1],
            2,
            "Give the action's place in the whole list, not among the legal ones.",
        ),
    ]
    for values, mask, want, why in cases:
        expect(f"greedy({values}, {mask})", answer(np.array(values), np.array(mask, np.int8)), want, hint=why)
    return "The library's tables hold -inf for illegal actions, for just this reason."


@exercise
def constant_step(answer: Callable) -> str:
    Q, N = np.array([[0.0, 0.5]]), np.full((1, 2), 3.0)
    answer(Q, N, Step(state=0, action=1, reward=0.0, gain=-1.0))
    expect(
        "From 0.5, with a return of -1, the rule",
        Q[0, 1],
        0.485,
        (0.5, "Q did not change. Update the array in place."),
        (0.49, "Move by a hundredth of the error, which is the return less the estimate."),
        (0.495, "The target is step.gain. step.reward is only this step's reward."),
    )
    constant, average = trained_gap(answer, 5_000_000), trained_gap("monte_carlo", 5_000_000)
    return f"After five million hands its gap is {constant:.2f} points. The plain average's is {average:.2f}."
