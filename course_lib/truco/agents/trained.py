"""The trained agents: a network or a table that turns a view into probabilities. They need only numpy."""

import itertools
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from course_lib.arguments import one_of, whole_number
from course_lib.files import PathLike
from course_lib.learning.checkpoints import load_checkpoint, save_checkpoint
from course_lib.paths import DATA
from course_lib.truco import fast
from course_lib.truco.agents import abstraction, torch_layers
from course_lib.truco.agents.players import check_turn, flor_move
from course_lib.truco.fast import encoding
from course_lib.truco.fast.details import N_DETAILED, with_details
from course_lib.truco.view import View

TRAINED = ("master", "champion", "cfr", "ppo")
FOLDER = DATA / "truco"
NETWORK = "truco network"
TABLE = "truco table"
STYLES = ("sample", "sample without mazo", "greedy without mask")


class TrainedAgent:
    """An agent that draws its moves from probabilities. `info` says how it was trained."""

    def __init__(self, name: str, seed: int, info: Mapping[str, Any] | None) -> None:
        self.name = name
        self.info = dict(info or {})
        self.rng = np.random.default_rng(whole_number("seed", seed))

    def chances(self, views: np.ndarray) -> np.ndarray:
        """The probability of each action number, in each packed view."""
        raise NotImplementedError

    def probabilities(self, view: View) -> dict[str, float]:
        """How likely each move is. The agents never met flor, and answer it by a fixed rule."""
        check_turn(view)
        if forced := flor_move(view):
            return {move: float(move == forced) for move in view.legal}
        chances = zip(
            encoding.action_names(view), self.chances(encoding.pack(view))[0].tolist(), strict=False
        )
        return {move: chance for move, chance in chances if chance or move in view.legal}

    def act(self, view: View) -> str:
        """A move for this view."""
        moves = self.probabilities(view)
        return list(moves)[draw(np.array([list(moves.values())]), self.rng)[0]]

    def act_batch(self, views: np.ndarray) -> np.ndarray:
        """An action number for each packed view."""
        return draw(self.chances(views), self.rng)

    def __repr__(self) -> str:
        return f"<Truco agent {self.name!r}>"


def draw(chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One column for each row of probabilities, never one whose probability is 0."""
    return pick(chances, rng.random(len(chances)))


def pick(chances: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """`draw`, with each row's random number from 0 to 1 already chosen."""
    edges = chances.cumsum(axis=1, dtype=float)
    return (edges <= luck[:, None] * edges[:, -1:]).sum(axis=1)


class NetworkAgent(TrainedAgent):
    """A network of linear layers with ReLU between them, from the view's features to the ten actions.

    layers: a torch network, or its weights and biases in turn, as `network.parameters()` gives them. They are
        copied. A network that has anything but ReLU between its layers is refused. The first layer reads the
        features or, as master's does, the features and then their `fast.details`.
    style: "sample" draws a legal move from the softmax, and "sample without mazo" never gives up a hand.
        "greedy without mask" is lesson 11's: the highest output, legal or not, with the cards as dealt.
    floor: a move less likely than this is dropped, as a leftover of exploring.
    """

    def __init__(
        self,
        layers: Any,
        name: str = "network",
        seed: int = 0,
        *,
        style: str = "sample",
        floor: float = 0.0,
        info: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(name, seed, info)
        layers, owners = torch_layers.layers_and_owners(layers)
        self.layers = [
            np.array(x.detach().numpy() if hasattr(x, "detach") else x, np.float32) for x in layers
        ]
        self.style = one_of("style", style, STYLES)
        self.floor = floor
        if not isinstance(floor, float | Real) or not 0 <= floor < 1:
            raise ValueError(f"floor must be a probability under 1, not {floor!r}.")
        self.detailed = bool(self.layers) and self.layers[0].shape[1:] == (N_DETAILED,)
        inputs = N_DETAILED if self.detailed else encoding.N_FEATURES
        widths = [inputs, *(bias.size for bias in self.layers[1::2])]
        shapes = [shape for a, b in itertools.pairwise(widths) for shape in ((b, a), (b,))]
        if [layer.shape for layer in self.layers] != shapes or widths[-1] != fast.N_ACTIONS:
            raise ValueError(
                f"The layers must lead from {encoding.N_FEATURES} features to {fast.N_ACTIONS} actions, "
                f"but their shapes are {[layer.shape for layer in self.layers]}."
            )
        if not all(np.isfinite(layer).all() for layer in self.layers):
            raise ValueError("The network holds NaN or infinity. Train it again with a lower learning rate.")
        torch_layers.check_kept(owners, self._forward, inputs)

    @property
    def ranks_only(self) -> bool:
        """Whether it plays hands of the same ranks and tanto alike, whatever their suits and order."""
        return self.style != "greedy without mask"

    def outputs(self, features: np.ndarray) -> np.ndarray:
        """The network's ten numbers for each row of features."""
        return self._forward(with_details(features) if self.detailed else features)

    def _forward(self, units: np.ndarray) -> np.ndarray:
        for weights, bias in zip(self.layers[:-2:2], self.layers[1:-2:2], strict=True):
            units = np.maximum(units @ weights.T + bias, 0)
        return units @ self.layers[-2].T + self.layers[-1]

    def chances(self, views: np.ndarray) -> np.ndarray:
        """The probability of each action number, in each packed view."""
        if self.style == "greedy without mask":
            best = self.outputs(encoding.observe(views, "dealt")[0]).argmax(axis=1)
            slots = views["dealt"][np.arange(len(views)), views["player"], np.minimum(best, 2)]
            return np.eye(fast.N_ACTIONS)[np.where(best < 3, slots, best)]
        features, legal = encoding.observe(views)
        legal[:, fast.MAZO] &= self.style == "sample"
        return self.policy(features, legal)

    def policy(self, features: np.ndarray, legal: np.ndarray) -> np.ndarray:
        """The softmax over the legal actions, for each row of features."""
        logits = np.where(legal, self.outputs(features), -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        if self.floor:
            odds[(odds < self.floor * odds.sum(axis=1, keepdims=True)) & (odds < 1)] = 0
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, path: PathLike) -> None:
        """Write the agent, atomically, for `truco.load_agent(path)`."""
        about = {"style": self.style, "floor": self.floor, "training": self.info}
        save_checkpoint(path, NETWORK, {str(i): layer for i, layer in enumerate(self.layers)}, about)


class TableAgent(TrainedAgent):
    """A row of action weights for each situation of `abstraction`, in the order of their keys."""

    ranks_only = True

    def __init__(
        self,
        keys: np.ndarray,
        weights: np.ndarray,
        name: str = "table",
        seed: int = 0,
        info: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(name, seed, info)
        if (keys.dtype, weights.dtype, weights.shape) != (np.uint32, np.uint8, (*keys.shape, fast.MAZO)):
            raise ValueError(f"A table needs a uint32 key and {fast.MAZO} uint8 weights for each situation.")
        if keys.ndim != 1 or not keys.size or (keys[1:] <= keys[:-1]).any():
            raise ValueError("A table needs one key or more, in rising order.")
        self.keys = keys
        self.weights = weights

    def chances(self, views: np.ndarray) -> np.ndarray:
        """The probability of each action number, in each packed view."""
        weights = abstraction.look_up(views, self.keys, self.weights)
        return weights / weights.sum(axis=1, keepdims=True)

    def save(self, path: PathLike) -> None:
        """Write the agent, atomically, for `truco.load_agent(path)`."""
        save_checkpoint(path, TABLE, {"keys": self.keys, "weights": self.weights}, {"training": self.info})


def load(name: PathLike, seed: int = 0) -> TrainedAgent:
    """One of the course's trained agents, or the one saved at a path. Loading never runs code."""
    path = FOLDER / f"{name}.safetensors" if name in TRAINED else Path(name)
    seed = whole_number("seed", seed)
    kind, arrays, about = load_checkpoint(path, NETWORK, TABLE)
    try:
        if kind == TABLE:
            return TableAgent(arrays["keys"], arrays["weights"], path.stem, seed, about["training"])
        layers = [arrays[str(i)] for i in range(len(arrays))]
        options = {"style": about["style"], "floor": about["floor"], "info": about["training"]}
        return NetworkAgent(layers, path.stem, seed, **options)
    except (KeyError, TypeError, ValueError) as error:
        reason = f"It lacks {error}." if isinstance(error, KeyError) else error
        raise ValueError(f"{path.name} is not a Truco agent that this course can play. {reason}") from None
