import numpy as np
import pytest
import torch

from course_lib import truco
from course_lib.learning.networks import mlp
from course_lib.truco.fast.network import QuickNetwork
from course_lib.truco.training import N_STATE, experience, objective, playing, scores


def one_decision(old, advantages):
    legal = torch.tensor([[True, True, True, False]])
    nothing = torch.zeros(1)
    return objective.Experience(
        torch.zeros(1, N_STATE),
        legal,
        nothing,
        torch.tensor([old]),
        torch.tensor([advantages]),
        nothing,
        nothing,
        torch.ones(1),
    )


def slopes(chances, seen, bonus=0.0, barrier=0.0):
    logits = torch.tensor([[*chances, 1.0]]).log().requires_grad_()
    objective.actors_objective(lambda _: logits, seen, bonus, barrier).backward()
    return logits.grad[0].tolist()


def test_the_first_step_follows_the_policy_gradient_over_every_move():
    seen = one_decision([0.5, 0.3, 0.2, 0], [1.0, -1.0, -1.0, 0])
    assert slopes([0.5, 0.3, 0.2], seen) == pytest.approx([0.5, -0.3, -0.2, 0], abs=1e-6)


def test_a_chance_that_has_passed_the_clip_is_pushed_no_further():
    seen = one_decision([0.5, 0.3, 0.2, 0], [1.0, -1.0, -1.0, 0])
    assert slopes([0.7, 0.2, 0.1], seen) == pytest.approx([0, 0, 0, 0], abs=1e-6)


def test_the_barrier_pulls_at_a_dead_move_and_the_entropy_does_not():
    chances = [0.5, 0.5, 1e-9]
    seen = one_decision([*chances, 0], [0.0] * 4)
    assert slopes(chances, seen, bonus=1.0)[2] == pytest.approx(0, abs=1e-6)
    assert slopes(chances, seen, barrier=0.01)[2] == pytest.approx(0.01)


def test_a_decision_counts_by_its_weight():
    seen = one_decision([0.5, 0.3, 0.2, 0], [1.0, -1.0, -1.0, 0])
    once = slopes([0.5, 0.3, 0.2], seen, bonus=0.1, barrier=0.1)
    thrice = slopes([0.5, 0.3, 0.2], seen._replace(weights=3 * seen.weights), bonus=0.1, barrier=0.1)
    assert thrice == pytest.approx(3 * np.array(once))


@pytest.mark.parametrize(("opponent", "boost"), [(None, False), (None, True), ("random", False)])
def test_each_move_is_judged_as_expected_sarsa_judges_it(opponent, boost):
    """One hand at a time, from its last decision to its first."""
    rules = truco.Rules(target=15)
    actor = mlp(truco.N_FEATURES, 8, 10, seed=0)
    critic = mlp(N_STATE, 8, 10, seed=1)
    worth = np.stack([scores.win_chances(15), scores.win_chances(15) ** 2])
    rival = opponent and truco.load_agent(opponent)
    quick = QuickNetwork([weights.detach().numpy() for weights in actor.parameters()], 0, mazo=True)
    hands = playing.play(quick, rival, 30, np.random.default_rng(0), rules, boost)
    seen = experience.judge(hands, critic, worth, trace=0.7, mazo=True, detailed=False)
    chances = hands.chances
    legal = seen.legal.numpy()
    logits = actor(seen.states[:, : truco.N_FEATURES]).masked_fill(~seen.legal, -1e9)
    assert np.allclose(logits.softmax(dim=1).detach(), chances, atol=1e-5)
    guesses = critic(seen.states).detach().numpy()
    assert hands.after.max() <= 15

    for hand in range(30):
        outcome = worth[*hands.after[hand]]
        for row in np.flatnonzero(hands.hand == hand)[::-1]:
            point = scores.point_values(15)[*hands.games["score"][row]] * (-1) ** int(
                hands.games["player"][row]
            )
            values = np.zeros(10)
            for action in np.flatnonzero(legal[row]):
                game = hands.games[row : row + 1].copy()[0]
                truco.fast.step(game, action)
                to_come = 0 if game["player"] == -1 else point * guesses[row, action]
                values[action] = worth[1 - game["mano"], *game["score"]] + to_come
            made = hands.actions[row]
            expected = chances[row] @ values
            surprise = (outcome - values[made]) / point
            wanted = legal[row] * (values - expected) / point
            wanted[made] += surprise / hands.drawn_with[row]
            assert seen.advantages[row].numpy() == pytest.approx(wanted, abs=1e-3)
            assert seen.targets[row].item() == pytest.approx(guesses[row, made] + surprise, abs=1e-3)
            outcome = expected + 0.7 * surprise * point * chances[row, made] / hands.drawn_with[row]
