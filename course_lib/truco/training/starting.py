"""Where a run begins: with new networks, or with those of an agent or of another run's checkpoint."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from course_lib.learning.checkpoints import load_checkpoint
from course_lib.learning.networks import mlp
from course_lib.truco.agents import as_agent, name_of
from course_lib.truco.agents.trained import NETWORK, TABLE, NetworkAgent
from course_lib.truco.fast import N_ACTIONS
from course_lib.truco.fast.encoding import N_SECRETS

KIND = "truco training run"


class Start(NamedTuple):
    """An agent to begin from and, if it came from a run whose critic valued every move, that critic."""

    agent: NetworkAgent
    critic: Sequence[np.ndarray] = ()

    def critic_for(self, inputs: int) -> Sequence[np.ndarray]:
        """The critic, if any, for an actor with this many inputs. It ignores those that are new to it."""
        if not self.critic:
            return ()
        first, *rest = self.critic
        known, secrets = np.hsplit(first, [-N_SECRETS])
        new = np.zeros((len(first), inputs - known.shape[1]), np.float32)
        return [np.hstack([known, new, secrets]), *rest]


def read_start(start: Any) -> Start:
    """From a network agent, its name or its file, or from the checkpoint of any run."""
    if isinstance(start, str | os.PathLike) and os.path.isfile(Path(start).expanduser()):
        kind, arrays, _ = load_checkpoint(start, KIND, NETWORK, TABLE)
        if kind == KIND:
            actor = NetworkAgent(_layers(arrays, "average"), "checkpoint")
            critic = _layers(arrays, "critic")
            return Start(actor, critic if critic and len(critic[-1]) == N_ACTIONS else ())
    agent = as_agent(start)
    if not isinstance(agent, NetworkAgent) or not agent.style.startswith("sample"):
        raise ValueError(f"{name_of(agent)} is not a policy network to start from, as master and ppo are.")
    if len(agent.layers) == 2:
        raise ValueError(f"{agent.name} has no hidden layer, and the trainer's networks need one.")
    return Start(agent)


def _layers(arrays: dict[str, np.ndarray], network: str) -> list[np.ndarray]:
    layers: list[np.ndarray] = []
    while f"{network}.{len(layers)}.weight" in arrays:  # The odd places are the ReLUs'.
        place = len(layers)
        layers += [arrays[f"{network}.{place}.weight"], arrays[f"{network}.{place}.bias"]]
    return layers


def new_network(inputs: int, widths: Sequence[int], seed: int, start: Sequence[np.ndarray] = ()) -> nn.Module:
    """A network at least this wide, with an output for each move. Given a `start`, it computes the same."""
    if not start:
        return mlp(inputs, *widths, N_ACTIONS, seed=seed)
    own_widths = [len(bias) for bias in start[1:-2:2]]
    if len(widths) != len(own_widths):  # A start can be given more units, but it keeps its number of layers.
        widths = [min(widths)] * len(own_widths)
    own_widths = [max(pair) for pair in zip(own_widths, widths, strict=True)]
    network = mlp(inputs, *own_widths, N_ACTIONS, seed=seed)
    for weights, layer in zip(network.parameters(), start, strict=True):
        old_units = weights.detach()[: len(layer)]
        old_units.zero_()  # So they take no notice of the new units, until they learn to.
        old_units[..., : layer.shape[-1]] = torch.tensor(layer)
    return network


def fingerprint(agent: Any) -> str | None:
    """An agent's name and, for a network, enough to tell it from another of that name."""
    if isinstance(agent, NetworkAgent):
        return f"{agent.name} {hashlib.sha256(agent.layers[0].tobytes()).hexdigest()[:8]}"
    return None if agent is None else name_of(agent)
