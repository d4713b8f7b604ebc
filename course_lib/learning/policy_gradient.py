"""REINFORCE with a critic: make the actions that did better than expected more likely."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch
from gymnasium.vector import VectorEnv
from torch import nn

from course_lib.learning.networks import masked, mlp


@dataclass(frozen=True)
class Settings:
    """The learning rate and the entropy bonus both fall in a straight line to 0."""

    updates: int = 4000
    hidden: tuple[int, ...] = (64, 64)
    learning_rate: float = 3e-3
    entropy: float = 0.2
    """A bonus for staying undecided. An action whose chance falls to 0 is never reconsidered."""


class Episodes(NamedTuple):
    """Whole episodes, laid out as one line for each step."""

    observations: torch.Tensor
    legal: torch.Tensor
    actions: torch.Tensor
    returns: torch.Tensor


@torch.no_grad()
def play_episodes(policy: nn.Module, envs: VectorEnv, random: torch.Generator) -> Episodes:
    """Play one episode in every environment, drawing actions from the softmax of `policy`'s scores."""
    observations, info = envs.reset()
    playing, turns = torch.arange(envs.num_envs), []
    while len(playing):
        seen, legal = (
            torch.from_numpy(observations)[playing],
            torch.from_numpy(info["action_mask"])[playing].bool(),
        )
        noise = -torch.rand(legal.shape, generator=random).clamp_min(1e-20).log().neg().log()
        chosen = masked(policy(seen) + noise, legal).argmax(dim=1)  # Gumbel's trick: a draw from the softmax.
        actions = torch.zeros(envs.num_envs, dtype=torch.long).index_copy_(0, playing, chosen)
        observations, rewards, ended, _, info = envs.step(actions.numpy())
        turns.append((playing, seen, legal, chosen, torch.from_numpy(rewards)[playing].float()))
        playing = playing[~torch.from_numpy(ended)[playing]]
    gains, lines = torch.zeros(envs.num_envs), []
    for playing, seen, legal, chosen, rewards in reversed(turns):
        gains[playing] += rewards
        lines.append((seen, legal, chosen, gains[playing]))
    return Episodes(*map(torch.cat, zip(*lines, strict=True)))


class Reinforce:
    """`network` scores the actions, and `critic` says what return to expect."""

    def __init__(self, features: int, actions: int, settings: Settings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.network = mlp(features, *settings.hidden, actions, seed=seed)
        self.critic = mlp(features, *settings.hidden, 1, seed=seed + 1)
        self.optimizer = torch.optim.Adam([*self.network.parameters(), *self.critic.parameters()], fused=True)

    def loss(self, episodes: Episodes, entropy_bonus: float) -> torch.Tensor:
        """The policy's loss and the critic's, added together."""
        log_chances = masked(self.network(episodes.observations), episodes.legal).log_softmax(dim=1)
        advantages = episodes.returns - self.critic(episodes.observations)[:, 0]
        taken = log_chances.gather(1, episodes.actions[:, None])[:, 0]
        entropy = -(log_chances.exp() * log_chances).sum(dim=1)
        return (-taken * advantages.detach() - entropy_bonus * entropy + advantages.square()).mean()

    def fit(self, envs: VectorEnv) -> Iterator[int]:
        """Train on an environment such as `DQN.fit` takes, yielding the number of episodes in each update."""
        envs.reset(seed=self.seed)
        random = torch.Generator().manual_seed(self.seed)
        for update in range(self.settings.updates):
            left = 1 - update / self.settings.updates
            self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * left
            self.optimizer.zero_grad()
            self.loss(play_episodes(self.network, envs, random), self.settings.entropy * left).backward()
            self.optimizer.step()
            yield envs.num_envs
