import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from course_lib import truco
from course_lib.truco import Rules, fast

OPTIONS = [{}, {"reward": "match"}, {"illegal": "forfeit", "order": "dealt"}, {"rules": Rules(15, flor=True)}]


# PettingZoo exempts its own card games from these two warnings about masked observations, by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_pettingzoos_own_checks(options):
    api_test(truco.env(**options), num_cycles=300)
    seed_test(lambda: truco.env(**options), num_cycles=100)


@pytest.mark.parametrize("reward", ["points", "match"])
def test_what_last_reports_adds_up_to_the_result(reward):
    env, rng = truco.env(reward=reward), np.random.default_rng(0)
    for seed in range(10):
        env.reset(seed)
        reported, paid = dict.fromkeys(env.agents, 0), 0
        for agent in env.agent_iter():
            observation, earned, over, _, _ = env.last()
            reported[agent] += earned
            env.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"])))
            paid += 0 if over else env.rewards["player_0"]
        lead = env.match.score[0] - env.match.score[1]
        assert reported["player_0"] == -reported["player_1"] == paid
        assert paid == (lead if reward == "points" else np.sign(lead))


@pytest.mark.parametrize("offender", [0, 1])
def test_an_illegal_move_forfeits_and_both_agents_hear_of_it(offender):
    env = truco.env(illegal="forfeit")
    env.reset(0, {"mano": offender, "score": (10, 10)})
    assert env.last()[0]["action_mask"].all()
    env.step(fast.QUIERO)
    heard = {}
    for agent in env.agent_iter():
        heard[agent] = env.last()[1:]
        env.step(None)
    assert heard == {
        f"player_{offender}": (-20, True, False, {"forfeited": True}),
        f"player_{1 - offender}": (20, True, False, {}),
    }


@pytest.mark.parametrize("action", [fast.QUIERO, 10, -1, None, 1.5, "retruco"])
def test_the_masked_mode_refuses_and_changes_nothing(action):
    env = truco.env()
    env.reset(0)
    with pytest.raises(ValueError):
        env.step(action)
    assert env.match.turns == 0 and env.agent_selection == f"player_{truco.Match(0).player}"


def test_a_seed_gives_the_deal_and_the_deals_of_later_resets():
    deals = []
    for env in (truco.env(), truco.env()):
        env.reset(seed=5)
        assert env.match.hand.dealt == truco.Match(5).hand.dealt
        env.reset()
        deals.append(env.match.hand.dealt)
    assert deals[0] == deals[1] != truco.Match(5).hand.dealt


def test_rendering_shows_what_a_spectator_sees():
    env = truco.env(render_mode="ansi")
    env.reset(0, {"mano": 0})
    env.step(np.array(fast.TRUCO))
    assert env.render() == "Score 0-0\nplayer_0: Truco (bet on the tricks)"
