"""The tile set of `mahjong_2_heirloom`, carved anew for each student, and photographs of it on a table."""

import copy
import itertools
from typing import NamedTuple

import cv2
import numpy as np

from course_lib import mahjong
from course_lib.mahjong.vision import cutting, textbook
from course_tools.assignments.guards import ClosedBook
from course_tools.assignments.variants import Notice, pick, seed_for

closed_book = ClosedBook(mahjong.read_hand, textbook.read_by_anchors, cutting.cut_tiles)

RACK, TILE, TOP, PHOTO = (680, 160), (40, 56), 52, (800, 600)  # Sizes are (width, height).
HUES = {"orange": 14, "green": 58, "turquoise": 88, "blue": 114, "purple": 146}
IVORY, SEAM, INK, BRASS = (216, 232, 238), (150, 158, 162), (40, 38, 42), (70, 150, 185)

# A rune is seven strokes between neighbouring points of a grid. Half a turn takes point p to point 11 - p.
POINTS = [(x, y) for y in (10, 22, 33, 45) for x in (9, 20, 30)]
STROKES = [
    (p, q) for p, q in itertools.combinations(range(12), 2) if abs(p % 3 - q % 3) < 2 and q // 3 - p // 3 < 2
]


class Photo(NamedTuple):
    """A BGR picture, the rack's (x, y) corners clockwise from top left, and its tiles (None if covered)."""

    image: np.ndarray
    corners: np.ndarray
    tiles: list[str | None]


_last_album: dict[int, list[Photo]] = {}  # Nearly every test asks for it again.


class Heirloom(Notice):
    """One student's rack and tiles. Another `carving` has the same rack, and other runes."""

    def __init__(self, student_id: str, carving: int = 0) -> None:
        self.colour = pick(student_id, "rack", list(HUES))
        self.left = pick(student_id, "handle", [20, 40, 60, 80, 100])
        self.seed = seed_for(student_id, f"carving {carving}")
        self.faces = dict(zip(mahjong.KINDS, _carve(np.random.default_rng(self.seed)), strict=True))

    def lines(self) -> list[str]:
        """What the owner can tell you."""
        return [
            f"**Your rack** is {self.colour}, with a hue near {HUES[self.colour]} on OpenCV's scale.",
            f"**Seen from straight above** it is {RACK[0]} units wide and {RACK[1]} high.",
            f"**Its 14 tiles** are each {TILE[0]} by {TILE[1]}, and touch. The first one's top left corner "
            f"is {self.left} from the rack's left edge and {TOP} from its top.",
        ]

    def album(self) -> list[Photo]:
        """Eight clear photographs, which show every kind at least three times, and all upright."""
        if self.seed not in _last_album:
            rng = np.random.default_rng(self.seed)
            kinds = rng.permutation([*mahjong.KINDS * 3, *mahjong.KINDS[:10]]).reshape(8, 14).tolist()
            _last_album.clear()
            _last_album[self.seed] = [self._photograph(tiles, rng) for tiles in kinds]
        return copy.deepcopy(_last_album[self.seed])

    def photo(self, seed: int, *, turned: bool = False, dusk: bool = False, coins: bool = False) -> Photo:
        """A new hand: some tiles upside down if `turned`, in shadows at `dusk`, and two under `coins`."""
        rng = np.random.default_rng([self.seed, seed])
        tiles = rng.choice(np.repeat(mahjong.KINDS, 4), 14, replace=False).tolist()
        return self._photograph(tiles, rng, turned, dusk, coins)

    def _photograph(
        self,
        tiles: list,
        rng: np.random.Generator,
        turned: bool = False,
        dusk: bool = False,
        coins: bool = False,
    ) -> Photo:
        ours = self._rack(tiles, self.colour, rng.random(14) < 0.5 * turned)
        for place in rng.choice(14, 2 * coins, replace=False):
            centre = self.left + TILE[0] * place + TILE[0] // 2, TOP + TILE[1] // 2 + int(rng.integers(-3, 4))
            cv2.circle(ours, centre, 18, BRASS, -1, cv2.LINE_AA)
            tiles[place] = None
        other = rng.choice([colour for colour in HUES if colour != self.colour])
        theirs = self._rack(rng.choice(mahjong.KINDS, 14).tolist(), other, np.zeros(14, bool))

        image = np.full((*PHOTO[::-1], 3), rng.integers(95, 140), np.uint8)
        cv2.circle(
            image, (int(rng.integers(340, 460)), PHOTO[1] // 2), 13, _paint(self.colour), -1, cv2.LINE_AA
        )
        heights = rng.permutation([150, 450])
        corners = _lay(ours, image, heights[0], rng)
        _lay(theirs, image, heights[1], rng)

        coarse = rng.uniform(0.3, 1, (5, 12)) if dusk else rng.uniform(0.92, 1, (2, 2))
        light = cv2.resize(coarse.astype(np.float32), PHOTO)[..., None]
        grain = 2.5 * rng.standard_normal((*PHOTO[::-1], 1), np.float32)
        image = np.clip(cv2.GaussianBlur(image, (3, 3), 0.6) * light + grain, 0, 255).astype(np.uint8)
        return Photo(image, corners, tiles)

    def _rack(self, tiles: list[str], colour: str, turned: np.ndarray) -> np.ndarray:
        row = np.hstack(
            [np.rot90(self.faces[tile], 2 * turn) for tile, turn in zip(tiles, turned, strict=True)]
        )
        rack = np.full((*RACK[::-1], 3), _paint(colour), np.uint8)
        rack[TOP : TOP + TILE[1], self.left : self.left + row.shape[1]] = row
        return rack


def _carve(rng: np.random.Generator) -> list[np.ndarray]:
    """34 faces. No two share more than four strokes, whichever way up they are."""
    taken: list[set[tuple[int, int]]] = []
    while len(taken) < 2 * 34:
        rune = {STROKES[i] for i in rng.choice(len(STROKES), 7, replace=False)}
        turned = {(11 - q, 11 - p) for p, q in rune}
        if all(len(rune & other) <= 4 for other in [*taken, turned]):
            taken += [rune, turned]
    faces = [np.full((*TILE[::-1], 3), IVORY, np.uint8) for _ in range(34)]
    for face, rune in zip(faces, taken[::2], strict=True):
        cv2.rectangle(face, (0, 0), (TILE[0] - 1, TILE[1] - 1), SEAM)
        for p, q in sorted(rune):
            cv2.line(face, POINTS[p], POINTS[q], INK, 2, cv2.LINE_AA)
    return faces


def _paint(colour: str) -> list[int]:
    return cv2.cvtColor(np.array([[[HUES[colour], 200, 170]]], np.uint8), cv2.COLOR_HSV2BGR)[0, 0].tolist()


def _lay(rack: np.ndarray, image: np.ndarray, height: int, rng: np.random.Generator) -> np.ndarray:
    """Draw the rack as a camera off to one side would see it, and give its corners."""
    flat = np.array([[0, 0], [RACK[0], 0], RACK, [0, RACK[1]]], np.float32)
    x, y = ((flat - np.divide(RACK, 2)) * rng.uniform(0.82, 0.9)).T
    depth = 1 + rng.uniform(-0.12, 0.12) * x / 300 - rng.uniform(0, 0.05) * y / 70
    spun = (x + 1j * y) / depth * np.exp(1j * rng.uniform(-0.12, 0.12))
    corners = np.column_stack([spun.real + PHOTO[0] / 2, spun.imag + height]).astype(np.float32)
    # The rack's edge lies half a pixel outside the centres of its outermost pixels.
    matrix = cv2.getPerspectiveTransform(flat - 0.5, corners)
    cover = cv2.warpPerspective(np.ones(rack.shape[:2], np.float32), matrix, PHOTO)
    seen = cv2.warpPerspective(rack, matrix, PHOTO, borderMode=cv2.BORDER_REPLICATE)
    image[:] = cv2.blendLinear(seen, image, cover, 1 - cover)
    return corners
