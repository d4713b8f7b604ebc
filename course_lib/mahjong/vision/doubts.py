"""Doubt: every reason not to trust a hand, and what to do about each."""

from collections import Counter

import cv2
import numpy as np

from course_lib.mahjong.notation import HAND_SIZES, TILES, kind_of, plain_tile
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.layout import SMALLEST_MELD, Layout
from course_lib.mahjong.vision.melds import HOLE, WIDE, are_melds, has_won, is_place_of_discard, melds_called
from course_lib.mahjong.vision.naming import BLANK, DOUBTED, SURE, Named
from course_lib.mahjong.vision.rows import ALIKE, DRAWN, LONGEST_STEP, Row

FAINT_GAP = 0.75  # A gap may have been meant, if it is this share of one that parts two groups.
VERY_CLEAR = 0.9  # A confidence.
NO_HUE = 12  # In levels of 255. Compression alone gives a grey face this much colour.
SAME_PAPER = 30  # In levels of 255: how far the paper of two tiles may differ.
DARKEST_PAPER = 80  # In levels of 255, when a client has greyed it.
SAME_GROUND = 45  # In levels of 255: how far a cloth's colour drifts from place to place.
CUT_OFF = 0.3  # In widths. A tile whose centre is nearer than this to the picture's edge has lost some ink.
STRIP = 4  # In tile heights. A picture that is no higher shows the hand alone, and not the table.
FIVES = ("5m", "5p", "5s", "0m", "0p", "0s")
GREYSCALE = "The picture is greyscale, so red fives cannot be told apart from plain ones."


class Verdict:
    """The `doubts` about a hand, the `notes` that are no doubts, and a confidence for each of its tiles."""

    def __init__(self, image: np.ndarray, layout: Layout) -> None:
        self.image = image
        self.layout = layout
        self.hand = hand = layout.hand
        self.confidence = [tile.confidence for tile in hand.tiles]
        self.doubts: list[str] = []
        self.notes: list[str] = []
        self.suspected: set[int] = set()  # The places of the tiles that a doubt has named.
        holed = max(hand.gaps[:-1], default=0) > HOLE
        self.has_drawn = hand.last_apart and (len(hand) % 3 == 2 or holed)

        self._check_colour()
        self._check_names()
        self._check_order()
        self._check_length()
        self._check_melds()
        if layout.is_rivalled:
            self.doubts.append("Other tiles in the picture might be the hand. Crop the picture to it.")
        self._check_gaps()

    def _suspect(self, places: list[int], why: str) -> None:
        self.doubts.append(why.format(", ".join(str(place + 1) for place in places)))
        self.suspected.update(places)
        for place in places:
            self.confidence[place] = min(self.confidence[place], DOUBTED)

    def _check_names(self) -> None:
        for place, tile in enumerate(self.hand.tiles):
            if not tile.sure and place not in self.suspected:
                self.doubts.append(_about_tile(place + 1, tile))
        kinds = [plain_tile(each.tile) for each in self.hand.tiles]
        for kind, copies in Counter(kinds).items():
            if copies > 4:
                places = [place for place, other in enumerate(kinds) if other == kind]
                self._suspect(
                    places, f"Tiles {{}} all read as {kind}, and a set has only four. Check them by eye."
                )
        if set(kinds) == {BLANK}:
            self._suspect(
                list(range(len(kinds))), "Any white rectangle looks like these blank tiles. Check by eye."
            )

    def _check_colour(self) -> None:
        def is_grey(tile: Named) -> bool:
            return _hue(tile.face.cut(self.image, (20, 28), (0.8, 0.8))) < NO_HUE

        tiles = self.hand.tiles
        greyscale = all(map(is_grey, tiles)) and _hue(self.image[::16, ::16]) < NO_HUE
        if greyscale:
            self.notes.append(GREYSCALE)
        # A strange tile's name means nothing, even if that is a five.
        named = [place for place, each in enumerate(tiles) if each.sure or each.rival in TILES]
        fives = [place for place in named if tiles[place].tile in FIVES and is_grey(tiles[place])]
        if fives:
            why = GREYSCALE if greyscale else "A five without colour may be a red one."
            self._suspect(fives, f"{why} Check tile {{}} by eye.")

    def _check_order(self) -> None:
        """A client sorts the hand by suit. A tile that alone breaks that order must be very clear."""
        held = self.hand.tiles[: len(self.hand) - (len(self.hand) % 3 != 1)]
        suits = [kind_of(each.tile) // 9 for each in held]
        if self.doubts or len(held) < 7 or not self.hand.is_ruled or suits == sorted(suits):
            return
        for place, each in enumerate(held[:-1]):
            rest = suits[:place] + suits[place + 1 :]
            if rest == sorted(rest) and SURE <= each.confidence < VERY_CLEAR:
                self._suspect(
                    [place], f"Tile {{}} reads as {each.tile}, which is out of order. Check it by eye."
                )

    def _check_length(self) -> None:
        """A hand that may go on past what was read is never sure."""
        hand = self.hand
        if len(hand) not in HAND_SIZES:
            self.doubts.append(
                f"{len(hand)} tiles were found, and no hand has that many. See that all are in plain view."
            )
            return
        # A client's melds are told by their size, even if a tile of theirs is missed or misnamed.
        called = melds_called(hand)
        smaller = [tile for tile in self.layout.beside if ALIKE * tile.face.size < hand.size]
        has_melds = len(self.layout.melds) == called or len(smaller) >= 3 * called - 1
        # A gap before the last tile proves no discard, since that tile may have been drawn.
        has_discarded = any(is_place_of_discard(hand, place) for place in range(1, len(hand) - 1))
        is_full = has_melds and (len(hand) % 3 == 2 or has_discarded)
        left = self._room(hand.faces[0], -1)
        right = self._room(hand.faces[-1], 1)
        # Some clients start the hand in the window's bottom left corner, and the drawn tile comes last.
        heights = np.array([hand.usual.centre.imag, len(self.image)]) / abs(hand.usual.down)
        in_corner = hand.is_ruled and heights[1] > STRIP and heights[1] - heights[0] < 1.5
        open_left = left < 1 and not (is_full or (has_melds and in_corner))
        open_right = right < WIDE and not (is_full or (self.has_drawn and hand.is_ruled))
        if open_left or open_right or min(left, right) < CUT_OFF:
            self.doubts.append("The row may go on past the picture's edge. Leave a margin around it.")
        elif (len(hand) < 14 and self._is_crowded(is_full)) or (not is_full and self._paper_goes_on()):
            self.doubts.append(
                "Something at the end of the row may be more of the hand. See that all is in plain view."
            )
        elif not has_melds and (
            self.layout.others or min(self.image.shape[:2]) > STRIP * abs(hand.usual.down)
        ):
            self.doubts.append(
                f"A hand of {len(hand)} has called more melds than lie beside it. See that no tile is hidden."
            )

    def _room(self, face: Face, way: int) -> float:
        """How many widths the picture goes on past a face's centre, along the row."""
        step = way * self.hand.way * abs(face.across)
        height, width = self.image.shape[:2]
        axes = [(face.centre.real, step.real, width), (face.centre.imag, step.imag, height)]
        return min(((size if speed > 0 else 0) - place) / speed for place, speed, size in axes if speed)

    def _is_crowded(self, is_full: bool) -> bool:
        """Whether anything like a tile, but no meld, stands in the row's line near either end."""
        hand = self.hand
        own = [tile for meld in self.layout.melds for tile in meld]
        loose = [
            tile
            for tile in self.layout.others
            if tile not in own and tile.face.size > SMALLEST_MELD * hand.size
        ]
        ends = hand.locate(hand.tiles)[0]
        along, below = hand.locate(loose)
        beyond = np.maximum(ends[0] - along, along - ends[-1])
        for tile, far, low in zip(loose, beyond, below, strict=True):
            alike = ALIKE * tile.face.size > hand.size
            reach = LONGEST_STEP if alike and tile.known else 0 if is_full else 2
            if 0 < far < reach and abs(low) < 0.5:
                return True
        return False

    def _paper_goes_on(self) -> bool:
        """Whether there is paper where the next tile would stand. A blank tile is easily missed."""
        usual = self.hand.usual
        faces = self.hand.faces
        for face, way in ((faces[0], -1), (faces[-1], 1.2)):  # A drawn tile stands a little further.
            place = face.centre + way * usual.across
            colour = self._colour(place)
            is_paper = np.abs(colour - face.paper(self.image)).max() < SAME_PAPER
            is_paper |= way > 0 and np.ptp(colour) < NO_HUE and colour.min() > DARKEST_PAPER
            is_ground = np.abs(colour - self._colour(place - 1.1 * usual.down)).max() < SAME_PAPER
            is_free = all(abs(tile.face.centre - place) > usual.size for tile in self.layout.beside)
            if is_paper and is_free and not is_ground and self._room(face, round(way)) > abs(way):
                return True
        return False

    def _colour(self, place: complex) -> np.ndarray:
        """The usual colour around a place, or at the nearest edge of the picture."""
        side = round(self.hand.size / 2.5)
        height, width = self.image.shape[:2]
        centre = (min(max(place.real, 0), width - 1), min(max(place.imag, 0), height - 1))
        return np.median(cv2.getRectSubPix(self.image, (side, side), centre), axis=(0, 1))

    def _check_melds(self) -> None:
        """On a real table only a gap, or a tile on its side, tells a meld from the hand."""
        hand = self.hand
        lying = [place for place, lies in enumerate(hand.sideways[: len(hand) - has_won(hand)]) if lies]
        if lying:
            self._suspect(
                lying, "Tile {} lies on its side, as in a called meld. Move any melds away from the hand."
            )
        for place, gap in enumerate(hand.gaps, 1):
            if gap < FAINT_GAP * hand.apart or is_place_of_discard(hand, place):
                continue
            if are_melds(hand.tiles[:place]) or are_melds(hand.tiles[place:]):
                self.doubts.append(
                    f"The gap after tile {place} may part melds from the hand. Close it or widen it."
                )
                break
        for meld in self.layout.melds:
            row = Row(meld, hand.way)
            is_marked = any(row.sideways) or ALIKE * row.size < hand.size
            if not is_marked and not (self.has_drawn and hand.is_ruled):
                names = " ".join(tile.tile for tile in meld)
                self.doubts.append(
                    f"{names} is taken for a called meld, but none of it lies on its side. Check by eye."
                )

    def _check_gaps(self) -> None:
        hand = self.hand
        gaps = hand.gaps
        holes = [
            place
            for place, gap in enumerate(gaps, 1)
            if gap > (WIDE if self.has_drawn and place == len(gaps) else HOLE)
        ]
        if not holes and len(hand) % 3 == 1 and hand.last_apart and gaps[-1] > DRAWN + max(0, *gaps[:-1]):
            self.doubts.append(
                "The last tile stands apart as if drawn, so one may be hidden. Try another picture."
            )
        for place in holes:
            where = f"There is a hole in the row between tiles {place} and {place + 1}."
            explained = len(holes) == 1 and is_place_of_discard(hand, place)
            if explained and not self.doubts and self._is_bare(place):
                self.notes.append(f"{where} It is taken for the place of a discard.")
            else:
                self.doubts.append(f"{where} If a tile is hidden there, uncover it.")

    def _is_bare(self, place: int) -> bool:
        """Whether the gap before this place shows the same ground as lies just above the row or beside it."""
        faces = self.hand.faces
        usual = self.hand.usual
        gap = self._colour((faces[place - 1].centre + faces[place].centre) / 2)
        first = faces[0].centre
        last = faces[-1].centre
        around = [first - usual.down, last - usual.down, first - usual.across, last + usual.across]
        return any(np.abs(self._colour(centre) - gap).max() < SAME_GROUND for centre in around)


def _about_tile(place: int, tile: Named) -> str:
    reads = f"Tile {place} reads as {tile.tile}, but"
    if tile.rival in TILES:
        return f"{reads} might be {tile.rival}. Check it by eye, or try a larger, sharper picture."
    return f"{reads} may be covered, or unlike any that the reader knows. Uncover it, or teach the reader."


def _hue(picture: np.ndarray) -> int:
    return int(np.ptp(picture, axis=2).max(initial=0))
