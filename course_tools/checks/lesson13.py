"""Checks for lesson 13, bluffing and equilibrium."""

from collections.abc import Callable

import numpy as np

from course_lib.learning import cfr
from course_tools.checks.verdicts import exercise, expect


@exercise
def match_regrets(answer: Callable[[np.ndarray], np.ndarray]) -> str:
    mixed = np.array([3.0, -2.0, 1.0])
    expect(
        "match_regrets([3, -2, 1])",
        answer(mixed.copy()),
        cfr.regret_matching(mixed),
        (mixed / 2, "A negative regret counts as 0."),
        (np.abs(mixed) / 6, "A move that would have done worse counts as 0, not as its size."),
        ([3, 0, 1], "Divide by the sum, so that they add up to 1."),
        ([1.5, 0, 0.5], "Divide by the sum of the positive regrets only."),
    )
    for regrets in ([-1.0, -4.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.2, 0.3]):
        with np.errstate(invalid="ignore"):
            got = answer(np.array(regrets))
        hint = "With no positive regret, play every move equally often." if max(regrets) <= 0 else ""
        expect(f"match_regrets({regrets})", got, cfr.regret_matching(np.array(regrets)), hint=hint)
    expect(
        "match_regrets([1, -4, 0])",
        answer(np.array([1.0, -4.0, 0.0])),
        [1, 0, 0],
        ([1 / 3] * 3, "One regret is positive, although their sum is not. Clip them before you add them up."),
    )
    return "That is all the learning there is in CFR."


@exercise
def value_of(answer: Callable[[cfr.Game, cfr.Policy, cfr.Policy], float]) -> str:
    game, rng = cfr.kuhn_poker(), np.random.default_rng(0)
    for _ in range(2):
        first, second = ({history: rng.dirichlet([1, 1], 3) for history in game.actions} for _ in range(2))
        want = cfr.value(game, first, second)
        expect(
            "On two random policies for Kuhn poker, value_of",
            answer(game, first, second),
            want,
            (cfr.best_response(game, second, 0)[0], "That is the best response. Follow `first` instead."),
            (want / 3, "The values already hold the chance of each deal, so add them up."),
            (cfr.value(game, first, first), "The opponent in the walk follows `second`."),
            hint="Weight each action's value by its probability in `first`, then add up over the hands.",
        )
    return "One walk now gives you values, best responses and, in a moment, CFR."


@exercise
def bluff_share(answer: Callable[[float, float], float]) -> str:
    for pot, bet in ((2, 1), (2, 9), (7, 3)):
        expect(
            f"bluff_share({pot}, {bet})",
            answer(pot, bet),
            bet / (pot + 2 * bet),
            (bet / (pot + bet), "That is bluffs for each honest bet. We want their share of all bets."),
            ((pot + bet) / (pot + 2 * bet), "That is the share of honest bets."),
        )
    return "The bigger the bet, the more of it may be bluff, but never as much as half."


@exercise
def belief(answer: Callable[[np.ndarray, int, np.ndarray], np.ndarray]) -> str:
    deals, calls = np.array([[0, 1, 3], [2, 0, 1], [4, 5, 0]]) / 16, np.array([0.25, 0.5, 1.0])
    for mine in (2, 0):
        weights, by_row, blind = deals[:, mine] * calls, deals[mine] * calls, deals.sum(axis=1) * calls
        expect(
            f"With three hands and my_hand={mine}, belief",
            answer(deals.copy(), mine, calls.copy()),
            weights / weights.sum(),
            (weights, "Divide by the sum, so that the chances add up to 1."),
            (by_row / by_row.sum(), "You are pie, so your hand is a column of `deals`."),
            (blind / blind.sum(), "Your own hand changes what they can hold: that is card removal."),
            (deals[:, mine] / deals[:, mine].sum(), "That is before the call. Multiply by `calls`."),
        )
    return "That is what `reach` carries down the tree."
