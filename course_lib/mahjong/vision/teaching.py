"""What a tile set adds to the network's names. It settles doubts, and corrects only where it fits closely."""

from collections.abc import Sequence

import numpy as np

from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.layout import Layout
from course_lib.mahjong.vision.matching import Match, TileArt, match_faces
from course_lib.mahjong.vision.naming import DOUBTED, Named
from course_lib.mahjong.vision.rows import Row

SAME_ART = 0.9  # A template with this correlation is of the face's own art,
SAME_PICTURE = 0.97  # and with this it is the very tile that was taught.


def with_templates(image: np.ndarray, layout: Layout, sets: Sequence[TileArt]) -> Layout:
    """The layout, with the templates' opinion on the hand, and on any other tile that is in doubt."""
    hand = _renamed(image, layout.hand.tiles, layout.hand.even_faces, sets)
    corrected = {old.tile for old, new in zip(layout.hand.tiles, hand, strict=True) if old.tile != new.tile}
    unsure = [each for each in layout.others if not each.sure or each.tile in corrected]
    renamed = dict(zip(unsure, _renamed(image, unsure, [each.face for each in unsure], sets), strict=True))
    others = [renamed.get(each, each) for each in layout.others]
    rows = [Row([renamed.get(each, each) for each in row.tiles], row.way) for row in layout.rows]
    return Layout(Row(hand, layout.hand.way), others, rows)


def _renamed(
    image: np.ndarray, tiles: list[Named], faces: list[Face], sets: Sequence[TileArt]
) -> list[Named]:
    if not tiles:
        return []
    art, matches = match_faces(image, faces, sets)
    return [_weigh(named, match, art) for named, match in zip(tiles, matches, strict=True)]


def _weigh(named: Named, match: Match, art: TileArt) -> Named:
    """The network's name or the templates'."""
    matched = named._replace(tile=match.tile, rival=match.rival, confidence=match.confidence)
    if match.tile == named.tile:
        return max(named, matched, key=lambda each: each.confidence)
    # If the set lacks the network's tile, the templates have not weighed it, and may offer only its twin.
    weighed = named.tile in art.pictures or not named.known
    if matched.sure and match.score > SAME_PICTURE:
        return matched
    if matched.sure and match.score > SAME_ART and weighed:
        if named.confidence > match.confidence:  # Both are sure, and a crop that is a little off can mislead.
            return named._replace(rival=match.tile, confidence=DOUBTED)
        return matched
    if named.sure or not weighed or named.confidence >= match.confidence:
        return named
    return matched._replace(confidence=min(match.confidence, DOUBTED))
