"""The finder sees each tile alone. A row shows where it has misjudged one, or missed one."""

import statistics
from collections.abc import Sequence

import numpy as np

from course_lib.mahjong.notation import HAND_SIZES
from course_lib.mahjong.vision.faces import Face, distances
from course_lib.mahjong.vision.naming import BLANK, DOUBTED, LIKELY, NOTHING, Named, name_faces
from course_lib.mahjong.vision.rows import Row, median_of

MISSHAPEN = 0.13  # A face is misjudged if an edge differs from its neighbours' by this share of its length.
SEAM = 1.04  # From one centre to the next is a little more than a face's width.
DRAWN_STEP = 1.3  # In widths. A drawn tile may stand this far from the last one.
LIFT = 0.3  # In heights. A client raises the tile under the mouse by as much as this.
PALER = 40  # In levels of 255.
UNEVEN = 1.3  # If the widest face of a row is this much wider than the narrowest, it may hold two tiles.
NARROW, BROAD = 0.58, 0.85  # A face's width, as a share of its height, lies between these.
IN_LINE = 0.15  # In heights. A face that is nearer than this to a row's line may be part of it.
LONGEST = 18  # A hand, four kongs and all, has no more tiles.


def recounted(image: np.ndarray, hand: Row, others: Sequence[Named]) -> Row:
    """The row cut into a larger number of equal parts, if the namer is then sure of every one.

    Where tiles have no seams, the finder takes one and a half of them for one, and so counts too few.
    """
    widths = [abs(face.across) for face in hand.faces]
    if len(hand) < 3 or max(widths) < UNEVEN * min(widths):
        return hand
    start, end = _ends(hand, others)
    for count in range(len(hand) + 1, max(HAND_SIZES) + 1):
        across = (end - start) / count
        if not NARROW < abs(across / hand.usual.down) < BROAD:
            continue
        parts = [Face(start + (place + 0.5) * across, across, hand.usual.down) for place in range(count)]
        tiles = name_faces(image, parts)
        # A stretch of pale cloth between two tiles would pass for a blank one.
        blanks = sum(tile.tile == BLANK for tile in tiles)
        if all(tile.sure for tile in tiles) and blanks <= sum(tile.tile == BLANK for tile in hand.tiles):
            return Row(tiles, hand.way)
    return hand


def _ends(hand: Row, others: Sequence[Named]) -> tuple[complex, complex]:
    """Where the row begins and ends, with any faces that touch it but were too misshapen to join it."""
    below = hand.locate(others)[1]
    in_line = [tile for tile, low in zip(others, below, strict=True) if abs(low) < IN_LINE]
    start = hand.faces[0].centre - hand.faces[0].across / 2
    end = hand.faces[-1].centre + hand.faces[-1].across / 2
    faces = Row(in_line, hand.way).faces if in_line else []
    for face in sorted(faces, key=lambda face: abs(face.centre - hand.usual.centre)):
        left = face.centre - face.across / 2
        right = face.centre + face.across / 2
        if _ahead(left, start, hand) > 0 and _ahead(right, start, hand) < face.size / 2:
            start = left
        if _ahead(end, right, hand) > 0 and _ahead(end, left, hand) < face.size / 2:
            end = right
    return start, end


def _ahead(here: complex, there: complex, row: Row) -> float:
    """How many pixels further along the row `there` is than `here`."""
    return ((there - here) / row.way).real


def evened(image: np.ndarray, hand: Row) -> Row:
    """The row, with each tile that is misshapen or in doubt cut again, in the shape of its neighbours.

    The upper two rows of a nine of circles make a perfect six, so a misshapen face is not to be trusted.
    """
    upright = [place for place, lies in enumerate(hand.sideways) if not lies]
    if len(upright) < 3:
        return hand
    tiles = list(hand.tiles)
    for place, face in enumerate(hand.faces):
        others = sorted((other for other in upright if other != place), key=lambda other: abs(other - place))
        near = [hand.faces[other] for other in others[:3]]
        across = median_of(each.across for each in near)
        down = median_of(each.down for each in near)
        if hand.sideways[place] and face.size > (1 - MISSHAPEN) * Face(0, across, down).size:
            continue
        misshapen = max(abs(face.across / across - 1), abs(face.down / down - 1)) > MISSHAPEN
        if misshapen or not tiles[place].sure:
            # It may stand where it was found, as a raised tile does, or in line with its neighbours.
            off_line = statistics.median(((each.centre - face.centre) / hand.way).imag for each in near)
            in_line = face.centre + down * off_line / (down / hand.way).imag
            looks = name_faces(
                image, [Face(centre, across, down, face.heat) for centre in (face.centre, in_line)]
            )
            tiles[place] = _settle(looks if misshapen else [tiles[place], *looks], tiles[place])
    return Row(tiles, hand.way)


def _settle(looks: list[Named], first: Named) -> Named:
    """The surest of several looks at one tile. It is in doubt if another favours a different name."""
    best = max(looks, key=lambda look: look.confidence)
    if first.tile == best.tile and first.confidence > best.confidence:
        best = best._replace(rival=first.rival, confidence=first.confidence)
    if not best.sure and first in looks:
        return first
    for look in looks:
        if look.tile != best.tile and look.confidence > LIKELY:
            return best._replace(rival=look.tile, confidence=min(best.confidence, DOUBTED))
    return best


def completed(image: np.ndarray, hand: Row, others: Sequence[Named], has_room: bool) -> Row:
    """The row with any tile that the finder missed: the namer looks in each empty place next to it.

    If the hand `has_room`, even something that only may be a tile is added, and puts the hand in doubt.
    """
    while len(hand) < LONGEST and (has_room or not hand.last_apart):
        found = name_faces(image, _empty_places(image, hand, others))
        faces = [tile for tile in found if tile.tile != BLANK and tile.rival != NOTHING]
        faces += [tile for tile in found if tile.tile == BLANK and hand.is_ruled and _stands_out(image, tile)]
        likely = [tile for tile in faces if tile.sure or (has_room and tile.known and len(hand) > 2)]
        if not likely:
            break
        tiles = [*hand.tiles, max(likely, key=lambda tile: tile.confidence)]
        hand = Row([tiles[index] for index in np.argsort(hand.locate(tiles)[0])], hand.way)
        has_room = has_room and len(hand) < max(HAND_SIZES)
    return hand


def _stands_out(image: np.ndarray, blank: Named) -> bool:
    """Any pale ground looks like a blank tile. A real one is paler than what lies just above it."""
    face = blank.face
    above = face._replace(centre=face.centre - 1.3j * face.box.height)
    is_inside = above.centre.imag > 0
    return blank.sure and is_inside and face.paper(image).min() > above.paper(image).min() + PALER


def _empty_places(image: np.ndarray, hand: Row, others: Sequence[Named]) -> list[Face]:
    """The places in the picture, next to a tile of the row, where there is room for one more."""
    gaps = [np.inf, *hand.gaps, np.inf]
    places = []
    for place, face in enumerate(hand.faces):
        shape = hand.usual if hand.is_ruled or hand.sideways[place] else face
        step = hand.way * SEAM * (abs(face.across) + abs(shape.across)) / 2
        if gaps[place] > 1.6:  # A smaller gap has one place, which the tile before has given.
            places.append(Face(face.centre - step, shape.across, shape.down, heat=0))
        if gaps[place + 1] > 0.7:
            places.append(Face(face.centre + step, shape.across, shape.down, heat=0))
    if hand.is_ruled and len(hand) % 3 == 1:
        beyond = hand.usual.across * (hand.locate(hand.tiles[-1:])[0][0] + DRAWN_STEP)
        places.append(hand.usual._replace(centre=hand.usual.centre + complex(beyond), heat=0))
        if len(hand) == 1:  # With no neighbour, nothing shows whether it is raised.
            places.append(places[-1]._replace(centre=places[-1].centre + LIFT * hand.usual.down))
    taken = np.array(
        [tile.face.centre for tile in others if tile.sure and tile.face.size > 0.8 * hand.size], complex
    )
    height, width = image.shape[:2]
    inside = [place for place in places if 0 < place.centre.real < width and 0 < place.centre.imag < height]
    return [place for place in inside if not (distances(taken, place) < 0.7).any()]
