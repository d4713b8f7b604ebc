"""Checks for lesson 06, deep Q-networks."""

from collections.abc import Callable

import numpy as np
import torch

from course_tools.checks.verdicts import exercise, expect


@exercise
def plain_targets(answer: Callable) -> str:
    values = torch.tensor([[0.2, 0.5, 0.9], [-0.6, -0.4, -0.1], [0.3, 0.7, 0.1]])
    legal = torch.tensor([[True, True, False], [True, True, False], [True, True, True]])
    expect(
        "On three steps, plain_targets",
        answer(torch.tensor([0.0, 0.0, -1.0]), torch.tensor([1.0, 1.0, 0.0]), values, legal),
        np.array([0.5, -0.4, -1.0]),
        ([0.9, -0.1, -1.0], "The maximum took an illegal action."),
        ([0.5, 0.0, -1.0], "An illegal action was given the value 0, which beats every negative one."),
        ([0.5, -0.4, -0.3], "The third round had ended, so the next state is a new deal. Use the discount."),
        ([0.7, 0.7, -1.0], "Take a maximum for each row, with dim=1."),
    )
    return "This is the target of the Atari paper, with a mask added."


@exercise
def best_guess(answer: Callable) -> str:
    def squared(guess: float, rewards: np.ndarray) -> float:
        return float(np.mean((guess - rewards) ** 2))

    def huber(guess: float, rewards: np.ndarray) -> float:
        errors = np.abs(guess - rewards)
        return float(np.mean(np.where(errors < 1, errors**2 / 2, errors - 0.5)))

    rewards = np.array([2.0] * 6 + [-2.0] * 4)
    least = (3.84, "That is the least loss. Return the guess that has it.")
    expect("With squared error, best_guess", answer(squared, rewards), 0.4, least, tolerance=0.011)
    mean = (0.4, "That is the mean. Let the loss that you are given decide.")
    expect("With Huber's loss, best_guess", answer(huber, rewards), 4 / 3, mean, tolerance=0.011)
    return "The double is worth 0.40, and Huber's loss says 1.33. For expected values, use squared error."


@exercise
def clearly_different(answer: Callable) -> str:
    spread = np.array([-2, -1, 0, 1, 2]) / 50**0.5  # A standard error of 0.1.
    cases = [
        (1.0, 3.0, True, "The difference may have either sign."),
        (3.0, 1.0, True, "The difference may have either sign."),
        (1.0, 1.35, False, "These are 2.5 standard errors apart. Both lists are uncertain."),
        (1.0, 1.5, True, "These are 3.5 standard errors apart. Add the squares, then take the root."),
    ]
    for a, b, want, why in cases:
        call = f"For means of {a} and {b}, each with a standard error of 0.1, it"
        expect(call, answer(list(a + spread), list(b + spread)), want, hint=why)
    return 'Try it on finals["everything"] and each of the others.'
