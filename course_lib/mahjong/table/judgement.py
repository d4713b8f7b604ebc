"""What each discard is worth at the table, in points: the hand it may win, less the hand it may pay.

This is the teacher of the table's network. It is slow, because it searches.
"""

import numpy as np

from course_lib.compiler import compiled
from course_lib.mahjong.discard.lookahead import expected_prizes
from course_lib.mahjong.discard.players import Greedy, after_each_discard
from course_lib.mahjong.discard.positions import Positions
from course_lib.mahjong.fast.lookup import improving_draws
from course_lib.mahjong.notation import RED_FIVES
from course_lib.mahjong.shapes import ORPHANS
from course_lib.mahjong.table.view import KIND, View, count

# Round figures, not tuned. A hand is worth twice its solo chance, because others' discards also complete it.
CLOSED_WIN = 2 * 5000
OPEN_WIN = 2 * 2500
DEAL_IN = 6500
TENPAI_AT_THE_END = 2500
DRAWS_AHEAD, DRAWS_AHEAD_OF_RIICHI = 9, 4  # How long a round can be expected to last.


def position_of(view: View) -> Positions:
    """The view as the solo game would see it."""
    hand = count(view.tiles)
    unseen = np.maximum(4 - hand - count(view.seen), 0)
    return Positions(hand[None], unseen[None], np.array([view.wall // 4]), np.array([KIND[view.tiles[-1]]]))


def is_open(view: View) -> bool:
    """Whether the player has called a tile, and so cannot declare riichi."""
    return any(not meld.closed for meld in view.seats[0].melds)


def has_value_triplet(view: View) -> bool:
    """Whether a triplet of value honours already gives the hand a yaku."""
    tiles = [*view.tiles, *(tile for meld in view.seats[0].melds for tile in meld.tiles)]
    return bool(count(tiles)[view.value_honours].max() >= 3)


def safe_against(view: View, other: int) -> np.ndarray:
    """The kinds that a player in riichi cannot win on: their own discards, and all discarded since.

    The rivers do not show the order of play, so this counts turns back from now. A pon that skipped a turn
    can put the count out by one.
    """
    threat = view.seats[other]
    turns = len(threat.river) - 1 - (threat.riichi or 0)
    safe = list(threat.river)
    for place, seat in enumerate(view.seats):
        since = turns + (place > other and view.drawn is not None)
        safe += seat.river[max(len(seat.river) - since, 0) :]
    return count(safe) > 0


@compiled
def chance_of_waiting(safe: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """The chance that a player in tenpai waits on each kind, from the ways to hold each shape of wait."""
    ways = np.zeros(34)
    total = 1e-9
    for kind in range(34):
        rank = kind % 9
        suited = kind < 27
        here = 0.0
        if safe[kind]:
            continue
        copies = np.float64(unseen[kind])
        here += 0.3 * copies  # A lone tile that wants its pair.
        pairs = 0.8 * copies * (copies - 1) / 2  # One of two pairs: the other one shares the shape.
        if suited and 0 < rank < 8:
            here += 0.2 * unseen[kind - 1] * unseen[kind + 1]  # The middle of a run.
        if suited and rank in (2, 6):
            step = -1 if rank == 2 else 1
            here += 0.2 * unseen[kind + step] * unseen[kind + 2 * step]  # 1-2 or 8-9.
        if suited and rank < 6 and not safe[kind + 3]:
            both_sides = unseen[kind + 1] * unseen[kind + 2]  # If either end is safe, so is the other: suji.
            here += both_sides
            ways[kind + 3] += both_sides
        ways[kind] += here + pairs
        total += here + pairs / 2
    return ways / total


def danger(view: View) -> np.ndarray:
    """The chance that each kind deals in to a riichi. A dealer is paid more, and counts 1.5 times."""
    chances = np.zeros(34)
    if view.threats:
        unseen = position_of(view).unseen[0]
        for other in view.threats:
            stake = 1.5 if view.seats[other].wind == 0 else 1.0
            chances += stake * chance_of_waiting(safe_against(view, other), unseen)
    return chances


def worth(view: View) -> np.ndarray:
    """What each tile adds to a win, as a share of a plain one. A tile that would leave no yaku spoils it."""
    bonus = np.bincount(view.dora, minlength=34).astype(float)
    hand = count(view.tiles)
    for red in set(RED_FIVES) & set(view.tiles):
        bonus[KIND[red]] += 1 / hand[KIND[red]]
    bonus *= 0.6 if is_open(view) else 0.4
    np.add.at(bonus, view.value_honours, 0.08)
    if is_open(view) and not has_value_triplet(view):
        bonus[list(ORPHANS)] = -9
    return bonus


def hopes(view: View) -> np.ndarray:
    """The points that the hand can hope for after each discard, were it safe."""
    now = position_of(view)
    bonus = worth(view)
    draws = np.minimum(now.draws_left, DRAWS_AHEAD_OF_RIICHI if view.threats else DRAWS_AHEAD)
    points = expected_prizes(now.hand, now.unseen, draws, bonus[None], np.array([1, 0, 0, 0]))[0]
    points *= (OPEN_WIN if is_open(view) else CLOSED_WIN) * (1.3 if view.seats[0].wind == 0 else 1)
    if not points.any():  # Too far from a win to search: a few points, shared out as greedy would.
        greedy = Greedy().scores(now)[0] - 40 * bonus
        points = 10 * np.exp((greedy - greedy.max()) / 60)
    own_river = sum(1 << kind for kind in {KIND[tile] for tile in view.seats[0].river})
    for kind in np.flatnonzero(after_each_discard(now.hand, now.unseen)[0][0] == 0):
        hand = now.hand[0].copy()
        hand[kind] -= 1
        if improving_draws(hand)[1] & (own_river | 1 << int(kind)):
            points[kind] *= 0.4  # Furiten: only a tsumo can win.
        points[kind] += TENPAI_AT_THE_END / (1 + now.draws_left[0]) ** 2
    return points


def judge(view: View) -> np.ndarray:
    """The worth in points of discarding each kind. Folding is just risk that outweighs hope."""
    return hopes(view) - DEAL_IN * danger(view)
