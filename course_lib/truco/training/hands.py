"""Play thousands of hands at once, and keep every decision that there is something to learn from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.compiler import compiled
from course_lib.truco import fast
from course_lib.truco.agents.trained import draw
from course_lib.truco.fast import encoding
from course_lib.truco.fast.batch import Batch
from course_lib.truco.fast.encoding import N_FEATURES, N_SECRETS
from course_lib.truco.training.scores import STARTS

N_STATE = N_FEATURES + N_SECRETS
Policy = Callable[[np.ndarray, np.ndarray], np.ndarray]  # From features and masks to probabilities.


class Hands(NamedTuple):
    """Hands as they were played. Scores are indexed [hand, player]."""

    # A row for each decision, in the order made:
    states: np.ndarray  # The mover's features, then the secrets that only a critic may see.
    legal: np.ndarray
    actions: np.ndarray
    chances: np.ndarray  # The probability that the action had.
    player: np.ndarray
    hand: np.ndarray
    following: np.ndarray  # The row of the hand's next decision, or -1.
    # A row for each hand:
    before: np.ndarray
    after: np.ndarray
    turns: np.ndarray

    @property
    def features(self) -> np.ndarray:
        """What the mover knew at each decision."""
        return self.states[:, :N_FEATURES]

    def rewards(self, of_hand: np.ndarray) -> np.ndarray:
        """Pay player 0's reward for each hand at its last decision, with the sign turned for player 1."""
        return ((self.following < 0) * (1 - 2 * self.player) * of_hand[self.hand]).astype(np.float32)


def play_hands(
    policy: Policy, opponent: Any, count: int, rng: np.random.Generator, mazo: bool = True
) -> Hands:
    """Play `count` hands from sampled scores, with the policy as player 0. Either may be mano.

    The opponent is an agent with `act_batch`, or None for the policy itself, whose decisions in both seats
    are then kept. With `mazo=False` the policy never gives up a hand.
    """
    batch = Batch(count, int(rng.integers(2**48)), episode="hand", scores=STARTS)
    before = batch.games["score"].astype(np.int64)
    after = before.copy()
    turns = np.zeros(count, int)
    live = np.arange(count)
    steps = []
    while len(live):
        player = batch.games["player"][live]
        actions = _forced(batch.games, live, mazo)
        theirs = (player == 1) & (opponent is not None)
        if theirs.any():
            actions[theirs] = opponent.act_batch(batch.views(live[theirs]))
        if len(open_ := np.flatnonzero(actions == fast.NONE)):
            states, legal = observe_states(batch.games, live[open_], mazo)
            chances = policy(states[:, :N_FEATURES], legal)
            actions[open_] = chosen = draw(chances, rng)
            steps.append(
                (states, legal, chosen, chances[range(len(chosen)), chosen], player[open_], live[open_])
            )
        outcome = batch.step(actions, live)
        after[live] = outcome.score
        turns[live] = turns[live] + 1
        live = live[~outcome.done]
    states, legal, actions, chances, player, hand = map(np.concatenate, zip(*steps, strict=True))
    return Hands(states, legal, actions, chances, player, hand, link(hand, count), before, after, turns)


@compiled(inline="always")
def _allowed(game: fast.Game, mazo: bool) -> int:
    return fast.legal_bits(game) & ~(0 if mazo else 1 << fast.MAZO)


@compiled
def _forced(games: np.ndarray, rows: np.ndarray, mazo: bool) -> np.ndarray:
    """The action where a last card is all that is left to do, and NONE elsewhere."""
    actions = np.full(len(rows), fast.NONE)
    for i, row in enumerate(rows):
        bits = _allowed(games[row], mazo)
        if bits in (1, 2, 4):
            actions[i] = bits >> 1
    return actions


@compiled
def observe_states(games: np.ndarray, rows: np.ndarray, mazo: bool) -> tuple[np.ndarray, np.ndarray]:
    """The mover's features and secrets in these games, and the moves that they may choose from."""
    states = np.empty((len(rows), N_STATE), np.float32)
    legal = np.empty((len(rows), fast.N_ACTIONS), np.bool_)
    for i, row in enumerate(rows):
        game = games[row]
        bits = _allowed(games[row], mazo)
        encoding.write_features(game, game.player, False, states[i, :N_FEATURES])
        encoding.write_secrets(game, game.player, states[i, N_FEATURES:])
        for action in range(fast.N_ACTIONS):
            legal[i, action] = bits >> action & 1
    return states, legal


@compiled
def link(hand: np.ndarray, count: int) -> np.ndarray:
    """For each decision, the row of the next one in its hand, or -1."""
    following = np.empty(len(hand), np.int64)
    next_in_hand = np.full(count, -1)
    for row in range(len(hand) - 1, -1, -1):
        following[row] = next_in_hand[hand[row]]
        next_in_hand[hand[row]] = row
    return following
