"""Shanten, written to be read. This is the definition; `lookup` gives the same answers at speed.

A hand's *shanten* is the number of tiles that it lacks for the nearest winning hand, less one: 0 is one
tile from winning (*tenpai*), and -1 has won. Every function here takes the 34 counts of a hand.
"""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

ORPHANS = (0, 8, 9, 17, 18, 26, 27, 28, 29, 30, 31, 32, 33)
Profile = dict[tuple[int, int], int]  # (melds, pairs): the tiles lacking for that many.


@functools.cache
def targets(ranks: int, melds: int, pairs: int) -> np.ndarray:
    """Every way for one suit to hold these melds and pairs, as rows of counts. Honours have 7 ranks."""
    single = np.eye(ranks, dtype=np.int8)
    runs = single[:-2] + single[1:-1] + single[2:] if ranks == 9 else single[:0]
    chosen = itertools.combinations_with_replacement([*(3 * single), *runs], melds)
    rows = np.array([sum(some, 2 * pairs * pair) for some in chosen for pair in single])
    return np.unique(rows[rows.max(axis=1) <= 4], axis=0)  # No hand has a fifth copy, or can wait for one.


def profile(suit: Sequence[int]) -> Profile:
    """How many tiles one suit lacks for its nearest target of each size."""
    return {
        size: int(np.maximum(targets(len(suit), *size) - suit, 0).sum(axis=1).min())
        for size in itertools.product(range(5), range(2))
    }


def join(a: Profile, b: Profile) -> Profile:
    """The profile of two suits together: the cheapest way to share the melds and the pair between them."""
    return {
        (melds, pairs): min(
            a[m, p] + b[melds - m, pairs - p] for m in range(melds + 1) for p in range(pairs + 1)
        )
        for melds, pairs in a
    }


def regular_shanten(counts: Sequence[int]) -> int:
    """Toward four melds and a pair. An open hand needs one meld fewer for each that it has called."""
    whole = functools.reduce(join, (profile(counts[start : start + 9]) for start in (0, 9, 18, 27)))
    return whole[sum(counts) // 3, 1] - 1


def seven_pairs_shanten(counts: Sequence[int]) -> int:
    """Toward seven pairs, all different: four of a kind is not two pairs."""
    return 13 - sum(min(int(count), 2) for count in sorted(counts)[-7:])


def thirteen_orphans_shanten(counts: Sequence[int]) -> int:
    """Toward one of each terminal and honour, with any of them doubled."""
    held = [int(counts[kind]) for kind in ORPHANS]
    return 13 - sum(count > 0 for count in held) - (max(held) > 1)


def least_shanten(counts: Sequence[int]) -> int:
    """Toward the nearest of the three shapes. Only a closed hand can make the last two."""
    if sum(counts) < 13:
        return regular_shanten(counts)
    return min(regular_shanten(counts), seven_pairs_shanten(counts), thirteen_orphans_shanten(counts))


def improving_kinds(counts: Sequence[int]) -> list[int]:
    """The kinds that would lower the shanten of a hand that is about to draw."""
    now = least_shanten(counts)
    draws = {kind: [*counts[:kind], counts[kind] + 1, *counts[kind + 1 :]] for kind in range(34)}
    return [kind for kind, drawn in draws.items() if drawn[kind] <= 4 and least_shanten(drawn) < now]
