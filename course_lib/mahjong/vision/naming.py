"""Name: what each face shows, and which way up it lies, by a network that needs no tile set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from course_lib.mahjong.notation import TILES
from course_lib.mahjong.vision import layers
from course_lib.mahjong.vision.faces import STRONG, Face, around, distances, find_faces

SURE = 0.5  # A tile with less confidence than this is in doubt.
DOUBTED = 0.9 * SURE  # The most confidence that a tile keeps, once a rule has put it in doubt.
STRANGE, NOTHING = "strange", "nothing"  # A tile that is covered or is none of the 37, and no tile at all.
NAMES = (*TILES, STRANGE, NOTHING)
BLANK = "5z"
CROP = (32, 48)
MARGIN = (1.16, 1.16)  # A crop is larger than the face, since its edges tell a blank tile from no tile.
SURE_CHANCE = 0.85  # The network is sure from here. Few of its right answers come lower, and most wrong ones.
SURE_BIRD = 0.65  # No two sets draw the one of bamboo alike, so it hesitates even when it is right.
SURE_TURN = 0.9
TALL = 1.3  # A face that is so many times as high as it is wide is surely standing.
FAMILIAR = 0.2  # With less confidence than this, the best name means nothing.
LIKELY = 0.3  # With more, it is likelier than all other names together.
OVERLAP = 0.88  # In faces. The centres of two tiles are never nearer than this.
MOST_JOINS = 4  # Each takes a millisecond. They go to the largest faces, as the hand's are.
SMALLEST = 9  # Pixels. A smaller face cannot be named.
HOT = 0.75  # A face with more heat is kept, in doubt, even if the namer sees no tile in it.


class Named(NamedTuple):
    """A face, the best name for it, what else it may be, and a confidence from 0 to 1."""

    face: Face
    tile: str
    rival: str  # Another tile, STRANGE or NOTHING.
    confidence: float
    shows_top: bool = False  # Whether its art tells which way up it lies. If not, the face's top is a guess.

    @property
    def sure(self) -> bool:
        """Whether the name can be trusted."""
        return self.confidence >= SURE

    @property
    def known(self) -> bool:
        """Whether it looks like any of the 37 at all, and not like a flower, a key or an avatar."""
        return self.rival in TILES or self.confidence > FAMILIAR


def levelled(crops: np.ndarray) -> np.ndarray:
    """Crops of floats as the namer takes them, the same in bright light or dim."""
    return crops / (crops.mean(axis=(1, 2, 3), keepdims=True) + 25) - 1


def name_faces(image: np.ndarray, faces: Sequence[Face]) -> list[Named]:
    """The likeliest name for each face. Each comes back turned the right way up."""
    if not faces:
        return []
    faces = [face if face.down.imag >= 0 else face.turned(2) for face in faces]  # Most tiles stand upright.
    crops = np.array([face.cut(image, CROP, MARGIN) for face in faces], np.float32)
    logits = layers.run("namer", levelled(crops))[:, 0, 0]
    chances = softmax(logits[:, : len(NAMES)], axis=1)
    turns = softmax(logits[:, len(NAMES) :], axis=1)
    ranks = np.argsort(-chances[:, : len(TILES)])[:, :2]

    named = []
    for face, chance, turn, (best, second) in zip(
        faces, chances.tolist(), turns.tolist(), ranks.tolist(), strict=True
    ):
        needed = SURE_BIRD if TILES[best] == "1s" else SURE_CHANCE
        grade = float(np.interp(chance[best], (0, needed, 1), (0, SURE, 1)))
        # Art cannot lie across a tall face. It is a word on a blank tile, which looks like two bamboos.
        lies_across = turn[1] + turn[3] > turn[0] + turn[2]
        if lies_across and abs(face.down) > TALL * abs(face.across):
            grade = min(grade, DOUBTED)
        strange, nothing = chance[len(TILES) :]
        rival = NOTHING if nothing > 0.5 else STRANGE if strange + nothing > chance[second] else TILES[second]
        shows_top = max(turn) > SURE_TURN and grade > FAMILIAR
        upright = face.turned(turn.index(max(turn))) if shows_top else face
        named.append(Named(upright, TILES[best], rival, grade, shows_top))
    return named


def find_tiles(image: np.ndarray) -> list[Named]:
    """Every face in a picture, with its name. The namer throws out what the finder took for one."""
    faces = [face for face in find_faces(image) if face.size >= SMALLEST]
    return [tile for tile in _joined(image, name_faces(image, faces)) if _is_upheld(tile)]


def _joined(image: np.ndarray, tiles: list[Named]) -> list[Named]:
    """The finder may take each half of a four of circles for a tile. Faces that overlap are tried as one."""
    doubtful = [tile for tile in tiles if not tile.sure and tile.face.heat > STRONG and tile.rival != NOTHING]
    for tile in sorted(doubtful, key=lambda tile: -tile.face.size)[:MOST_JOINS]:
        centres = np.array([each.face.centre for each in tiles])
        parts = [
            each for each, far in zip(tiles, distances(centres, tile.face), strict=True) if far < OVERLAP
        ]
        if len(parts) < 2 or tile not in parts:
            continue
        (whole,) = name_faces(image, [around([each.face for each in parts])])
        if whole.sure:
            inside = distances(centres, whole.face) < 0.5
            tiles = [whole, *(each for each, gone in zip(tiles, inside, strict=True) if not gone)]
    return tiles


def _is_upheld(tile: Named) -> bool:
    """The less sure one network is that this is a tile, the surer the other must be."""
    if tile.face.heat > HOT:
        return True
    if tile.face.heat > STRONG:
        return tile.rival != NOTHING
    return tile.confidence > (SURE if tile.tile == BLANK else LIKELY)
