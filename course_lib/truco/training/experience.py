"""From hands as they were played to what each move was worth.

The rules tell what a move scores at once, and the critic guesses what is still to come. So every legal move
has a value, and the actor also learns from the moves that it did not make. What then really happened corrects
the value of the one that it made. This is Expected SARSA(λ).
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from course_lib.compiler import compiled
from course_lib.truco import fast
from course_lib.truco.training import scores
from course_lib.truco.training.hands import observe_states
from course_lib.truco.training.objective import Experience
from course_lib.truco.training.playing import Played


class Sheet(NamedTuple):
    """What `judge_move` reads and writes, with a row for each decision. `Experience` explains the names."""

    games: np.ndarray
    legal: np.ndarray
    chances: np.ndarray
    actions: np.ndarray
    guesses: np.ndarray  # The critic's, of every move.
    # To be filled in:
    tried: np.ndarray  # Room to try a move on a copy of the game.
    advantages: np.ndarray
    targets: np.ndarray
    goes_on: np.ndarray  # Whether the hand went on after the move that was made.


def judge(played: Played, critic: nn.Module, worth: np.ndarray, trace: float, mazo: bool) -> Experience:
    """The advantage of every move. `worth[mano, score, score]` is player 0's chance of the match."""
    count = len(played.games)
    states, legal = observe_states(played.games, np.arange(count), mazo)
    with torch.no_grad():
        guesses = critic(torch.from_numpy(states)).numpy()
    sheet = Sheet(
        games=played.games,
        legal=legal,
        chances=played.chances,
        actions=played.actions,
        guesses=guesses,
        tried=np.empty_like(played.games),
        advantages=np.empty_like(guesses),
        targets=np.empty(count, np.float32),
        goes_on=np.empty(count, bool),
    )
    outcomes = worth[tuple(played.after.T)]
    points = scores.point_values(target=worth.shape[1] - 1)
    _judge_backwards(sheet, played.hand, outcomes, worth, points, trace)

    for_critic = sheet.goes_on & (played.hand % 2 == 1)  # It only steadies the actor: half the hands will do.
    columns = (states, legal, played.actions, played.chances, sheet.advantages, sheet.targets, for_critic)
    return Experience(*map(torch.from_numpy, columns))


@compiled
def _judge_backwards(
    sheet: Sheet, hand: np.ndarray, outcomes: np.ndarray, worth: np.ndarray, points: np.ndarray, trace: float
) -> None:
    for row in range(len(hand) - 1, -1, -1):
        outcomes[hand[row]] = judge_move(sheet, row, outcomes[hand[row]], worth, points, trace)


@compiled(**fast.LEAN)
def judge_move(
    sheet: Sheet, row: int, outcome: float, worth: np.ndarray, points: np.ndarray, trace: float
) -> float:
    """Fill in one row, given how its hand turned out after it. Gives the outcome for the move before it."""
    game = sheet.games[row]
    made = sheet.actions[row]

    # The critic counts in the mover's points. One of those adds `point` to player 0's chance of the match.
    point = points[game.score[0], game.score[1]]
    if game.player == 1:
        point = -point
    now = worth[1 - game.mano, game.score[0], game.score[1]]

    # A move's value is what it scores at once and, if the hand goes on, the critic's guess of the rest.
    values = sheet.advantages[row]
    expected = 0.0
    for action in range(fast.N_ACTIONS):
        values[action] = 0
        if sheet.legal[row, action]:
            sheet.tried[row] = game
            tried = sheet.tried[row]
            fast.step(tried, action)
            values[action] = (worth[1 - game.mano, tried.score[0], tried.score[1]] - now) / point
            if tried.player != fast.NONE:
                values[action] += sheet.guesses[row, action]
            if action == made:
                sheet.goes_on[row] = tried.player != fast.NONE
            expected += sheet.chances[row, action] * values[action]

    # The surprise is how much better the hand went than the value of the move that was made.
    surprise = (outcome - now) / point - values[made]
    sheet.targets[row] = sheet.guesses[row, made] + surprise

    # An advantage is a value less the usual one. A move is made only with its chance, so its surprise counts
    # for one over that.
    for action in range(fast.N_ACTIONS):
        if sheet.legal[row, action]:
            sheet.advantages[row, action] = values[action] - expected
    sheet.advantages[row, made] += surprise / sheet.chances[row, made]
    return now + point * (expected + trace * surprise)
