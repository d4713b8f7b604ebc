"""Group: which row is the hand, which tiles are its melds, and which are only in view."""

import functools
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.mahjong.vision.faces import STRONG, distances
from course_lib.mahjong.vision.melds import are_melds, cut_melds, has_won, melds_called, without_melds
from course_lib.mahjong.vision.naming import BLANK, Named
from course_lib.mahjong.vision.repairs import completed, evened, recounted
from course_lib.mahjong.vision.rows import ALIKE, Row, group_rows

RIVER = 6  # Discards lie in rows of six, so a longer row is no river.
NARROWEST = 14  # Pixels. On a narrower face, a tile cannot be told from a letter.
SMALLEST_MELD, LARGEST_MELD = 0.45, 1.5  # As shares of the hand's size.
PARALLEL = 0.3  # The sine of the largest angle between the hand and a meld before it.
STEEP = 0.7  # The cosine of the angle from which a row runs down the picture, and not across it.
LEVEL = 0.8  # In heights. A tile nearer than this to the hand's line is in line with it.
IN_FRONT = 2.6  # In heights. On a real table, melds may lie this far before the hand or behind it.


@dataclass(frozen=True)
class Layout:
    """A picture's tiles, if this row is the hand. `rows` are all those in the picture, but the hand's."""

    hand: Row
    others: list[Named]
    rows: list[Row]

    @functools.cached_property
    def beside(self) -> list[Named]:
        """The other tiles in line with the hand, on either side, from left to right."""
        along, below = self.hand.locate(self.others)
        ends = self.hand.locate(self.hand.tiles)[0]
        in_line = (np.abs(below) < LEVEL) & ((along < ends[0]) | (along > ends[-1]))
        tiles = [self.others[index] for index in np.argsort(along) if in_line[index]]
        return [
            tile
            for tile in tiles
            if tile.known and SMALLEST_MELD < tile.face.size / self.hand.size < LARGEST_MELD
        ]

    @functools.cached_property
    def melds(self) -> list[list[Named]]:
        """The player's own melds: those in line with the hand, and if they are too few, those before it."""
        melds = cut_melds(self.beside)
        if len(melds) < melds_called(self.hand):
            for row in self.rows:
                near = LEVEL < np.abs(self.hand.locate(row.tiles)[1]).min() < IN_FRONT
                parallel = abs((row.way / self.hand.way).imag) < PARALLEL
                if near and parallel and row.size > SMALLEST_MELD * self.hand.size and are_melds(row.tiles):
                    melds += cut_melds(row.tiles)
        while len(melds) > melds_called(self.hand):  # The corner may hold another player's too.
            melds.remove(max(melds, key=lambda meld: np.abs(self.hand.locate(meld)[1]).mean()))
        return melds

    @functools.cached_property
    def peers(self) -> list[Named]:
        """The other tiles that are about as large as the hand's, or larger."""
        return [tile for tile in self.others if ALIKE * tile.face.size > self.hand.size and tile.known]

    @functools.cached_property
    def is_rivalled(self) -> bool:
        """Whether other tiles have as good a claim. This may then be a dialog's row, or another player's."""
        hand = self.hand
        own = [tile for meld in self.melds for tile in meld]
        rivals = [each for each in self.others if each.known and each.tile != BLANK and each not in own]
        rivals = [each for each in rivals if each.face.size > SMALLEST_MELD * hand.size]
        lower = (hand.locate(rivals)[1] > LEVEL).sum()
        larger = any(len(row) > RIVER and row.size > ALIKE * hand.size for row in self.rows)
        # A row that does not face us may be another player's, unless its tiles are clearly the largest.
        faces_away = hand.inverted or hand.way.real < STEEP
        return lower > 2 or larger or (faces_away and sum(each in rivals for each in self.peers) > RIVER)


def likely_layouts(image: np.ndarray, tiles: list[Named]) -> Iterator[Layout]:
    """Each way to take one row for the hand. It lies low and its tiles are large, so such rows come first."""
    rows = [row for row in group_rows(tiles) if any(face.heat > STRONG for face in row.faces)]
    wide = [row for row in rows if abs(row.usual.across) >= NARROWEST]
    if not wide:
        return
    # Which way is down? The largest tiles say, if they make a row. If not, the picture does.
    largest = max([row for row in wide if len(row) > 2] or wide, key=lambda row: row.size)
    down = 1j * largest.way if len(largest) > RIVER else 1j

    def nearness(row: Row) -> float:
        place = row.usual.centre / down
        return place.real + 3 * row.size + place.imag / 30  # Of two that are alike, the left one.

    for row in sorted(wide, key=nearness, reverse=True):
        layout = _with_hand(without_melds(row), tiles, rows)
        if _could_be_hand(layout):
            hand = evened(image, recounted(image, layout.hand, layout.others))
            hand = completed(image, hand, layout.others, has_room=len(hand) + 3 * len(layout.melds) < 14)
            yield Layout(hand, _outside(hand, layout.others), layout.rows)


def _outside(hand: Row, tiles: list[Named]) -> list[Named]:
    """The tiles that are not on the hand. The finder may take a part of a face for another tile."""
    centres = np.array([tile.face.centre for tile in tiles], complex)
    far = np.min([distances(centres, face) for face in hand.faces], axis=0)
    return [tile for tile, each in zip(tiles, far, strict=True) if each > 0.5]


def _with_hand(hand: Row, tiles: list[Named], rows: list[Row]) -> Layout:
    taken = {id(tile) for tile in hand.tiles}
    others = [tile for tile in tiles if id(tile) not in taken]
    return Layout(hand, others, [row for row in rows if not any(id(tile) in taken for tile in row.tiles)])


def _could_be_hand(layout: Layout) -> bool:
    hand = layout.hand
    lying = sum(hand.sideways) - has_won(hand)
    if 4 * lying >= len(hand) or (lying > 1 and 5 * lying >= len(hand)):
        return False  # Melds.
    sizes = [len(group) for group in hand.groups]
    if len(sizes) > 1 and len(set(sizes)) == 1 and sizes[0] > 1 and len(hand) != 14:
        return False  # The choices in a dialog.
    if len(hand) > 2 * RIVER and not lying:
        return True
    ends = hand.locate(hand.tiles)[0]
    along, below = hand.locate(layout.peers)
    stacked = (ends[0] - 1 < along) & (along < ends[-1] + 1) & (np.abs(below) < 1.4)
    has_melds = 0 < len(layout.melds) == melds_called(hand)
    if len(hand) - sum(hand.sideways) > RIVER:
        return has_melds or 3 * stacked.sum() <= len(hand)  # If not, it is a line in a block of tiles.

    # A short hand has melds to speak for it, or has the picture to itself.
    beside = layout.beside
    elsewhere = (np.abs(below) > LEVEL).sum()
    if len(beside) >= 2 * melds_called(hand) and not stacked.any():
        if ALIKE * statistics.median(tile.face.size for tile in beside) < hand.size:
            return bool(layout.melds) or any(Row(beside, hand.way).sideways)
        return has_melds and not layout.is_rivalled
    if len(hand) == 1 and not has_melds and len(layout.others) > RIVER:
        return False  # A round emblem in the corner of a game looks like the one of circles.
    return not elsewhere and not layout.is_rivalled and (has_melds or not layout.peers)
