"""The trainer's hands. `play_hands` takes any policy; this takes a network, and is several times as fast."""

from typing import Any, NamedTuple

import numpy as np

from course_lib.compiler import compiled
from course_lib.truco import fast
from course_lib.truco.agents.trained import draw
from course_lib.truco.fast.batch import Batch
from course_lib.truco.fast.network import QuickNetwork
from course_lib.truco.rules import Rules
from course_lib.truco.training.rare_moves import boosts
from course_lib.truco.training.scores import starts

_BYTES = np.dtype((np.void, fast.GAME.itemsize))  # Numpy joins games far faster as plain bytes.


class Played(NamedTuple):
    """Hands as they were played. A score is (who is mano next, player 0's points, player 1's points)."""

    # A row for each of the actor's decisions, in the order made:
    games: np.ndarray
    chances: np.ndarray  # Of every move.
    actions: np.ndarray
    drawn_with: np.ndarray  # The chance that the move really had, after any boost.
    weights: np.ndarray  # How much the decision counts. Without boosts, 1.
    hand: np.ndarray
    # A row for each hand:
    before: np.ndarray
    after: np.ndarray
    ratios: np.ndarray  # How many times likelier the hand would have been without boosts.


def play(
    actor: QuickNetwork, opponent: Any, count: int, rng: np.random.Generator, rules: Rules, boost: bool
) -> Played:
    """Play hands from sampled scores. The actor is player 0 or, if there is no opponent, both players."""
    batch = Batch(count, int(rng.integers(2**48)), rules=rules, scores=starts(rules.target))
    games = batch.games
    before = np.column_stack([games["mano"], games["score"]]).astype(int)
    weights = np.ones((count, 2), np.float32)  # Of each player's next decision.
    ratios = np.ones(count)
    turns = []
    while (games["player"] != fast.NONE).any():
        if opponent is None:
            mine = np.flatnonzero(games["player"] != fast.NONE)
        else:
            theirs = np.flatnonzero(games["player"] == 1)
            if len(theirs):
                _step(games, theirs, np.asarray(opponent.act_batch(batch.views(theirs)), np.int64))
            mine = np.flatnonzero(games["player"] == 0)
        facing = games.take(mine)
        chances = actor.chances(facing)
        odds = chances * boosts(facing) if boost else chances
        actions = draw(odds, rng)
        _step(games, mine, actions)

        # Cards that favour the boosted bets have a larger total, which leaves less for each of their moves.
        # The other player's later decisions are weighted by it, so that those cards count as they should.
        totals = odds.sum(axis=1)
        made = (np.arange(len(mine)), actions)
        drawn_with = odds[made] / totals
        player = facing["player"]
        turns.append((facing.view(_BYTES), chances, actions, drawn_with, weights[mine, player], mine))
        weights[mine, 1 - player] *= totals
        ratios[mine] *= chances[made] / drawn_with

    facing, chances, *others = map(np.concatenate, zip(*turns, strict=True))
    kept = np.flatnonzero(np.count_nonzero(chances, axis=1) > 1)  # A forced card teaches nothing.
    after = np.column_stack([1 - games["mano"], games["score"]]).astype(int)
    actions, drawn_with, counts, hand = (column[kept] for column in others)
    faced = facing.take(kept).view(fast.GAME)
    return Played(faced, chances[kept], actions, drawn_with, counts, hand, before, after, ratios)


@compiled
def _step(games: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> None:
    for i, row in enumerate(rows):
        if fast.is_legal(games[row], actions[i]):
            fast.step(games[row], actions[i])
        else:
            fast.forfeit(games[row])
