"""A coach: what each move is worth against an agent, and what the agent's play has given away."""

from typing import NamedTuple

import numpy as np

from course_lib.arguments import one_of, whole_number
from course_lib.files import PathLike
from course_lib.truco import fast
from course_lib.truco.agents.agent import Agent, name_of
from course_lib.truco.agents.players import CERTAIN, check_turn
from course_lib.truco.agents.trained import draw
from course_lib.truco.cards import PLACE, RANK
from course_lib.truco.exact.beliefs import beliefs, by_the_cards
from course_lib.truco.exact.payoffs import for_seat, table_for
from course_lib.truco.exact.policy import Policy
from course_lib.truco.exact.response import by_name
from course_lib.truco.exact.spots import branch, legal_moves
from course_lib.truco.exact.walk import Walk
from course_lib.truco.rules import Rules
from course_lib.truco.view import View
from course_lib.truco.words import move_name

# Work is counted in spots and not in seconds, so that every machine gives the same answer.
MOST_EXACT = 1_500_000  # The spots that an exact walk may visit: about half a second's worth.
SAMPLE = 1200  # The hands of a sampled walk, which takes about as long.
FEWEST = 25  # The best move against fewer sampled hands than this would be a move that had peeked at them.
TRIAL = 32  # The hands that are walked first, to see how large the whole walk would be.

GOOD_TANTO = 27
GOOD_CARD = RANK["3E"]
TOO_SMALL = 0.0005  # A cost that would be shown as 0.0%.
TOO_CLOSE = 0.005  # Sampling cannot order two moves that are closer than this.


class MoveValues(dict[str, float]):
    """The chance of winning the match after each legal move. `exact` is False if they were sampled."""

    exact = True

    def cost(self, move: str) -> float:
        """How much less this move is worth than the best."""
        return max(self.values()) - self[move]

    def review(self, move: str) -> str:
        """What the coach says of this move."""
        best = max(self, key=lambda other: self[other])
        cost = self.cost(move)
        if cost < TOO_SMALL:
            return f"{move_name(move)}: nothing was better."
        if cost < TOO_CLOSE and not self.exact:
            return f"{move_name(move)}: too close to the best move for sampling to tell."
        about = "" if self.exact else "about "
        return (
            f"{move_name(move)} cost {about}{cost:.1%} of the match: "
            f"{self[move]:.1%}, against {self[best]:.1%} for {move_name(best).lower()}."
        )


def move_values(
    view: View, against: Agent | PathLike = "master", *, exact: bool | None = None, seed: int = 0
) -> MoveValues:
    """The chance of winning the match after each legal move, from what the player to move can know.

    It supposes the best play for the rest of this hand, and then play as good as the opponent's.

    exact: True always walks every hand, which may take seconds, and False always samples them, with `seed`.
        None is exact wherever that is quick.
    """
    check_turn(view)
    one_of("exact", exact, (None, True, False))
    rng = np.random.default_rng(whole_number("seed", seed))
    opponent = Policy(against, view.rules)
    payoffs = for_seat(table_for(opponent), view.player)
    spots = beliefs(view, opponent)

    walk = Walk(opponent, view.player, payoffs)
    if exact is None:
        exact = _is_small(walk, spots)
    if not exact:
        walk = SampledWalk(opponent, view.player, payoffs, rng)
        spots = _sample(spots, rng)
    values = MoveValues(by_name(walk.move_totals(spots)[0], view))
    values.exact = bool(exact)
    return values


def check_quick(agent: Agent, rules: Rules) -> None:
    """Refuse an opponent about whom a player would have to wait minutes for each answer."""
    if not Policy(agent, rules).batched:
        raise ValueError(
            f"{name_of(agent)} tells its chances one view at a time, which is too slow for play."
        )


class SampledWalk(Walk):
    """A walk in which each spot follows one of the agent's moves, drawn by its chances, and not all of them.

    I still take the best move while enough spots are left to judge by. After that `master` plays for me. It
    is not quite the best play, so sampled values are a little low.
    """

    def __init__(self, opponent: Policy, me: int, payoffs: np.ndarray, rng: np.random.Generator) -> None:
        super().__init__(opponent, me, payoffs)
        self.stand_in = Policy("master", opponent.rules)
        self.rng = rng

    def choosing(self, spots: np.ndarray) -> np.ndarray:
        """My turns, in situations that hold enough spots."""
        sizes = np.bincount(spots["situation"])
        return super().choosing(spots) & (sizes[spots["situation"]] >= FEWEST)

    def chances(self, spots: np.ndarray) -> np.ndarray:
        """1 for my choices, and elsewhere 1 for a single move."""
        chances = legal_moves(spots)
        mine = spots["game"]["player"] == self.me
        for policy, turns in ((self.opponent, ~mine), (self.stand_in, mine & ~self.choosing(spots))):
            rows = np.flatnonzero(turns)
            chances[rows] = CERTAIN[draw(policy.chances_in_range(spots, rows), self.rng)]
        return chances


def _sample(spots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Hands drawn by their weights. Even steps through the range, in order of tanto, leave little to luck."""
    marks = (np.arange(SAMPLE) + rng.random()) / SAMPLE
    chosen = spots.take(np.searchsorted(spots["weight"].cumsum(), marks), mode="clip")
    chosen["weight"] = 1 / SAMPLE
    return chosen


def _is_small(walk: Walk, spots: np.ndarray) -> bool:
    """Whether the exact walk would be quick, to judge by a few of its hands."""
    few = spots[:: len(spots) // TRIAL + 1].copy()
    allowed = MOST_EXACT * len(few) / len(spots)
    if not walk.opponent.ranks_only:
        allowed /= 4  # Each spot is then a question of its own.
    unused = np.zeros((1, fast.N_ACTIONS))
    while len(few) and allowed >= len(few):
        allowed -= len(few)
        few["situation"] = 0
        few = branch(few, walk.chances(few), walk.me, walk.payoffs, unused)
    return len(few) == 0


class Tell(NamedTuple):
    """Something that the opponent may hold."""

    what: str
    chance: float  # Given all that it has played and said in this hand.
    by_the_cards: float  # Given only which cards have been seen.


def tells(view: View, against: Agent | PathLike = "master") -> list[Tell]:
    """What the opponent's bets, and its choice of cards, have revealed of its hand."""
    check_turn(view)
    opponent = Policy(against, view.rules)
    now = beliefs(view, opponent)
    plain = by_the_cards(view, opponent)
    if_plain = _questions(plain, view)
    return [
        Tell(what, float(np.average(holds, weights=now["weight"])), float(if_plain[what].mean()))
        for what, holds in _questions(now, view).items()
    ]


def _questions(spots: np.ndarray, view: View) -> dict[str, np.ndarray]:
    """For each thing worth knowing, which of the opponent's hands have it."""
    tantos = spots["game"]["tanto"][:, view.opponent]
    questions = {f"a tanto of {GOOD_TANTO} or more": tantos >= GOOD_TANTO}
    if view.mano == view.player:
        questions["a tanto that beats yours"] = tantos > view.tanto
    else:
        questions["a tanto that beats yours"] = tantos >= view.tanto

    shown = view.played[view.opponent]
    if len(shown) == 3:
        return questions
    cards = spots["game"]["cards"][:, view.opponent]
    still_held = ~np.isin(cards, [PLACE[card] for card in shown])
    best = (fast.RANK[cards] * still_held).max(axis=1)
    questions["a 3 or better to play"] = best >= GOOD_CARD
    if view.cards:
        questions["a card above all of yours"] = best > max(RANK[card] for card in view.cards)
    return questions
