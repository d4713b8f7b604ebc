"""The networks of a training run, with their optimisers."""

import copy
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from course_lib.learning.muon import Muon
from course_lib.learning.precision import Quick
from course_lib.truco.training.objective import Experience, actors_objective, critics_loss
from course_lib.truco.training.rare_moves import with_larger_steps

ROWS = 64  # Batches of decisions come in every size, and `Quick` rounds them up to this.


class Learner(nn.Module):
    """An actor, a critic, and `average`: a running mean of the actor's weights, which plays more steadily."""

    def __init__(self, actor: nn.Module, critic: nn.Module, muon: bool, rare_moves: bool) -> None:
        super().__init__()
        self.actor = actor
        self.critic = critic
        self.rare_moves = rare_moves
        self.average = copy.deepcopy(actor).requires_grad_(False)
        self.trained = [*actor.parameters(), *critic.parameters()]
        self.optimisers = _optimisers([actor, critic], muon)
        self.updates = torch.nn.Buffer(torch.zeros(()))  # Rounds, counted where a checkpoint keeps them.

    def gradient(self, seen: Experience, bonus: float, barrier: float) -> Sequence[Tensor]:
        """The gradient of the loss on these decisions. It changes nothing, so threads may share the work."""
        actor: Callable[[Tensor], Tensor] = Quick(self.actor, ROWS)
        if self.rare_moves:
            actor = with_larger_steps(actor, seen.old_chances)
        critic = Quick(self.critic, ROWS)
        loss = critics_loss(critic, seen) - actors_objective(actor, seen, bonus, barrier)
        return torch.autograd.grad(loss, self.trained)

    def step(self, gradients: Sequence[Sequence[Tensor]], hands: int, learning_rate: float) -> None:
        """Take one step, by the gradients that this many hands gave."""
        for weights, parts in zip(self.trained, zip(*gradients, strict=True), strict=True):
            weights.grad = torch.stack(parts).sum(dim=0) / hands
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = learning_rate
            optimiser.step()

    def finish_round(self, averaging: float) -> None:
        """Move the average a share of the way to the actor. The share shrinks, so its memory lengthens."""
        share = 1 / (1 + averaging * self.updates.item())
        for mean, weights in zip(self.average.parameters(), self.actor.parameters(), strict=True):
            mean.lerp_(weights.detach(), share)
        self.updates.add_(1)

    def to_arrays(self) -> dict[str, Tensor]:
        """All that is needed to go on exactly from here, the optimiser's memory included."""
        arrays = self.state_dict()
        for number, optimiser in enumerate(self.optimisers):
            for index, memory in optimiser.state_dict()["state"].items():
                for name, array in memory.items():
                    arrays[f"optimiser{number}.{index}.{name}"] = array
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Go back to what `to_arrays` gave. Other arrays are ignored."""
        self.load_state_dict({name: torch.tensor(arrays[name]) for name in self.state_dict()})
        for number, optimiser in enumerate(self.optimisers):
            saved = optimiser.state_dict()
            for key, array in arrays.items():
                if key.startswith(f"optimiser{number}."):
                    _, index, name = key.split(".")
                    memory = saved["state"].setdefault(int(index), {})
                    memory[name] = torch.tensor(array)
            optimiser.load_state_dict(saved)


def _optimisers(networks: list[nn.Module], muon: bool) -> list[torch.optim.Optimizer]:
    """Adam for everything or, with `muon`, for all but the weights of the hidden layers."""
    for_adam = []
    for_muon = []
    for network in networks:
        parameters = list(network.parameters())  # Each layer's weights, and then its biases.
        for position, parameter in enumerate(parameters):
            is_weights = position % 2 == 0
            in_last_layer = position >= len(parameters) - 2
            if muon and is_weights and not in_last_layer:
                for_muon.append(parameter)
            else:
                for_adam.append(parameter)
    adam = torch.optim.Adam(for_adam, fused=True)
    return [adam, Muon(for_muon)] if for_muon else [adam]
