"""Deep Q-learning: a network for the table, with replay, a target network, double Q and action masks."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from course_lib.learning.networks import masked, mlp


@dataclass(frozen=True)
class Settings:
    """Each of the last four can be switched off, to see what it is for."""

    updates: int = 16_000
    hidden: tuple[int, ...] = (64, 64)
    batch: int = 1024
    learning_rate: float = 3e-3
    """At the start. It falls in a straight line to 0, which averages the noise of the rewards away."""
    epsilon: tuple[float, float] = (0.6, 0.6)
    """The chance of a random action, at the start and at the end."""
    replay: int = 100_000
    """How many steps are remembered. With 0 it learns from the newest steps only."""
    target_every: int = 100
    """Updates between copies into the target network. With 1 there is, in effect, none."""
    double: bool = True
    mask_targets: bool = True


class Replay:
    """The latest steps, as a ring of tensors."""

    def __init__(self, capacity: int, seed: int) -> None:
        self.capacity, self.added = capacity, 0
        self.columns: list[torch.Tensor] = []
        self.random = torch.Generator().manual_seed(seed)

    def add(self, *batch: torch.Tensor) -> None:
        """Store a batch of steps in place of the oldest."""
        self.columns = self.columns or [part.new_zeros(self.capacity, *part.shape[1:]) for part in batch]
        places = torch.arange(self.added, self.added + len(batch[0])) % self.capacity
        for column, part in zip(self.columns, batch, strict=True):
            column.index_copy_(0, places, part)
        self.added += len(places)

    def sample(self, size: int) -> list[torch.Tensor]:
        """Steps chosen at random."""
        places = torch.randint(min(self.added, self.capacity), (size,), generator=self.random)
        return [column.index_select(0, places) for column in self.columns]


class DQN:
    """Call `act` and `learn` in turn, or let `fit` do it on a Gymnasium vector environment."""

    def __init__(self, features: int, actions: int, settings: Settings, seed: int) -> None:
        self.settings, self.seed, self.updates = settings, seed, 0
        self.network = mlp(features, *settings.hidden, actions, seed=seed)
        self.target = copy.deepcopy(self.network)
        self.optimizer = torch.optim.Adam(self.network.parameters(), fused=True)
        self.replay = Replay(settings.replay, seed)
        self.random = np.random.default_rng(seed)

    @torch.no_grad()
    def act(self, observations: np.ndarray, legal: np.ndarray) -> np.ndarray:
        """The best legal action for each observation, or with chance epsilon a random legal one."""
        epsilon = np.interp(self.updates, (0, self.settings.updates), self.settings.epsilon)
        scores = self.random.random(legal.shape, dtype=np.float32)
        greedy = self.random.random(len(legal)) >= epsilon
        scores[greedy] = self.network(torch.from_numpy(observations[greedy])).numpy()
        return np.where(legal, scores, -np.inf).argmax(axis=1)

    def learn(self, *steps: np.ndarray) -> float:
        """Remember (observations, actions, rewards, discounts, next observations, next legal); update once.

        A discount weighs the next state: 0 when the episode has ended, and negative where that state is the
        opponent's in a zero-sum game. Returns the loss.
        """
        settings, batch = self.settings, [torch.from_numpy(part) for part in steps]
        if settings.replay:
            self.replay.add(*batch)
            batch = self.replay.sample(settings.batch)
        observations, actions, rewards, discounts, following, legal = batch
        if self.updates % settings.target_every == 0:
            self.target.load_state_dict(self.network.state_dict())

        with torch.no_grad():
            targets, on = (
                rewards.float().clone(),
                discounts.nonzero()[:, 0],
            )  # Ended episodes need no network.
            values = self.target(following[on])
            judge = self.network(following[on]) if settings.double else values
            best = (masked(judge, legal[on]) if settings.mask_targets else judge).argmax(dim=1, keepdim=True)
            targets[on] += discounts[on].float() * values.gather(1, best)[:, 0]

        # Squared error, because its minimum is the mean. Huber's loss would lean towards the median.
        loss = (self.network(observations).gather(1, actions[:, None])[:, 0] - targets).square().mean()
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * max(
            1 - self.updates / settings.updates, 0
        )
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        self.updates += 1
        return loss.item()

    def fit(self, envs: VectorEnv) -> Iterator[int]:
        """Train, yielding the number of episodes that ended in each update.

        `envs` resets in the same step, and gives float32 observations and `info["action_mask"]`.
        """
        observations, info = envs.reset(seed=self.seed)
        while self.updates < self.settings.updates:
            actions = self.act(observations, info["action_mask"].astype(bool))
            following, rewards, ended, _, info = envs.step(actions)
            discounts = 1 - ended.astype(np.float32)
            self.learn(observations, actions, rewards, discounts, following, info["action_mask"].astype(bool))
            observations = following
            yield int(ended.sum())
