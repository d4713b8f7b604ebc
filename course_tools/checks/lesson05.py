"""Checks for lesson 05, temporal difference."""

from collections.abc import Callable

import numpy as np

from course_lib.learning.tabular import Step
from course_tools.checks.verdicts import exercise, expect, require


@exercise
def epsilon_greedy_chances(answer: Callable) -> str:
    expect(
        "epsilon_greedy_chances([0.1, 0.5], 0.2)",
        answer(np.array([0.1, 0.5]), 0.2),
        [0.1, 0.9],
        ([0.2, 0.8], "The random choice can land on the best action too."),
        ([0.1, 0.8], "The best action gets its share of epsilon as well as 1 - epsilon."),
    )
    expect(
        "epsilon_greedy_chances([-0.3, -0.6, -inf, -0.5], 0.3)",
        answer(np.array([-0.3, -0.6, -np.inf, -0.5]), 0.3),
        [0.8, 0.1, 0, 0.1],
        hint="Share epsilon among the legal actions only.",
    )
    return "Every legal action keeps some chance, so no mistake is permanent."


@exercise
def expected_sarsa_target(answer: Callable) -> str:
    expect(
        "expected_sarsa_target(0, 1, [0.2, -0.6], 0.5)",
        answer(0.0, 1.0, np.array([0.2, -0.6]), 0.5),
        0.0,
        (0.2, "That is Q-learning's target, which ignores the exploring."),
        (-0.2, "That is the plain mean. The best action is more likely than the rest."),
    )
    with np.errstate(invalid="ignore"):
        got = answer(0.0, 1.0, np.array([0.4, -np.inf, 0.0]), 0.1)
    require(
        got is None or np.isfinite(got),
        f"With an illegal next action it gave {got}. Leave out the -inf values.",
    )
    expect(
        "expected_sarsa_target(0, 1, [0.4, -inf, 0], 0.1)",
        got,
        0.38,
        hint="Average over the legal actions only.",
    )
    ended = answer(-1.0, 0.0, np.array([0.2, -0.6]), 0.1)
    expect(
        "expected_sarsa_target(-1, 0, [0.2, -0.6], 0.1)",
        ended,
        -1,
        hint="With a discount of 0, only the reward is left.",
    )
    return "With epsilon at 0, this is Q-learning."


@exercise
def mended_rule(answer: Callable) -> str:
    def after(reward: float, discount: float) -> float:
        Q, N = np.array([[0.0, 0.2, -np.inf], [-0.6, -0.4, -np.inf]]), np.ones((2, 3))
        answer(Q, N, Step(state=0, action=1, reward=reward, discount=discount, next_state=1))
        return Q[0, 1]

    zero, error = "The maximum still starts at zero.", "The update still adds the target, not the error."
    expect(
        "On a second visit, from 0.2, with next values of -0.6 and -0.4, the rule",
        after(0, 1),
        -0.1,
        (0.1, zero),
        (0.0, error),
        (0.2, "Q did not move: both faults are still there, or the array is not changed in place."),
    )
    expect(
        "From 0.2, with a final reward of 1, the rule",
        after(1, 0),
        0.6,
        hint="Keep the reward and the discount.",
    )
    return "Neither fault raises an error. Only a case worked by hand, or an exact answer, shows them."
