"""What a player knows when choosing a discard, as arrays with one row for each decision."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from course_lib.arguments import whole_number
from course_lib.mahjong.notation import Tiles, kind_of, parse_hand, parse_tiles, to_counts

DRAWS = 18


class Positions(NamedTuple):
    """Hands about to discard. `hand` and `unseen` are rows of 34 counts, and `drawn` is a kind."""

    hand: np.ndarray
    unseen: np.ndarray
    draws_left: np.ndarray
    drawn: np.ndarray

    def take(self, rows: Any) -> "Positions":
        """The rows chosen by a slice, a mask or a list of numbers."""
        return Positions(*(column[rows] for column in self))


def join(parts: Iterable[Positions]) -> Positions:
    """Several sets of positions as one."""
    return Positions(*map(np.concatenate, zip(*parts, strict=True)))


def position(hand: Tiles, seen: Tiles = "", draws_left: int = 12) -> Positions:
    """One position from text. The tile written last is taken to be the one just drawn.

    >>> position("123m456p789s11223z", seen="1z").unseen[0, 27:]
    array([1, 2, 3, 4, 4, 4, 4], dtype=int8)
    """
    tiles = parse_hand(hand)
    if len(tiles) % 3 != 2:
        raise ValueError(f"A hand of {len(tiles)} tiles must draw before it discards. Add the drawn tile.")
    unseen = 4 - to_counts(tiles + parse_tiles(seen))
    draws_left = whole_number("draws_left", draws_left, most=min(DRAWS, int(unseen.sum())))
    return Positions(
        to_counts(tiles)[None], unseen[None], np.array([draws_left]), np.array([kind_of(tiles[-1])])
    )
