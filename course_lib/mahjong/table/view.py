"""All that one player can see at the table, and nothing more. The bot rebuilds exactly this from pixels."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from course_lib.mahjong.notation import TILES, kind_of

WINDS = ("East", "South", "West", "North")
LIVE_WALL = 70
KIND = {tile: kind_of(tile) for tile in TILES}


class Choice(NamedTuple):
    """Something to do: "discard", "chi", "pon" or "kan" with tiles from the hand, or a bare verb."""

    verb: str
    tiles: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return " ".join([self.verb, *self.tiles])


class Meld(NamedTuple):
    """A called set, or a closed kan."""

    tiles: tuple[str, ...]
    closed: bool = False


class Seat(NamedTuple):
    """What lies in front of one player. `riichi` and `taken` are places in the river."""

    wind: int
    river: tuple[str, ...] = ()
    riichi: int | None = None
    taken: tuple[int, ...] = ()  # Discards that somebody called, and that now also lie in a meld.
    melds: tuple[Meld, ...] = ()


class View(NamedTuple):
    """The table from one seat. `seats` starts with that one, and goes on to the right, across and left."""

    hand: tuple[str, ...]  # In order, without the drawn tile.
    drawn: str | None
    seats: tuple[Seat, ...]
    indicators: tuple[str, ...]
    round_wind: int
    offered: str | None = None  # Another player's tile, which could be claimed.
    choices: frozenset[Choice] = frozenset()

    @property
    def tiles(self) -> tuple[str, ...]:
        """The concealed tiles, the drawn one last."""
        return (*self.hand, self.drawn) if self.drawn else self.hand

    @property
    def seen(self) -> list[str]:
        """The tiles visible outside the hand."""
        seen = list(self.indicators)
        for seat in self.seats:
            seen += [tile for place, tile in enumerate(seat.river) if place not in seat.taken]
            seen += [tile for meld in seat.melds for tile in meld.tiles]
        return seen

    @property
    def wall(self) -> int:
        """The tiles left to draw. Each kan took one, and so did each discard that followed no call."""
        kans = sum(len(meld.tiles) == 4 for seat in self.seats for meld in seat.melds)
        turns = sum(len(seat.river) - len(seat.taken) for seat in self.seats) + (len(self.tiles) % 3 == 2)
        return max(LIVE_WALL - turns - kans, 0)

    @property
    def dora(self) -> list[int]:
        """The bonus kinds: each is the one after an indicator, within its suit, the winds or the dragons."""
        last_to_first = {8: 0, 17: 9, 26: 18, 30: 27, 33: 31}
        return [last_to_first.get(KIND[tile], KIND[tile] + 1) for tile in self.indicators]

    @property
    def value_honours(self) -> list[int]:
        """The kinds whose triplet is a yaku: the seat wind, the round wind and the dragons."""
        return [27 + self.seats[0].wind, 27 + self.round_wind, 31, 32, 33]

    @property
    def threats(self) -> list[int]:
        """Which of the other seats, 1 to 3, are in riichi."""
        return [other for other in (1, 2, 3) if self.seats[other].riichi is not None]


def count(tiles: Iterable[str]) -> np.ndarray:
    """`to_counts` without its checks, for tiles that come from the table."""
    return np.bincount(np.array([KIND[tile] for tile in tiles], int), minlength=34).astype(np.int8)


def in_order(tiles: Iterable[str]) -> tuple[str, ...]:
    """`sort_tiles` without its checks."""
    return tuple(sorted(tiles, key=lambda tile: (KIND[tile], tile)))
