"""What a score is worth, which lets an agent learn a long match one hand at a time."""

import functools
from collections.abc import Callable

import numpy as np

TARGET = 30

# A rough hand: a coin gives somebody the envido's points, and another coin the tricks' points.
ENVIDO_POINTS = {0: 0.2, 1: 0.4, 2: 0.3, 4: 0.1}
TRICK_POINTS = {1: 0.5, 2: 0.35, 3: 0.15}


@functools.cache
def starts(target: int) -> np.ndarray:
    """Where training hands start: at any score, but more often at those that matches pass through."""
    found = []
    for mine, theirs in np.ndindex(target, target):
        copies = 1
        if abs(mine - theirs) <= 12:  # Few matches get further apart than this,
            copies += 1
        if abs(mine - theirs) <= 6:  # and most stay this close.
            copies += 2
        if mine + theirs <= 6:  # Every match passes through a few of these early scores,
            copies += 6
        if mine + theirs == 0:  # and every match starts here.
            copies += 80
        found += [(mine, theirs)] * copies
    return np.array(found)


STARTS = starts(TARGET)


def score_values(final: Callable[[int, int], float], each_hand: float = 0.0) -> np.ndarray:
    """The worth of each [my score, their score], if rough hands were played from there to the end.

    `final(mine, theirs)` is the worth of a finished match, and `each_hand` is added for every hand played.
    """
    values = np.zeros((TARGET + 1, TARGET + 1))
    for mine, theirs in reversed(list(np.ndindex(values.shape))):
        if TARGET in (mine, theirs):
            values[mine, theirs] = final(mine, theirs)
            continue
        expected = 0.0
        for envido, envido_chance in ENVIDO_POINTS.items():
            for after_envido in (_add((mine, theirs), (envido, 0)), _add((mine, theirs), (0, envido))):
                for tricks, tricks_chance in TRICK_POINTS.items():
                    for gain in ((tricks, 0), (0, tricks)):
                        chance = envido_chance * tricks_chance / 4  # The two coins can fall in four ways.
                        expected += chance * values[_add(after_envido, gain)]
        values[mine, theirs] = each_hand + expected
    return values


def _add(score: tuple[int, int], gain: tuple[int, int]) -> tuple[int, int]:
    if TARGET in score:
        return score
    return min(score[0] + gain[0], TARGET), min(score[1] + gain[1], TARGET)


def win_chances(target: int = TARGET) -> np.ndarray:
    """The chance of winning the match from each [my score, their score], between equal players.

    >>> win_chances()[[0, 15, 29], [0, 10, 29]].round(2)
    array([0.5 , 0.72, 0.5 ])
    """
    shorter = TARGET - target  # A match to 15 is like one to 30 that starts at 15-15.
    return _win_chances()[shorter:, shorter:].copy()


@functools.cache
def _win_chances() -> np.ndarray:
    return score_values(lambda mine, theirs: mine > theirs)


def point_values(target: int = TARGET) -> np.ndarray:
    """About what one point adds to the chance of winning, with a floor so that it is safe to divide by.

    Dividing a hand's reward by this changes no best move, and makes hands at all scores equally instructive.
    """
    chances = win_chances(target)
    return (chances[1:, :-1] - chances[:-1, 1:]) / 2 + 0.015


def refine(
    chances: np.ndarray, before: np.ndarray, after: np.ndarray, counts: np.ndarray, memory: int
) -> None:
    """Move each score's chance towards those of the scores that its hands led to: TD(0), in place.

    `counts` says for how many hands each one stands.
    """
    cells = np.ravel_multi_index(tuple(before.T), chances.shape)
    errors = chances[tuple(after.T)] - chances[tuple(before.T)]
    totals = np.bincount(cells, counts * errors, chances.size)
    hands = np.bincount(cells, counts, chances.size)
    chances += (totals / (memory + hands)).reshape(chances.shape)
