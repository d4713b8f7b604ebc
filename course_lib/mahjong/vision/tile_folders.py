"""A tile set that is being taught, and kept in a folder. No picture in it is ever deleted."""

import functools
import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from course_lib.files import delete, patiently, write_atomically
from course_lib.mahjong.notation import KINDS, Tiles, kind_of
from course_lib.mahjong.vision.cutting import Cut, cut_hand, refuse_slips, typical
from course_lib.mahjong.vision.images import save_image
from course_lib.mahjong.vision.matching import match_faces
from course_lib.mahjong.vision.naming import BLANK, SURE
from course_lib.mahjong.vision.tile_sets import UNFINISHED, UNFINISHED_TEXT, TileSet, picture_files

REMOVED = "removed"  # The folder inside the set's that takes what was replaced or removed.


class Changes(NamedTuple):
    """What teaching did to a set. `disputed` are the faces that the network is sure are something else."""

    added: list[str]
    replaced: list[str]
    removed: list[str]
    disputed: list[Cut]


def open_set(folder: Path) -> TileSet | None:
    """The set in a folder, or None while it has nothing to match."""
    has_art = folder.is_dir() and set(picture_files(folder)) - {BLANK}
    return TileSet.load(folder, partial=True) if has_art else None


def teach(folder: Path, image: np.ndarray, hand: Tiles) -> Changes:
    """Add a picture's tiles to the set in a folder. Where the set says otherwise, what is typed now wins."""
    cuts = cut_hand(image, hand, "this picture")
    refuse_slips(cuts)
    known = open_set(folder)
    stored = known.pictures if known else {}
    wanted = {cut.tile for cut in cuts}
    mistaught = set()
    if known:
        # A picture that names its tile already is kept, since it may be sharper than this one.
        _, matches = match_faces(image, [cut.named.face for cut in cuts], [known])
        pairs = zip(cuts, matches, strict=True)
        wanted = {cut.tile for cut, match in pairs if match.tile != cut.tile or match.confidence < SURE}
        wanted |= {cut.tile for cut in cuts if cut.tile not in stored}
        for tile, picture in stored.items():
            twins = {cut.tile for cut in cuts if cut.is_shown_by(picture)}
            if twins and tile not in twins:
                mistaught.add(tile)
        wanted |= mistaught & {cut.tile for cut in cuts}

    for tile in wanted | mistaught:
        _put_away(folder, tile)
    for tile in wanted:
        save_image(folder / f"{tile}.png", typical([cut for cut in cuts if cut.tile == tile]).picture)
    _mark_if_unfinished(folder)
    return Changes(
        added=sorted(wanted - set(stored), key=kind_of),
        replaced=sorted(wanted & set(stored), key=kind_of),
        removed=sorted(mistaught - wanted, key=kind_of),
        disputed=[cut for cut in cuts if cut.named.sure and cut.named.tile != cut.tile],
    )


def remove(folder: Path, tile: str) -> None:
    """Take a tile's picture out of the set in a folder."""
    _put_away(folder, tile)
    _mark_if_unfinished(folder)


def _put_away(folder: Path, tile: str) -> None:
    file = picture_files(folder).get(tile) if folder.is_dir() else None
    if file is None:
        return
    names = (folder / REMOVED / f"{file.stem} ({number}){file.suffix}" for number in itertools.count(1))
    try:
        (folder / REMOVED).mkdir(exist_ok=True)
        unused = next(name for name in names if not name.exists())
        patiently(functools.partial(file.rename, unused))
    except OSError as error:
        raise ValueError(f"Cannot move {file}: {error.strerror}.") from None


def _mark_if_unfinished(folder: Path) -> None:
    if set(KINDS) - set(picture_files(folder)):
        write_atomically(folder / UNFINISHED, UNFINISHED_TEXT)
    else:
        delete(folder / UNFINISHED)
