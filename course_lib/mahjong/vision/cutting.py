"""Cutting a tile set out of screenshots whose hands a person has typed."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from course_lib.mahjong.notation import Tiles, kind_of, parse_hand
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.images import Box, Source, load_image
from course_lib.mahjong.vision.layout import likely_layouts
from course_lib.mahjong.vision.matching import face_windows, to_vectors, upside_down
from course_lib.mahjong.vision.naming import BLANK, Named, find_tiles
from course_lib.mahjong.vision.rows import Row, group_rows

SAME_TILE = 0.98  # Two faces that correlate more than this are one tile,
ANOTHER_TILE = 0.7  # and two that correlate less than this are not.
WIDEST = 120  # Pixels. A wider face is stored at this width.


class Cut(NamedTuple):
    """A face, the name that was typed for it, what the network made of it, and where it came from.

    `ink` is its vector, and `places` are those of each place where it may really be, either way up.
    """

    picture: np.ndarray
    tile: str
    named: Named
    origin: str
    ink: np.ndarray
    places: np.ndarray

    @property
    def confirmed(self) -> bool:
        """Whether the network, too, gives it the name that was typed."""
        return self.named.known and self.named.tile == self.tile

    def likeness(self, other: "Cut") -> float:
        """The correlation of two faces, once they are aligned."""
        return float((self.places @ other.ink).max())

    def is_shown_by(self, picture: np.ndarray) -> bool:
        """Whether a picture that was cut earlier is of this same tile."""
        return float((_places(self.picture) @ _ink(picture)).max()) > SAME_TILE


def cut_tiles(hands: Iterable[tuple[Source, Tiles]]) -> dict[str, np.ndarray]:
    """For each tile typed, the most typical of its faces. A slip in the typing is refused where it shows."""
    cuts = []
    for number, (source, hand) in enumerate(hands, 1):
        name = Path(source).name if isinstance(source, str | os.PathLike) else f"screenshot {number}"
        cuts += cut_hand(load_image(source), hand, name)
    refuse_slips(cuts)
    return {cut.tile: typical([each for each in cuts if each.tile == cut.tile]).picture for cut in cuts}


def cut_hand(image: np.ndarray, hand: Tiles, name: str) -> list[Cut]:
    """Each face of the hand in the picture of this name, stood upright."""
    tiles = parse_hand(hand)
    row = _typed_row(image, len(tiles), name)
    width = min(round(abs(row.usual.across)), WIDEST)
    size = (width, round(width * abs(row.usual.down) / abs(row.usual.across)))
    cuts = []
    for place, (tile, named, face) in enumerate(zip(tiles, row.tiles, row.even_faces, strict=True), 1):
        named = named._replace(face=face)
        picture = face.cut(image, size)
        cuts.append(Cut(picture, tile, named, f"tile {place} of {name}", _ink(picture), _places(picture)))
    return cuts


def _windows(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    edge = height // 8
    padded = cv2.copyMakeBorder(picture, edge, edge, edge, edge, cv2.BORDER_REPLICATE)
    return face_windows(padded, [Face.in_box(Box(edge, edge, width, height))])[0]


def _ink(picture: np.ndarray) -> np.ndarray:
    windows = _windows(picture)
    return to_vectors(windows)[len(windows) // 2]


def _places(picture: np.ndarray) -> np.ndarray:
    windows = _windows(picture)
    return to_vectors(np.concatenate([windows, upside_down(windows)]))


def _typed_row(image: np.ndarray, count: int, name: str) -> Row:
    """The row that the reader takes for the hand, if it has this many tiles."""
    tiles = find_tiles(image)
    hands = [layout.hand for layout in likely_layouts(image, tiles)]
    # The reader passes over a row of things that it does not know, if there is a better one.
    hands.sort(
        key=lambda row: not any(each.known and each.tile != BLANK for each in row.tiles) and len(row) != count
    )
    if hands and len(hands[0]) == count:
        return hands[0]
    # The reader may have taken some of the hand for a meld.
    for row in group_rows(tiles) if hands else []:
        if len(row) == count and hands[0].tiles[0] in row.tiles:
            return row
    found = len(hands[0]) if hands else 0
    raise ValueError(f"{count} tiles were typed for {name}, but {found} were found. Leave out the melds.")


def typical(cuts: list[Cut]) -> Cut:
    """Of several faces of one tile, the one that is most like the others, and then the clearest."""
    return max(
        cuts, key=lambda cut: (cut.confirmed, round(sum(map(cut.likeness, cuts)), 1), cut.named.confidence)
    )


def refuse_slips(cuts: list[Cut]) -> None:
    """Refuse one name for two faces that differ, and two names for faces that do not."""
    for other, cut in itertools.combinations(cuts, 2):
        if cut.confirmed and other.confirmed:
            continue
        alike = cut.likeness(other)
        if cut.tile == other.tile and alike < ANOTHER_TILE:
            raise ValueError(
                f"{cut.tile} was typed for {other.origin} and for {cut.origin}, which differ. "
                "Check the typing, and leave out screenshots in which a tile is covered."
            )
        if kind_of(cut.tile) != kind_of(other.tile) and alike > SAME_TILE:
            raise ValueError(
                f"{cut.origin} was typed as {cut.tile}, but looks just like {other.origin}, "
                f"typed as {other.tile}. Check the typing."
            )
