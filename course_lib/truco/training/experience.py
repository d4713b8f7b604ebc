"""From hands as they were played to what each move was worth.

The rules tell what a move scores at once, and the critic guesses what is still to come. So every legal move
has a value, and the actor also learns from the moves that it did not make. What then really happened corrects
the value of the one that it made. This is Expected SARSA(λ).
"""

import numpy as np
import torch
from torch import nn

from course_lib.compiler import compiled
from course_lib.learning.ppo import LAST, advantages
from course_lib.truco import fast
from course_lib.truco.fast.details import with_details
from course_lib.truco.fast.encoding import N_FEATURES
from course_lib.truco.training import scores
from course_lib.truco.training.hands import link, observe_states
from course_lib.truco.training.objective import Experience
from course_lib.truco.training.playing import Played


def judge(
    played: Played, critic: nn.Module, worth: np.ndarray, trace: float, mazo: bool, detailed: bool
) -> Experience:
    """The advantage of every move. `worth[mano, score, score]` is player 0's chance of the match."""
    games = played.games
    rows = np.arange(len(games))
    made = (rows, played.actions)
    states, legal = observe_states(games, rows, mazo)
    if detailed:
        states = np.hstack([with_details(states[:, :N_FEATURES]), states[:, N_FEATURES:]])
    with torch.no_grad():
        guesses = critic(torch.from_numpy(states)).numpy()

    # The critic counts in the mover's points. One of those adds `point` to player 0's chance of the match.
    point = scores.point_values(target=worth.shape[1] - 1)[tuple(games["score"].T)]
    point = np.where(games["player"] == 0, point, -point)
    at_once, goes_on = _try_each_move(games, legal, worth)
    values = at_once + goes_on * point[:, None] * guesses
    expected = np.vecdot(played.chances, values)

    # The surprise is how much better the hand went than the value of the move that was made.
    following = link(played.hand, len(played.after))
    ending = worth[tuple(played.after.T)]
    errors = np.where(following == LAST, ending[played.hand], expected[following]) - values[made]
    # Later surprises are passed back too. One that followed a boosted move counts for that much less.
    ratios = played.chances[made] / played.drawn_with
    surprises = advantages(errors, np.zeros(len(rows)), following, ratios[following], trace) / point

    # A move is made only with its chance, so its surprise counts for one over that.
    gains = legal * (values - expected[:, None]) / point[:, None]
    gains[made] += surprises / played.drawn_with
    targets = guesses[made] + surprises
    for_critic = goes_on[made] & (played.hand % 2 == 1)  # It only steadies the actor: half the hands will do.
    columns = (states, legal, played.actions, played.chances, gains.astype("f4"), targets.astype("f4"))
    return Experience(*map(torch.from_numpy, (*columns, for_critic, played.weights)))


@compiled
def _try_each_move(games: np.ndarray, legal: np.ndarray, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The worth of the score straight after each legal move, and whether the hand goes on."""
    at_once = np.zeros(legal.shape)
    goes_on = np.zeros(legal.shape, np.bool_)
    tried = games.copy()
    for row in range(len(games)):
        for action in range(fast.N_ACTIONS):
            if legal[row, action]:
                tried[row] = games[row]
                game = tried[row]
                fast.step(game, action)
                at_once[row, action] = worth[1 - game.mano, game.score[0], game.score[1]]
                goes_on[row, action] = game.player != fast.NONE
    return at_once, goes_on
