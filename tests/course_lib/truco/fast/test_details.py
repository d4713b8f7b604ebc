import numpy as np
import pytest

from course_lib import truco
from course_lib.learning.networks import mlp
from course_lib.truco.agents import NetworkAgent
from course_lib.truco.cards import RANK
from course_lib.truco.fast.details import N_DETAILED, with_details


def one_hot(number, most):
    return [float(number == each) for each in range(1, most + 1)]


@pytest.mark.parametrize("target", [30, 15])
def test_the_details_spell_out_the_score_and_the_played_cards(target):
    bot = truco.load_agent("random_no_mazo", seed=1)
    for seed in range(10):
        match = truco.Match(seed, rules=truco.Rules(target))
        while match.winner is None:
            view = match.view(match.player)
            sides = (view.player, view.opponent)
            wanted = []
            for player in sides:
                wanted += one_hot(target - view.score[player], 30)
            for player in sides:
                ranks = [RANK[card] for card in view.played[player]] + [0, 0]
                wanted += one_hot(ranks[0], 14) + one_hot(ranks[1], 14)
            lead = view.score[view.player] - view.score[view.opponent]
            wanted += one_hot(np.clip(lead, -10, 10) + 11, 21)
            features = truco.encode(view)
            assert with_details(features).tolist() == features.tolist() + wanted
            match.step(bot.act(view))


@pytest.mark.parametrize("number", [0, 1, -5, 1e30, np.nan])
def test_numbers_that_are_no_features_mark_nothing_outside_their_row(number):
    rows = np.zeros((3, truco.N_FEATURES), np.float32)
    clean = with_details(rows)
    rows[1] = number
    detailed = with_details(rows)
    assert np.array_equal(detailed[[0, 2]], clean[[0, 2]])
    assert np.array_equal(detailed[1, : truco.N_FEATURES], rows[1], equal_nan=True)


def test_a_network_that_reads_details_is_given_plain_features_and_is_saved_whole(tmp_path):
    NetworkAgent(mlp(N_DETAILED, 8, 10, seed=0)).save(tmp_path / "agent")
    agent = truco.load_agent(tmp_path / "agent")
    features, _ = truco.Batch(5).observe()
    hidden = np.maximum(with_details(features) @ agent.layers[0].T + agent.layers[1], 0)
    assert np.allclose(agent.outputs(features), hidden @ agent.layers[2].T + agent.layers[3])
    assert np.allclose(agent.outputs(features[0]), agent.outputs(features)[0], atol=1e-6)
