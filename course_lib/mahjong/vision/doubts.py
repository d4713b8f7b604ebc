"""The reader's last step: every reason not to trust a row, in words."""

from collections import Counter

import numpy as np

from course_lib.mahjong.notation import HAND_SIZES
from course_lib.mahjong.vision.layout import Layout
from course_lib.mahjong.vision.matching import BLANK, Match
from course_lib.mahjong.vision.reading import SURE, Reading
from course_lib.mahjong.vision.rows import Row, Slot

LEAST_SCORE = 0.72  # A tile is sure with at least this correlation,
LEAST_LEAD = 0.3  # and this lead over every rival.
FOREIGN_LEAD = 0.62  # The lead asked of art unlike the set's, or of a tile with something on it.
MOST_FLAW = 0.3  # With kinds missing from the set, any local difference larger than this may be one of them.
APART = 0.03  # A gap wider than the others by this share of the pitch is a real one.
HOLE = 0.25
GREYSCALE = "The picture is greyscale, so red fives cannot be told apart from plain ones."


def confidence(match: Match, usual_score: float, complete: bool = True) -> float:
    """A grade from 0 to 1, by the weakest of the evidence. It is SURE at each threshold."""
    trust = min(np.interp(usual_score, (0.89, 0.95), (0, 1)), np.interp(match.flaw, (0.75, 1.1), (1, 0)))
    least_lead = FOREIGN_LEAD + trust * (LEAST_LEAD - FOREIGN_LEAD)
    grades = [
        np.interp(match.score, (0.3, LEAST_SCORE, 1), (0, SURE, 1)),
        np.interp(match.lead, (0, least_lead, 1), (0, SURE, 1)),
        1 if complete else np.interp(match.flaw, (0, MOST_FLAW, 1), (1, SURE, 0)),
    ]
    return float(min(grades))


def legible(slots: list[Slot], layout: Layout) -> bool:
    """Whether a row looks like tiles at all. A short one has more chances to do so by luck."""
    inked = [slot.match for slot in slots if slot.match.tile != BLANK]
    if not inked:
        return len(slots) <= 2 and layout.vouched_for
    if max(Counter(slot.match.tile for slot in slots).values()) > 6:
        return False
    score = float(np.median([match.score for match in inked]))
    if len(inked) > 6:
        return score > 0.75
    if len(slots) <= 2 and layout.plainly_melds:
        return score > 0.6
    return score > (0.8 if layout.melds_seen else 0.86) and max(match.lead for match in inked) > 0.4


def judge(row: Row, slots: list[Slot], layout: Layout, complete: bool, rivalled: bool) -> Reading:
    """The reading of a row, with its doubts."""
    tiles = [slot.match.tile for slot in slots]
    usual_score = float(np.median([slot.match.score for slot in slots]))
    grades = [confidence(slot.match, usual_score, complete) for slot in slots]
    doubts = [_about_tile(place, slots[place].match) for place, grade in enumerate(grades) if grade < SURE]

    def suspect(places: list[int], why: str) -> None:
        doubts.append(why)
        for place in places:
            grades[place] = min(grades[place], 0.9 * SURE)

    kinds = [tile.replace("0", "5") for tile in tiles]
    for kind, copies in Counter(kinds).items():
        if copies > 4:
            places = [place for place, other in enumerate(kinds) if other == kind]
            suspect(places, f"Tiles {_listed(places)} all read as {kind}, and a set has only four.")
    fives = [place for place, kind in enumerate(kinds) if kind in ("5m", "5p", "5s")]
    if fives and not row.colour:
        suspect(fives, f"{GREYSCALE} That concerns tile {_listed(fives)}.")

    gaps = _gaps(slots, row.width)
    holed = max(gaps[:-1], default=0) > HOLE
    drawn = bool(gaps) and gaps[-1] > APART and (len(tiles) % 3 == 2 or holed)
    for place, gap in enumerate(gaps[: len(gaps) - drawn], 1):
        if gap > (3 * APART if place == len(gaps) else HOLE):
            doubts.append(f"There is a hole in the row between tiles {place} and {place + 1}.")
    if len(tiles) not in HAND_SIZES:
        doubts.append(f"{len(tiles)} tiles were found, and no hand has that many. One may be hidden.")
    doubts += _about_ends(row, slots, drawn)
    if len(tiles) < 12 and not layout.melds_add_up and layout.is_table:
        doubts.append(
            f"A hand of {len(tiles)} has called more melds than lie beside it. Tiles may be hidden."
        )
    if set(tiles) == {BLANK}:
        suspect(
            list(range(len(tiles))), "The hand has only blank tiles, which any white rectangle resembles."
        )
    if rivalled:
        doubts.append("Another row of tiles, larger or lower than this one, might be the hand.")
    boxes, notes = [slot.box for slot in slots], [] if row.colour else [GREYSCALE]
    return Reading(tiles, tiles[-1] if drawn else None, boxes, grades, doubts, notes, row.image)


def _about_tile(place: int, match: Match) -> str:
    if match.lead < FOREIGN_LEAD:
        return f"Tile {place + 1} reads as {match.tile}, but might be {match.rival}."
    return (
        f"Tile {place + 1} reads as {match.tile}, but matches poorly. It may be covered, or not in the set."
    )


def _gaps(slots: list[Slot], width: int) -> list[float]:
    """How much further than the pitch each tile stands from the one before, as a share of the pitch."""
    centres = np.array([slot.centre for slot in slots])
    steps = np.diff(centres)
    if len(steps) < 3:
        return (steps / (1.06 * width) - 1).tolist()
    regular = np.abs(steps[:-1] / np.sort(steps[:-1])[len(steps) // 2 - 1] - 1) < 0.2
    pitch = steps[:-1][regular].mean()
    if regular.all():  # Measured from the whole row, the last gap escapes its neighbour's rounding.
        steps[-1] = centres[-1] - np.mean(centres[:-1] - pitch * np.arange(1 - len(steps), 1))
    return (steps / pitch - 1).tolist()


def _about_ends(row: Row, slots: list[Slot], drawn: bool) -> list[str]:
    """A row may go on under a window, or past the picture's edge."""
    first, last, width = slots[0].box, slots[-1].box, row.width
    doubts = []
    steps = (0.15, 0.5, 0.9)  # Far enough to cross the gap before a drawn tile.
    before = [(first.x - (step + 0.25) * width, first.x - step * width) for step in steps]
    before = before if len(slots) == 1 else before[:1]
    if len(slots) < 13 and (first.x < width / 4 or any(row.has_paper(*span) for span in before)):
        doubts.append("The row may go on to the left of tile 1, where something cuts it off.")
    beyond = [(last.right + step * width, last.right + (step + 0.25) * width) for step in steps]
    at_edge = len(slots) < 13 and last.right > row.image.shape[1] - width / 4
    if len(slots) < 14 and not drawn and (at_edge or any(row.has_paper(*span) for span in beyond)):
        doubts.append(f"The row may go on to the right of tile {len(slots)}, where something cuts it off.")
    return doubts


def _listed(places: list[int]) -> str:
    return ", ".join(str(place + 1) for place in places)
