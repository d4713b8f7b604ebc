"""Checks for lesson 07, policy gradients."""

import math
from collections.abc import Callable

import numpy as np
import torch

from course_tools.checks.verdicts import exercise, expect, require


@exercise
def reinforce_loss(answer: Callable) -> str:
    scores = torch.tensor([[1.0, 3.0], [8.0, 2.0]]).log()  # Chances of 0.25 and 0.75, then 0.8 and 0.2.
    want = -(2 * math.log(0.75) - math.log(0.8)) / 2
    expect(
        "On two decisions, reinforce_loss",
        answer(scores, torch.tensor([1, 0]), torch.tensor([2.0, -1.0])),
        want,
        (-want, "The sign is wrong: descending this would make good actions rarer."),
        (-(2 * 0.75 - 0.8) / 2, "Use the logarithm of the chance."),
        (2 * want, "Take the mean over the batch, not the sum."),
        (-(math.log(0.75) + math.log(0.8)) / 4, "A column times a row was broadcast into a square."),
        hint="Take log_softmax along each row (dim=1), and pick the entry of the action taken.",
    )
    return "Its value means nothing, and need not fall. Only its gradient matters."


@exercise
def one_step_advantages(answer: Callable) -> str:
    values, following = (
        torch.tensor([0.2, -0.5], requires_grad=True),
        torch.tensor([0.9, 0.4], requires_grad=True),
    )
    got = answer(torch.tensor([0.0, -1.0]), torch.tensor([1.0, 0.0]), values, following)
    expect(
        "On two steps, one_step_advantages",
        got.detach() if torch.is_tensor(got) else got,
        np.array([0.7, -0.5]),
        ([0.9, -1.0], "That is the target. Subtract what the critic expected."),
        ([0.7, -0.1], "The second round had ended. Use the discount."),
    )
    require(
        not getattr(got, "requires_grad", False),
        "The numbers are right, but a gradient would flow into the critic. Use .detach().",
    )
    return "PPO blends this with the full return, to trade the critic's errors against luck."


@exercise
def entropies(answer: Callable) -> str:
    want = np.log([2, 1, 4])
    got = answer(torch.tensor([[0.5, 0.5, 0, 0], [1, 0, 0, 0], [0.25] * 4]))
    require(
        got is None or torch.as_tensor(got).isfinite().all(),
        "A chance of 0 gave nan. Keep the logarithm away from 0.",
    )
    expect(
        "For an even choice among 2, 1 and 4 actions, entropies",
        got,
        want,
        (-want, "The sign is wrong: logarithms of chances are negative."),
        (want.sum(), "Give one entropy for each row, with dim=1."),
        (want / np.log(2), "Use the natural logarithm."),
    )
    return "An even choice among n actions has the entropy log n."
