"""Shanten, written to be read. This is the definition; `lookup` gives the same answers at speed.

A hand's *shanten* is the number of tiles that it lacks for the nearest winning hand, less one: 0 is one
tile from winning (*tenpai*), and -1 has won. Every function here takes the 34 counts of a hand.
"""

from collections.abc import Sequence
from functools import lru_cache

ORPHANS = (0, 8, 9, 17, 18, 26, 27, 28, 29, 30, 31, 32, 33)
NEVER = 99


def regular_shanten(counts: Sequence[int]) -> int:
    """Toward four melds and a pair. An open hand needs one meld fewer for each that it has called."""
    held = tuple(map(int, counts))
    return _lacking(held, sum(held) // 3, 1, 0, 0) - 1


@lru_cache(maxsize=200_000)
def _lacking(rest: tuple[int, ...], melds: int, pairs: int, ending: int, continuing: int) -> int:
    """The fewest tiles to add to `rest`, the counts of the last kinds, to make these melds and pairs.

    Runs begun at the two kinds before need a tile here: those `ending` here, and those `continuing`.
    """
    if not rest:
        return 0 if melds == pairs == 0 else NEVER
    kind = 34 - len(rest)
    may_start_run = kind < 27 and kind % 9 < 7
    fewest = NEVER
    for runs in range(min(melds, 2) + 1 if may_start_run else 1):  # Three equal runs are three triplets.
        for triplets in range(min(melds - runs, 1) + 1):
            for pair in range(pairs + 1):
                wanted = ending + continuing + runs + 3 * triplets + 2 * pair
                if wanted <= 4:  # No winning hand has a fifth copy, so none can be waited for.
                    later = _lacking(rest[1:], melds - runs - triplets, pairs - pair, continuing, runs)
                    fewest = min(fewest, max(wanted - rest[0], 0) + later)
    return fewest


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
