"""Proximal policy optimisation (Schulman and others, 2017), as lesson 12 writes it."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from course_lib.compiler import compiled
from course_lib.learning.muon import Muon

LAST = -1  # In `Experience.following`: the episode ended with this decision.


class Experience(NamedTuple):
    """Decisions, a row each, in the order they were made. Episodes may be interleaved."""

    observations: np.ndarray  # What the actor saw.
    states: np.ndarray  # What the critic is shown, which may include things hidden from the actor.
    legal: np.ndarray
    actions: np.ndarray
    chances: np.ndarray  # The probability that the action had when it was taken.
    rewards: np.ndarray
    following: np.ndarray  # The row of the episode's next decision, or LAST.
    discounts: np.ndarray  # What that row's value counts for here: -1 if an opponent makes that decision.


@dataclass(frozen=True)
class Settings:
    """The knobs of PPO. The first two fall in straight lines, from the start of training to its end."""

    learning_rate: tuple[float, float] = (2e-3, 2e-4)
    entropy_bonus: tuple[float, float] = (0.06, 0.01)
    clip: float = 0.2
    trace: float = 0.8  # λ: 0 trusts the critic, and 1 trusts only the rewards.
    epochs: int = 1
    minibatch: int = 2048
    averaging: float = 0.05  # The share of training so far that the averaged actor remembers.
    muon: bool = False  # For the hidden layers: it copes better than Adam with correlated inputs.


@compiled
def advantages(
    rewards: np.ndarray, values: np.ndarray, following: np.ndarray, discounts: np.ndarray, trace: float
) -> np.ndarray:
    """How much better each decision turned out than the critic expected: generalised advantage estimation."""
    gains = rewards - values
    for row in range(len(rewards) - 1, -1, -1):
        after = following[row]
        if after != LAST:
            gains[row] += discounts[row] * (values[after] + trace * gains[after])
    return gains


def log_chances(logits: Tensor, legal: Tensor) -> Tensor:
    """The log of each action's probability, when only legal actions may be chosen."""
    return logits.masked_fill(~legal, -1e9).T.log_softmax(dim=0).T  # Five times as fast as by rows.


def clipped_objective(ratios: Tensor, gains: Tensor, clip: float = 0.2) -> Tensor:
    """What the actor maximises. Moving a probability by more than `clip` of itself earns nothing more."""
    return torch.minimum(ratios * gains, ratios.clamp(1 - clip, 1 + clip) * gains).mean()


class Learner(nn.Module):
    """An actor, a critic, and `average`: a running mean of the actor's weights, which plays more steadily."""

    def __init__(self, actor: nn.Module, critic: nn.Module, settings: Settings) -> None:
        super().__init__()
        self.actor, self.critic, self.settings = actor, critic, settings
        self.average = copy.deepcopy(actor).requires_grad_(False)
        hidden = [w for net in (actor, critic) for w in list(net.parameters())[:-2:2] if settings.muon]
        others = [w for net in (actor, critic) for w in net.parameters() if all(w is not h for h in hidden)]
        self.optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(others, fused=True)]
        if hidden:
            self.optimisers.append(Muon(hidden))
        self.updates = torch.nn.Buffer(torch.zeros(()))

    def update(self, experience: Experience, done: float, rng: np.random.Generator) -> None:
        """Learn from fresh experience, `done` of the way (0 to 1) through training."""
        settings = self.settings
        bonus = float(np.interp(done, (0, 1), settings.entropy_bonus))
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = float(np.interp(done, (0, 1), settings.learning_rate))
        observations, states, legal, actions, chances = map(torch.from_numpy, experience[:5])
        with torch.no_grad():
            values = self.critic(states)[:, 0]
        gains = torch.from_numpy(
            advantages(experience.rewards, values.numpy(), *experience[6:], settings.trace)
        )
        targets = values + gains
        gains = gains / (gains.std() + 1e-8)

        for _ in range(settings.epochs):
            order = torch.from_numpy(rng.permutation(len(actions)))
            for rows in order.tensor_split(max(round(len(order) / settings.minibatch), 1)):
                logs = log_chances(self.actor(observations.index_select(0, rows)), legal[rows])
                guesses = self.critic(states.index_select(0, rows))[:, 0]
                ratios = logs.gather(1, actions[rows, None])[:, 0].exp() / chances[rows]
                entropy = -(logs.exp() * logs).sum(dim=1).mean()
                objective = clipped_objective(ratios, gains[rows], settings.clip) + bonus * entropy
                self.zero_grad()
                (nn.functional.mse_loss(guesses, targets[rows]) - objective).backward()
                for optimiser in self.optimisers:
                    optimiser.step()

        self.updates.add_(1)
        share = 1 / (1 + settings.averaging * (self.updates.item() - 1))
        for mean, weights in zip(self.average.parameters(), self.actor.parameters(), strict=True):
            mean.lerp_(weights.detach(), share)

    def to_arrays(self) -> dict[str, Tensor]:
        """All that is needed to go on exactly from here, the optimiser's memory included."""
        arrays = self.state_dict()
        for number, optimiser in enumerate(self.optimisers):
            for index, memory in optimiser.state_dict()["state"].items():
                arrays |= {f"optimiser{number}.{index}.{name}": array for name, array in memory.items()}
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Go back to what `to_arrays` gave. Other arrays are ignored."""
        self.load_state_dict({name: torch.tensor(arrays[name]) for name in self.state_dict()})
        for number, optimiser in enumerate(self.optimisers):
            saved = optimiser.state_dict()
            for key in (key for key in arrays if key.startswith(f"optimiser{number}.")):
                _, index, name = key.split(".")
                saved["state"].setdefault(int(index), {})[name] = torch.tensor(arrays[key])
            optimiser.load_state_dict(saved)
