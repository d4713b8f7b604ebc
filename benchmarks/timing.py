"""Timing that survives a noisy machine: the contenders take turns, and ratios are taken within a turn."""

import time
from collections.abc import Callable, Mapping

import numpy as np

from course_lib.learning import estimate_mean


def race(contenders: Mapping[str, Callable[[], float]], unit: str, turns: int = 7) -> dict[str, np.ndarray]:
    """Print and return each contender's rate in every turn. The first is the peer that ratios refer to.

    A contender does a piece of work and returns how many `unit` that was. Its first run is not timed.
    """
    rates = {name: np.zeros(turns) for name in contenders}
    for work in contenders.values():
        work()
    for turn in range(turns):
        for name, work in contenders.items():
            start = time.perf_counter()
            done = work()
            rates[name][turn] = done / (time.perf_counter() - start)
    peer = next(iter(rates))
    for name, rate in rates.items():
        ratio = "the peer" if name == peer else f"times the peer: {estimate_mean(rate / rates[peer]):,.2f}"
        print(f"{name:44}{np.median(rate):16,.1f} {unit}/s   {ratio}")
    return rates
