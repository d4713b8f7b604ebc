"""A game's tile art: one picture for each tile."""

import functools
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from course_lib.arguments import whole_number
from course_lib.files import PathLike, delete, write_atomically
from course_lib.mahjong.notation import KINDS, TILES, format_tiles, parse_tile, plain_tile
from course_lib.mahjong.vision.cutting import cut_tiles
from course_lib.mahjong.vision.images import SUFFIXES, Source, load_image, resize, save_image
from course_lib.paths import IMAGES

TILE_SETS = ("classic", "numbered", "bold", "modern")
LARGEST = 400  # Pixels of height. A larger picture is stored at this size.
UNFINISHED = "unfinished.txt"  # Tells a set that was saved in part from one that has lost a picture.
UNFINISHED_TEXT = "While this file is here, the set loads with tiles missing.\n"


class TileSet:
    """Pictures of tiles, by name. They may be of any size, with or without the tile's border."""

    def __init__(self, pictures: Mapping[str, Source], name: str = "tiles") -> None:
        loaded = {parse_tile(tile): _prepare(tile, source) for tile, source in pictures.items()}
        if not set(loaded) - {"5z"}:
            raise ValueError("A tile set needs a picture of at least one tile that is not blank.")
        self.name = name
        self.pictures = {tile: loaded[tile] for tile in TILES if tile in loaded}

    @classmethod
    def load(cls, folder: PathLike = "classic", partial: bool = False) -> "TileSet":
        """One of the course's sets by name, or a folder of pictures named like `1m.png` or `east.jpg`.

        Red fives are optional. Other tiles may be missing if the set was saved so, or with `partial=True`.
        """
        if isinstance(folder, str) and folder in TILE_SETS:
            return _shipped(folder)
        path = Path(folder).expanduser()
        found = picture_files(path)
        missing = [tile for tile in KINDS if tile not in found]
        if missing and not (found and (partial or (path / UNFINISHED).exists())):
            raise ValueError(
                f"{path} has no picture of {', '.join(missing)}. Add them, named like {missing[0]}.png"
                + (", or load what there is with partial=True." if found else ".")
            )
        return cls(found, path.name)

    @classmethod
    def from_screenshots(cls, hands: Mapping[PathLike, str] | list[tuple[Source, str]]) -> "TileSet":
        """Cut a set out of screenshots, given with the hand in each, typed from left to right."""
        pairs = hands.items() if isinstance(hands, Mapping) else hands
        return cls(cut_tiles(pairs), "from screenshots")

    @property
    def missing(self) -> list[str]:
        """The kinds that have no picture yet."""
        return [tile for tile in KINDS if tile not in self.pictures]

    def picture(self, tile: str, width: int | None = None, height: int | None = None) -> np.ndarray:
        """A tile as BGR, at any size. Without a picture of a red five, it is the plain one in red ink."""
        tile = parse_tile(tile)
        plain = plain_tile(tile)
        if tile not in self.pictures and plain not in self.pictures:
            raise ValueError(f"The tile set {self.name!r} has no picture of {tile}.")
        picture = self.pictures[tile] if tile in self.pictures else reddened(self.pictures[plain])
        width = picture.shape[1] if width is None else whole_number("width", width, 1, 4000)
        height = max(round(width * picture.shape[0] / picture.shape[1]), 1) if height is None else height
        return resize(picture, width, whole_number("height", height, 1, 8000))

    def save(self, folder: PathLike) -> None:
        """Write the pictures into a folder, for `TileSet.load`."""
        path = Path(folder).expanduser()
        for tile, picture in self.pictures.items():
            save_image(path / f"{tile}.png", picture)
        if self.missing:
            write_atomically(path / UNFINISHED, UNFINISHED_TEXT)
        else:
            delete(path / UNFINISHED)

    def __repr__(self) -> str:
        lacks = f", lacking {format_tiles(self.missing)}" if self.missing else ""
        return f"TileSet({self.name!r}, {len(self.pictures)} pictures{lacks})"


def picture_files(path: Path) -> dict[str, Path]:
    """Each tile's file in a folder, in whichever spelling it is named."""
    try:
        files = sorted(file for file in path.iterdir() if file.suffix.lower() in SUFFIXES)
    except OSError as error:
        raise ValueError(
            f"Cannot open the folder {path}: {error.strerror}. "
            f"Give a folder of tile pictures, or one of {', '.join(TILE_SETS)}."
        ) from None
    found: dict[str, Path] = {}
    for file in files:
        try:
            tile = parse_tile(file.stem.replace("_", " ").replace("-", " "))
        except ValueError:
            continue  # The back of a tile, a flower, a thumbnail.
        if found.setdefault(tile, file) != file:
            raise ValueError(f"{found[tile].name} and {file.name} are both {tile}. Remove one.")
    return found


def as_tile_set(tiles: TileSet | PathLike) -> TileSet:
    """A set, from itself, its name or its folder."""
    if not isinstance(tiles, TileSet | str | Path):
        raise ValueError(
            f"tiles must be a TileSet, a folder or one of {', '.join(TILE_SETS)}, not {tiles!r:.60}."
        )
    return tiles if isinstance(tiles, TileSet) else TileSet.load(tiles, partial=True)


@functools.cache
def _shipped(name: str) -> TileSet:
    return TileSet.load(IMAGES / "tiles" / name)


def _prepare(tile: str, source: Source) -> np.ndarray:
    picture = load_image(source, behind=255)
    height, width = picture.shape[:2]
    if min(height, width) < 12:
        raise ValueError(
            f"The picture of {tile} is {width} by {height} pixels. It needs at least 12 each way."
        )
    return (
        resize(picture, max(width * LARGEST // height, 12), LARGEST) if height > LARGEST else picture.copy()
    )


def reddened(picture: np.ndarray) -> np.ndarray:
    """A tile with all of its ink made red."""
    paper = np.percentile(picture, 80, axis=(0, 1))
    ink = np.clip(1.2 * (1 - picture / np.maximum(paper, 1)).max(axis=2, keepdims=True), 0, 1)
    return (paper * (1 - ink * np.array([0.9, 0.9, 0.15]))).astype(np.uint8)
