"""Checks for lesson 19, learning to discard."""

from collections.abc import Callable

import numpy as np

from course_lib.mahjong import kind_of, to_counts
from course_tools.checks.verdicts import exercise, expect, require


@exercise
def paired_lead(answer: Callable) -> str:
    rng = np.random.default_rng(0)
    b = rng.random(400) < 0.2
    a = (b & (rng.random(400) < 0.9)) | (rng.random(400) < 0.06)
    difference = a.astype(int) - b
    got = answer(a.copy(), b.copy())
    require(np.shape(got) == (2,), "Return two numbers: the lead and its standard error.")
    expect(
        "The lead",
        got[0],
        difference.mean(),
        (-difference.mean(), "Subtract the other way round: a minus b."),
        ((a ^ b).mean(), "A wall that only b won must count as -1."),
    )
    expect(
        "The standard error",
        got[1],
        difference.std(ddof=1) / 20,
        (
            np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 400),
            "That treats the two as independent, and loses the pairing.",
        ),
        hint="Divide the differences' standard deviation by the square root of their number.",
        tolerance=1e-4,
    )
    return "Pairing halved the standard error here, which is as good as four times the games."


@exercise
def held_out_rows(answer: Callable) -> str:
    rng = np.random.default_rng(0)
    games = rng.permutation(np.repeat(np.arange(200) * 7, rng.integers(3, 18, 200)))
    first, second = (np.asarray(answer(games.copy(), 0.4, np.random.default_rng(seed))) for seed in (1, 2))
    require(first.shape == games.shape and first.dtype == bool, "Return one True or False for each row.")
    both = set(games[first]) & set(games[~first])
    require(not both, f"{len(both)} games have rows on both sides. Choose games, and not rows.")
    chosen = len(set(games[first]))
    require(
        chosen == 80,
        f"A share of 0.4 of 200 games is 80, not {chosen}. Choose that many, without replacement.",
    )
    require((first != second).any(), "Every rng gave the same games. Choose them at random.")
    return "The same goes for patients, speakers or frames of one video: split by the thing that rows share."


@exercise
def mean_regret(answer: Callable) -> str:
    chances = np.zeros((3, 34))
    chances[:, :3] = [[0.30, 0.29, 0.10], [0.05, 0.20, 0.11], [0.02, 0.01, 0.04]]
    expect(
        "For choices that lose 0.01, 0.15 and nothing, mean_regret",
        answer(chances, np.array([1, 0, 2])),
        0.16 / 3,
        (-0.16 / 3, "Subtract the other way round: regret is never negative."),
        (0.16, "That is the total. Take the mean."),
        (0.3 - 0.38 / 3, "Take the best chance of each row, with axis=1."),
        (2 / 3, "That counts disagreements, whatever they cost."),
    )
    return "Two of those three choices were 'wrong', but only one of them mattered."


@exercise
def mirror(answer: Callable) -> str:
    hands = np.array([to_counts("1124m389p567s1127z"), to_counts("22m13456p1199s345z")])
    want = np.array([to_counts("9986m721p543s1127z"), to_counts("88m97654p9911s345z")])
    discards, given = np.array([kind_of("3p"), kind_of("3z")]), hands.copy()
    got = answer(given, discards.copy())
    require(isinstance(got, tuple | list) and len(got) == 2, "Return the hands and the discards.")
    require(np.array_equal(given, hands), "Your function changed the hands that it was given. Make new ones.")
    require(np.shape(got[0]) == hands.shape, "The hands should keep their shape: a row of 34 for each.")
    require(
        np.array_equal(got[0][:, 27:], hands[:, 27:]), "The honours have no order. Leave them where they are."
    )
    require(np.array_equal(got[0], want), "Turn each suit round within its own nine places: 1m becomes 9m.")
    expect(
        "The discards 3p and 3z",
        got[1],
        np.array([kind_of("7p"), kind_of("3z")]),
        (discards, "Mirror the discard too, or the label names a different tile."),
    )
    return "Each suit can be mirrored by itself, so one record is really eight."
