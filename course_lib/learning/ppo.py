"""Proximal policy optimisation (Schulman and others, 2017), as lesson 12 writes it."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from course_lib.compiler import compiled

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
    """The knobs of PPO. The first two go in straight lines through their values, one at each milestone."""

    learning_rate: tuple[float, ...] = (2e-3, 2e-4)
    entropy_bonus: tuple[float, ...] = (0.06, 0.01)
    milestones: tuple[float, ...] = (0, 1)  # Shares of the training.
    clip: float = 0.2
    trace: float = 0.8  # λ: 0 trusts the critic, and 1 trusts only the rewards.
    epochs: int = 1
    minibatch: int = 2048
    averaging: float = 0.05  # The share of training so far that the averaged actor remembers.
    muon: bool = (
        False  # Train the hidden layers by Muon, which copes better than Adam with correlated inputs.
    )
    bfloat16: bool = False  # Twice as fast where the processor has it, and very slow elsewhere.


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
    return logits.float().masked_fill(~legal, -1e9).T.log_softmax(dim=0).T  # Five times as fast as by rows.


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
            muon = torch.optim.Muon(hidden, weight_decay=0.05, momentum=0.9, adjust_lr_fn="match_rms_adamw")
            self.optimisers.append(muon)
        self.updates = torch.nn.Buffer(torch.zeros(()))

    def precision(self) -> torch.autocast:
        """The context in which to call the networks."""
        return torch.autocast("cpu", enabled=self.settings.bfloat16)

    def update(self, experience: Experience, done: float, rng: np.random.Generator) -> None:
        """Learn from fresh experience, `done` of the way (0 to 1) through training."""
        settings = self.settings
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = float(
                np.interp(done, settings.milestones, settings.learning_rate)
            )
        bonus = float(np.interp(done, settings.milestones, settings.entropy_bonus))
        observations, states, legal, actions, chances = map(torch.from_numpy, experience[:5])
        if settings.bfloat16:
            observations, states = observations.bfloat16(), states.bfloat16()
        size = len(actions) // max(round(len(actions) / settings.minibatch), 1)
        size = size // 128 * 128 or size  # Few shapes, since torch prepares its fast routines anew for each.
        values, chunk = torch.empty(len(actions)), min(1024, len(actions))
        with torch.no_grad(), self.precision():
            for first in (*range(0, len(actions) - chunk, chunk), len(actions) - chunk):
                values[first : first + chunk] = self.critic(states[first : first + chunk])[:, 0]
        gains = torch.from_numpy(
            advantages(experience.rewards, values.numpy(), *experience[6:], settings.trace)
        )
        targets = values + gains
        gains = gains / (gains.std() + 1e-8)

        for _ in range(settings.epochs):
            order = torch.from_numpy(rng.permutation(len(actions)))
            for rows in order[len(order) % size :].split(size):
                with self.precision():
                    logs = log_chances(self.actor(observations.index_select(0, rows)), legal[rows])
                    guesses = self.critic(states.index_select(0, rows))[:, 0].float()
                ratios = logs.gather(1, actions[rows, None])[:, 0].exp() / chances[rows]
                entropy = -(logs.exp() * logs).sum(dim=1).mean()
                objective = clipped_objective(ratios, gains[rows], settings.clip) + bonus * entropy
                self.zero_grad()
                (nn.functional.mse_loss(guesses, targets[rows]) - objective).backward()
                for optimiser in self.optimisers:
                    optimiser.step()

        self.updates += 1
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
