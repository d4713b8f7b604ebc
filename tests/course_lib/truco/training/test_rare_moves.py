import numpy as np
import pytest
import torch

from course_lib import truco
from course_lib.truco import fast
from course_lib.truco.fast.network import QuickNetwork
from course_lib.truco.training import playing, rare_moves

HANDS = 30_000


@pytest.fixture(scope="module")
def plain_and_boosted():
    """Hands by an actor that mostly opens with a falta envido if it has 27 or more, and seldom otherwise."""
    has_27 = np.zeros((1, truco.N_FEATURES), np.float32)
    has_27[0, truco.FEATURES["tanto"].start + 14] = 1
    last = np.zeros((10, 1), np.float32)
    last[fast.FALTA_ENVIDO] = 5
    bias = np.zeros(10, np.float32)
    bias[fast.FALTA_ENVIDO] = -2
    actor = QuickNetwork([has_27, np.zeros(1, np.float32), last, bias], 0, mazo=False)
    return [
        playing.play(actor, None, HANDS, np.random.default_rng(0), truco.STANDARD, boost)
        for boost in (False, True)
    ]


def test_a_boosted_bet_is_met_more_often_but_with_the_same_cards_behind_it(plain_and_boosted):
    met = []
    bluffs = []
    for played in plain_and_boosted:
        games = played.games
        rows = (games["chain"] == fast.NEXT_CHAIN[0, 2]) & (games["envido"] == fast.PENDING)
        rows &= (games["envido_opener"] == games["mano"]) & (games["level"] == 0)
        bluff = games["tanto"][rows, games["mano"][rows]] < 27
        met.append(rows.sum())
        bluffs.append(np.average(bluff, weights=played.weights[rows]))
    assert met[1] > 1.4 * met[0]
    assert bluffs[1] == pytest.approx(bluffs[0], abs=0.015)
    assert bluff.mean() > bluffs[0] + 0.1  # Which is what the weights put right.


def test_boosts_leave_the_worth_of_a_score_as_it_was(plain_and_boosted):
    plain, boosted = plain_and_boosted
    points = [(played.after - played.before)[:, 1:].sum(axis=1) for played in plain_and_boosted]
    assert np.allclose(plain.ratios, 1, atol=1e-4) and np.allclose(plain.weights, 1, atol=1e-4)
    assert np.average(points[1], weights=boosted.ratios) == pytest.approx(points[0].mean(), rel=0.03)
    assert points[1].mean() > 1.08 * points[0].mean()


def test_unlikely_moves_take_larger_steps_that_still_add_up_to_nothing():
    logits = torch.tensor([[1.0, -2.0, 3.0, 0.5]], requires_grad=True)
    chances = (torch.tensor([[0.64, 0.01, 0.25, 0.0]]) - rare_moves.LEAST_CHANCE).clamp(min=0)
    outputs = rare_moves.with_larger_steps(torch.clone, chances)(logits)
    outputs.backward(torch.tensor([[-0.8, 0.3, 0.5, 0.0]]))
    assert torch.equal(outputs, logits)
    # Over the roots they are -1, 3 and 1, and their mean is then taken off. The last move is not legal.
    assert logits.grad[0].tolist() == pytest.approx([-2, 2, 0, 0], abs=1e-5)
