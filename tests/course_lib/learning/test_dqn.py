import numpy as np
import pytest
import torch

from course_lib.learning.dqn import DQN, Replay, Settings
from course_lib.learning.networks import one_thread


def test_replay_keeps_only_the_latest():
    replay = Replay(4, seed=0)
    replay.add(torch.tensor([1, 2, 3]))
    assert set(replay.sample(200)[0].tolist()) == {1, 2, 3}
    replay.add(torch.tensor([4, 5, 6]))
    assert set(replay.sample(200)[0].tolist()) == {3, 4, 5, 6}


@pytest.mark.parametrize(("mask_targets", "discount", "value"), [(True, 1, -1), (False, 1, 1), (True, -1, 1)])
def test_a_target_takes_the_best_legal_action(mask_targets, discount, value):
    """State 0 leads to state 1, where action 0 is worth -1, and action 1 is worth +1 but masked."""
    settings = Settings(
        updates=300, hidden=(16,), replay=0, target_every=10, learning_rate=0.03, mask_targets=mask_targets
    )
    agent, states = DQN(2, 2, settings, seed=0), np.eye(2, dtype=np.float32)
    steps = (
        states[[0, 1, 1]],
        np.array([0, 0, 1]),
        np.array([0.0, -1, 1]),
        np.array([discount, 0.0, 0]),
        states[[1, 1, 1]],
        np.array([[True, False]] * 3),
    )
    with one_thread():
        for _ in range(300):
            agent.learn(*steps)
    assert agent.network(torch.from_numpy(states))[0, 0].item() == pytest.approx(value, abs=0.05)


def test_exploring_keeps_to_legal_actions():
    actions = DQN(2, 3, Settings(), seed=0).act(
        np.ones((500, 2), np.float32), np.array([[True, False, True]] * 500)
    )
    assert set(actions) == {0, 2}
