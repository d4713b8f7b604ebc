import numpy as np
import pytest
import torch
from torch import nn

from course_lib.learning import ppo


@pytest.mark.parametrize(("trace", "first"), [(0, 0.1), (0.5, 0.35), (1, 0.6)])
def test_advantages_follow_each_of_two_interleaved_episodes(trace, first):
    rewards, values = np.array([0, -1, 1.0]), np.array([0.4, 0.2, 0.5])
    gains = ppo.advantages(rewards, values, np.array([2, ppo.LAST, ppo.LAST]), np.ones(3), trace)
    assert gains == pytest.approx([first, -1.2, 0.5])


def test_an_opponents_gain_is_a_loss():
    gains = ppo.advantages(np.array([0, 1.0]), np.array([0, 0.3]), np.array([1, ppo.LAST]), -np.ones(2), 1.0)
    assert gains == pytest.approx([-1, 0.7])


def test_the_clip_stops_a_good_change_but_never_a_correction():
    ratios = torch.tensor([1.5, 0.5, 1.5, 0.5], requires_grad=True)
    ppo.clipped_objective(ratios, torch.tensor([1.0, -1, -1, 1])).backward()
    assert ratios.grad.tolist() == [0, 0, -0.25, 0.25]


def new_learner():
    torch.manual_seed(0)
    return ppo.Learner(nn.Linear(2, 3), nn.Linear(2, 1), ppo.Settings((0.05, 0.05), minibatch=64))


def practise(learner, rounds):
    """Action 2 would pay best but is illegal; otherwise it pays to name the light that is on."""
    for seed in rounds:
        rng = np.random.default_rng(seed)
        light = rng.integers(2, size=256)
        seen, legal = np.eye(2, dtype=np.float32)[light], np.tile([True, True, False], (256, 1))
        chances = (
            ppo.log_chances(learner.actor(torch.tensor(seen)), torch.tensor(legal)).exp().detach().numpy()
        )
        actions = (rng.random(256) > chances[:, 0]).astype(np.int64)
        rewards, last = (actions == light).astype(np.float32), np.full(256, ppo.LAST)
        taken = chances[range(256), actions]
        learner.update(
            ppo.Experience(seen, seen, legal, actions, taken, rewards, last, np.ones(256)), 0.5, rng
        )


def test_the_actor_its_average_and_the_critic_all_learn():
    learner = new_learner()
    practise(learner, range(25))
    for network in (learner.actor, learner.average):
        assert network(torch.eye(2))[:, :2].softmax(dim=1).diagonal().min() > 0.95
    assert learner.critic(torch.eye(2)).min() > 0.85


def test_a_restored_learner_goes_on_exactly_as_the_first():
    first, second = new_learner(), new_learner()
    practise(first, range(3))
    second.restore({name: array.numpy() for name, array in first.to_arrays().items()})
    for learner in (first, second):
        practise(learner, range(3, 6))
    assert all(torch.equal(array, second.to_arrays()[name]) for name, array in first.to_arrays().items())
