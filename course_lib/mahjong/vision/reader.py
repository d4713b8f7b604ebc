"""`read_hand`: find every face, name each, group them, and say what is in doubt."""

from collections import Counter

import numpy as np
from threadpoolctl import ThreadpoolController

from course_lib.files import PathLike
from course_lib.mahjong.vision.doubts import SAME_PAPER, Verdict
from course_lib.mahjong.vision.images import Source, load_image
from course_lib.mahjong.vision.layout import Layout, likely_layouts
from course_lib.mahjong.vision.melds import names_of
from course_lib.mahjong.vision.naming import BLANK, Named, find_tiles
from course_lib.mahjong.vision.reading import NoHandFound, Reading
from course_lib.mahjong.vision.rows import ALIKE, Row
from course_lib.mahjong.vision.teaching import with_templates
from course_lib.mahjong.vision.tile_sets import TileSet, as_tile_set

Art = TileSet | PathLike
GREYED = 0.82  # A client greys a tile to less than this share of its brightness,
CLEAR = 0.93  # and leaves the others above this,
EVEN = 0.006  # all alike to within this. Light on real tiles is never so even.
NEAR = 3.2  # In tiles. A pung of white dragons has ink within this distance, if any meld lies beside it.
_THREADS = ThreadpoolController()


def read_hand(screenshot: Source, tiles: Art | list[Art] | None = None) -> Reading:
    """Read the player's hand, their melds and the other tiles from a screenshot or a photograph.

    Give a path, a file's bytes or a BGR array. `tiles` adds a game's own art, or a list of sets to choose
    from, to what the reader knows. Check `sure` before trusting the hand. With none, `NoHandFound` is raised.
    """
    image = load_image(screenshot)
    if isinstance(tiles, list) and not tiles:
        raise ValueError("tiles is an empty list. Give at least one tile set, or None for any art.")
    sets = [] if tiles is None else list(map(as_tile_set, tiles if isinstance(tiles, list) else [tiles]))
    # The matrices are small. More threads gain nothing on them, and spin on every core between products.
    with _THREADS.limit(limits=1, user_api="blas"):
        layout = _choose(image, sets)
    return _reading(image, layout)


def _choose(image: np.ndarray, sets: list[TileSet]) -> Layout:
    blanks = None
    for layout in likely_layouts(image, find_tiles(image)):
        if sets:
            layout = with_templates(image, layout, sets)
        if not _are_tiles(layout.hand.tiles):
            continue
        if any(each.tile != BLANK for each in layout.hand.tiles) or layout.melds:
            return layout
        blanks = blanks or layout  # Empty boxes on a web page look the same, so any other row is better.
    if blanks:
        return blanks
    raise NoHandFound(
        "No hand was found. It should be a row of tiles, each at least 20 pixels wide. "
        "Crop the picture closer. If the tiles look unusual, teach them to the reader as a tile set."
    )


def _are_tiles(row: list[Named]) -> bool:
    """False for a row of keys, buttons or empty boxes."""
    most = max(Counter(each.tile for each in row).values())
    return 2 * sum(each.known for each in row) >= len(row) and most <= 6


def _reading(image: np.ndarray, layout: Layout) -> Reading:
    hand = layout.hand
    verdict = Verdict(image, layout)
    names = [each.tile for each in hand.tiles]
    melds = layout.melds
    in_melds = [tile for meld in melds for tile in meld]
    seen = _in_view(image, [tile for tile in layout.others if tile not in in_melds])
    return Reading(
        tiles=names,
        drawn=names[-1] if verdict.has_drawn else None,
        boxes=[face.box for face in hand.faces],
        confidence=verdict.confidence,
        doubts=verdict.doubts,
        notes=verdict.notes,
        image=image,
        melds=[names_of(meld) for meld in melds],
        seen=[each.tile for each in seen],
        greyed=_greyed(image, hand),
        outlines={
            "hand": list(zip(names, hand.faces, strict=True)),
            "melds": [(each.tile, each.face) for each in in_melds],
            "seen": [(each.tile, each.face) for each in seen],
        },
    )


def _in_view(image: np.ndarray, tiles: list[Named]) -> list[Named]:
    """The sure ones, from the top of the picture down."""
    inked = [each for each in tiles if each.sure and each.tile != BLANK]
    blanks = [each for each in tiles if each.sure and each.tile == BLANK]
    blanks = [blank for blank in blanks if _is_white_dragon(image, blank, inked)]
    return sorted(inked + blanks, key=lambda each: (each.face.centre.imag, each.face.centre.real))


def _is_white_dragon(image: np.ndarray, blank: Named, inked: list[Named]) -> bool:
    """A tile's back, its side and an empty box look blank too. So it must be like a tile with ink near it."""
    face = blank.face
    near = [each.face for each in inked if abs(each.face.centre - face.centre) < NEAR * face.size]
    alike = [other for other in near if 1 / ALIKE < other.size / face.size < ALIKE]
    paper = face.paper(image)
    return any(np.abs(other.paper(image) - paper).max() < SAME_PAPER for other in alike[:3])


def _greyed(image: np.ndarray, hand: Row) -> list[int]:
    """The places of the tiles that a client has dimmed, because the rules forbid discarding them."""
    if not hand.is_ruled:
        return []
    # A tile that is tinted keeps its brightest colour.
    papers = np.array([face.paper(image).max() for face in hand.faces])
    shares = papers / max(papers.max(), 1)
    clear = shares[shares > GREYED]
    if not len(clear) or np.median(np.abs(clear - np.median(clear))) > EVEN or np.median(clear) < CLEAR:
        return []
    return np.flatnonzero(shares <= GREYED).tolist()
