"""Telling called melds from the hand, and cutting a line of them into sets."""

import itertools
from collections.abc import Sequence

from course_lib.mahjong.notation import HAND_SIZES, kind_of, plain_tile
from course_lib.mahjong.vision.naming import Named
from course_lib.mahjong.vision.rows import ALIKE, APART, Row

HONOURS = kind_of("1z")
HOLE = 0.6  # In widths. A narrower gap could not have held a tile.
WIDE = 1.3  # In widths. No drawn tile stands further from its hand.
FACE_DOWN = 1.7  # In tiles, from one centre to the next. There is then room for a tile's back between them.


def melds_called(row: Row) -> int:
    """How many melds a hand of this length has."""
    return max(4 - len(row) // 3, 0)


def is_meld(tiles: Sequence[Named]) -> bool:
    """Whether they are three or four of a kind, or a run of three in any order."""
    kinds = sorted(kind_of(each.tile) for each in tiles)
    if len(kinds) < 3 or not all(each.known for each in tiles):
        return False
    first = kinds[0]
    is_run = kinds == [first, first + 1, first + 2] and first < HONOURS and first % 9 < 7
    return is_run or (len(kinds) <= 4 and kinds[-1] == first)


def cut_melds(tiles: Sequence[Named]) -> list[list[Named]]:
    """The melds that take in the most of these tiles, which lie in this order."""
    best: list[list[list[Named]]] = [[]]  # best[n] is the answer for the first n tiles.
    for end in range(1, len(tiles) + 1):
        choices = [best[end - 1]]
        for start in range(max(end - 4, 0), end - 1):
            if is_meld(tiles[start:end]) or _is_closed_kong(tiles, start, end):
                choices.append([*best[start], list(tiles[start:end])])
        best.append(max(choices, key=lambda melds: sum(map(len, melds))))
    return best[-1]


def _is_closed_kong(tiles: Sequence[Named], start: int, end: int) -> bool:
    """Two equal tiles with room for a back on each side, as four that were never discarded are shown."""
    pair = tiles[start:end]
    if len(pair) != 2 or not all(each.sure for each in pair):
        return False
    first, second = pair
    step = abs(second.face.centre - first.face.centre)
    touch = all(abs(step / abs(each.face.across) - 1) < APART for each in pair)
    around = [*tiles[max(start - 1, 0) : start], *tiles[end : end + 1]]
    steps_away = [abs(other.face.centre - each.face.centre) / step for other in around for each in pair]
    return kind_of(first.tile) == kind_of(second.tile) and touch and min(steps_away, default=2) > FACE_DOWN


def names_of(meld: Sequence[Named]) -> list[str]:
    """A meld's tiles. The two that a closed kong hides are like those that it shows."""
    names = [each.tile for each in meld]
    return names if len(names) > 2 else names + 2 * [plain_tile(names[0])]


def are_melds(tiles: Sequence[Named]) -> bool:
    """Whether these tiles make melds of three or four, with none left over."""
    return sum(len(meld) for meld in cut_melds(tiles) if len(meld) > 2) == len(tiles)


def is_place_of_discard(row: Row, place: int) -> bool:
    """Some clients leave a gap where the discard was. Whether the gap before this place could be that."""
    return len(row) % 3 == 1 and row.is_ruled and abs(row.gaps[place - 1] - 1) < APART


def has_won(row: Row) -> bool:
    """Whether the last tile lies on its side, as a winning tile does."""
    return row.sideways[-1] and len(row) % 3 == 2


def without_melds(row: Row) -> Row:
    """The part of a row that is most like a hand. Melds, or other things, may lie at either end."""
    groups = _pieces(row)
    spans = itertools.combinations(range(len(groups) + 1), 2)
    hands = []
    for first, last in spans:
        hand = row.part(groups[first].start, groups[last - 1].stop)
        left = sum(_cost_of_leaving(group, row, hand, row.gaps[group.stop - 1]) for group in groups[:first])
        right = sum(_cost_of_leaving(group, row, hand, row.gaps[group.start - 1]) for group in groups[last:])
        hands.append((_cost_as_hand(hand) + left + right, -len(hand), first, hand))
    return min(hands)[-1]


def _pieces(row: Row) -> list[range]:
    """The row's groups. Anything that is no tile, at an end of a group, is a piece of its own."""
    cuts = {len(row)}
    for group in row.groups:
        known = [place for place in group if row.tiles[place].known] or group
        cuts |= {group.start, known[0], known[-1] + 1}
    return [range(start, end) for start, end in itertools.pairwise(sorted(cuts))]


# The costs count what would have to be explained away. One called meld with no tile on its side, or two,
# cost less than a gap in the hand. More of them are likelier to be a winning hand, laid out in its sets.
ODD_LENGTH, LYING_TILE, GAP, NO_TILE = 1.5, 2, 1.5, 0.3
UPRIGHT_MELDS, PART_OF_MELDS, STRAY_TILES = 0.6, 1.4, 10


def _cost_as_hand(row: Row) -> float:
    cuts = [group.start for group in row.groups[1:]]
    if cuts[-1:] == [len(row) - 1] and row.gaps[-1] < WIDE:
        cuts.pop()  # Before the drawn tile.
    has_gap = len(cuts) > 1 or any(not is_place_of_discard(row, place) for place in cuts)
    return (
        ODD_LENGTH * (len(row) not in HAND_SIZES)
        + LYING_TILE * (sum(row.sideways) - has_won(row))
        + GAP * has_gap
    )


def _cost_of_leaving(group: range, row: Row, hand: Row, gap: float) -> float:
    tiles = row.tiles[group.start : group.stop]
    if not any(each.known for each in tiles):
        # It may be a covered tile of the hand, unless the hand is whole without it or it stands well clear.
        is_apart = len(hand) % 3 == 2 or gap > WIDE or (gap > row.apart and len(tiles) > 1)
        return NO_TILE if is_apart and any(each.known for each in hand.tiles) else STRAY_TILES
    if gap <= row.apart:
        return STRAY_TILES
    if all(ALIKE * each.face.size < hand.size for each in tiles):
        return 0
    if gap > 1 - APART and _is_closed_kong(tiles, 0, len(tiles)):
        return UPRIGHT_MELDS
    if 3 <= len(tiles) <= 4 * melds_called(hand) + 4:
        if 5 * sum(row.sideways[place] for place in group) >= len(tiles):  # Each called meld has one.
            return 0
        if are_melds(tiles) and len(tiles) // 3 <= melds_called(hand):
            return UPRIGHT_MELDS
    # A picture that is cropped to the hand may show a part of its melds.
    is_whole = hand.is_ruled and len(hand) % 3 == 2 and hand.gaps[-1] > hand.apart
    return PART_OF_MELDS if is_whole and gap < HOLE and len(tiles) < 3 * melds_called(hand) else STRAY_TILES
