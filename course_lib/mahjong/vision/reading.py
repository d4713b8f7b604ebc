"""What the reader says about a picture."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from course_lib.mahjong.notation import format_tiles, kind_of
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.images import Box
from course_lib.mahjong.vision.naming import SURE

# Blue, purple, black and red, in OpenCV's order.
COLOURS = {"hand": (178, 114, 0), "melds": (150, 70, 170), "seen": (45, 45, 45), "doubt": (0, 94, 213)}


class NoHandFound(ValueError):
    """The picture has no row of tiles that could be a player's hand."""


@dataclass(frozen=True)
class Reading:
    """A table as it was read. `tiles` is the concealed hand, from left to right.

    `drawn` is the last tile if it stands apart. A `confidence` runs from 0 to 1, and is a grade, not a
    probability. `doubts` says in words why the reading is not `sure`; `notes` says what else to know.
    All of these are about the hand, and so is `greyed`, the places of the tiles that may not be discarded.

    `melds` are the player's own, a list each. `seen` is every other face-up tile that the reader is sure of.
    """

    tiles: list[str]
    drawn: str | None
    boxes: list[Box] = field(repr=False)
    confidence: list[float] = field(repr=False)
    doubts: list[str]
    notes: list[str] = field(repr=False)
    image: np.ndarray = field(
        repr=False, compare=False, default_factory=lambda: np.zeros((0, 0, 3), np.uint8)
    )
    melds: list[list[str]] = field(default_factory=list)
    seen: list[str] = field(repr=False, default_factory=list)
    greyed: list[int] = field(repr=False, default_factory=list)
    outlines: dict[str, list[tuple[str, Face]]] = field(repr=False, compare=False, default_factory=dict)

    @property
    def sure(self) -> bool:
        """False when anything is in doubt."""
        return not self.doubts

    @property
    def doubtful(self) -> list[int]:
        """The places, counted from 0, of the tiles in doubt."""
        return [place for place, confidence in enumerate(self.confidence) if confidence < SURE]

    @property
    def gone(self) -> list[str]:
        """The melds and `seen`, as `rank_discards` takes them: the tiles that cannot be drawn.

        A dialog may show a tile a second time, so any copy past the fourth is left out.
        """
        copies = Counter(map(kind_of, self.tiles))
        gone = []
        for tile in [*(tile for meld in self.melds for tile in meld), *self.seen]:
            copies[kind_of(tile)] += 1
            if copies[kind_of(tile)] <= 4:
                gone.append(tile)
        return gone

    @property
    def allowed(self) -> list[str]:
        """The tiles of the hand that the game has not greyed out."""
        return [tile for place, tile in enumerate(self.tiles) if place not in self.greyed]

    def annotated(self, crop: bool = False) -> np.ndarray:
        """The picture, or just the hand, with each tile outlined and named.

        The hand is blue, melds are purple, and other tiles are black. A tile in doubt is red, with a `?`.
        """
        picture = self.image.copy()
        for role in () if crop else ("seen", "melds"):
            for tile, face in self.outlines.get(role, []):
                corner = face.centre - complex(face.box.width, face.box.height) / 2
                _mark(picture, face, tile, COLOURS[role], corner + face.size * (0.3 + 0.18j), 0.6 * face.size)
        faces = [face for _, face in self.outlines.get("hand", [])] or map(Face.in_box, self.boxes)
        for place, (tile, face) in enumerate(zip(self.tiles, faces, strict=True)):
            label, role = (f"{tile}?", "doubt") if place in self.doubtful else (tile, "hand")
            _mark(picture, face, label, COLOURS[role], face.centre - 0.68 * face.down, 0.8 * face.size)
        if not crop:
            return picture
        margin = self.boxes[0].height // 2
        left = min(box.x for box in self.boxes) - margin
        top = min(box.y for box in self.boxes) - margin
        right = max(box.right for box in self.boxes) + margin
        bottom = max(box.bottom for box in self.boxes) + margin // 3
        return Box(left, top, right - left, bottom - top).cut(picture)

    def describe(self) -> str:
        """The reading in words, as `course read` prints it."""
        tiles = [tile + "?" * (place in self.doubtful) for place, tile in enumerate(self.tiles)]
        lines = [" ".join(tiles[:-1]) + f"  drawn {tiles[-1]}" if self.drawn else " ".join(tiles)]
        lines.append("Sure." if self.sure else "Not sure:")
        lines += [f"- {doubt}" for doubt in self.doubts]
        lines += [note for note in self.notes if not any(note in doubt for doubt in self.doubts)]
        if self.greyed:
            lines.append(f"Greyed out: {' '.join(self.tiles[place] for place in self.greyed)}")
        if self.melds:
            lines.append(f"Melds: {' '.join(map(format_tiles, self.melds))}")
        if self.seen:
            lines.append(f"Also face up: {' '.join(sorted(self.seen, key=kind_of))}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """The reading as `course read --json` prints it."""
        return {
            "version": 1,
            "tiles": self.tiles,
            "drawn": self.drawn,
            "sure": self.sure,
            "doubts": self.doubts,
            "notes": self.notes,
            "confidence": [round(confidence, 3) for confidence in self.confidence],
            "boxes": [list(box) for box in self.boxes],
            "greyed": self.greyed,
            "melds": self.melds,
            "seen": self.seen,
        }


def _mark(
    picture: np.ndarray, face: Face, label: str, colour: tuple[int, ...], place: complex, width: float
) -> None:
    """Outline a face, and put a tag of this width at a place, or as near as the picture allows."""
    corners = np.rint([(corner.real, corner.imag) for corner in face.corners]).astype(np.int32)
    cv2.polylines(picture, [corners], True, colour, max(round(face.size / 36), 1), cv2.LINE_AA)
    height = 0.55 * width
    left = round(np.clip(place.real - width / 2, 0, picture.shape[1] - width))
    top = round(np.clip(place.imag - height / 2, 0, picture.shape[0] - height))
    cv2.rectangle(picture, Box(left, top, round(width), round(height)), colour, cv2.FILLED)
    start = (left + round(width / 10), top + round(0.78 * height))
    cv2.putText(picture, label, start, 0, width / 66, (255, 255, 255), 1, cv2.LINE_AA)
