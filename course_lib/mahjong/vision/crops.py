"""Tiles cropped from scenes with their labels, to train and to test a classifier on."""

from collections.abc import Sequence

import numpy as np

from course_lib.arguments import whole_number
from course_lib.files import PathLike
from course_lib.mahjong.notation import TILES
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.images import Box, resize
from course_lib.mahjong.vision.matching import match_faces
from course_lib.mahjong.vision.scenes import Scene, random_scene
from course_lib.mahjong.vision.tile_sets import TileSet, as_tile_set

CROP_WIDTH = 24
CROP_HEIGHT = 32


def cut_crops(image: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """What is in each box, CROP_HEIGHT by CROP_WIDTH."""
    return np.stack([resize(box.cut(image), CROP_WIDTH, CROP_HEIGHT) for box in boxes])


def even_scene(seed: int, tiles: TileSet | PathLike) -> Scene:
    """A small scene with random nuisances, whose 14 tiles are any of the 37 with equal chance."""
    rng = np.random.default_rng([whole_number("seed", seed), 2])
    hand = [TILES[label] for label in rng.permutation(len(TILES))[:14]]
    return random_scene(seed, hand, tiles=tiles, size=(960, 540))


def labelled_crops(scenes: Sequence[Scene]) -> tuple[np.ndarray, np.ndarray]:
    """Every tile of these scenes' hands, and its place in `TILES`."""
    crops = np.concatenate([cut_crops(scene.image, scene.boxes) for scene in scenes])
    return crops, np.array([TILES.index(tile) for scene in scenes for tile in scene.tiles])


def name_by_templates(
    image: np.ndarray, boxes: Sequence[Box], tiles: Sequence[TileSet | PathLike]
) -> list[str]:
    """The templates' name for the tile in each box of one row, to set beside another classifier's."""
    _, matches = match_faces(image, [Face.in_box(Box(*box)) for box in boxes], list(map(as_tile_set, tiles)))
    return [match.tile for match in matches]
