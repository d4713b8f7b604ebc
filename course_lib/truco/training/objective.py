"""What the networks are trained for. Every recipe learns by these two functions."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from course_lib.learning.networks import masked
from course_lib.truco.fast.encoding import N_SECRETS

CLIP = 0.2  # A change in a probability is rewarded only up to this share of it.


class Experience(NamedTuple):
    """Decisions, a row each. Values are in points, for the player who decided."""

    states: Tensor  # What the player knew, and then the secrets that only the critic may see.
    legal: Tensor
    actions: Tensor
    old_chances: Tensor  # Of every move, when the hand was played.
    advantages: Tensor  # Of every move: how much better it is than the player's usual play.
    targets: Tensor  # What the move made turned out to be worth, beyond what it scored at once.
    for_critic: Tensor  # Whether the critic learns from this row.
    weights: Tensor  # How much the actor does. See `rare_moves`.


def actors_objective(
    actor: Callable[[Tensor], Tensor], seen: Experience, bonus: float, barrier: float
) -> Tensor:
    """What the actor maximises."""
    logits = actor(seen.states[:, :-N_SECRETS])
    logs = masked(logits, seen.legal).log_softmax(dim=1)
    chances = logs.exp()

    # Make the better moves likelier. As in PPO, moving a chance further than the clip earns nothing more.
    clipped = chances.clamp(seen.old_chances * (1 - CLIP), seen.old_chances * (1 + CLIP))
    gain = torch.minimum(chances * seen.advantages, clipped * seen.advantages)

    # Stay somewhat undecided. The pull of the entropy fades as a chance nears 0, and the barrier's does not.
    entropy = -chances * logs
    log_barrier = logs * seen.legal
    of_each_move = gain + bonus * entropy + barrier * log_barrier
    return (seen.weights[:, None] * of_each_move).sum()


def critics_loss(critic: nn.Module, seen: Experience) -> Tensor:
    """What the critic minimises. It values every move, and learns from the one that was made."""
    rows = seen.for_critic.nonzero()[:, 0]
    values = critic(seen.states.index_select(0, rows))  # Faster than states[rows].
    guesses = values.gather(1, seen.actions[rows, None])[:, 0]
    return (guesses - seen.targets[rows]).square().sum() / 2
