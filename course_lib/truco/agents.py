"""What an agent is, and where to get one."""

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from course_lib.arguments import one_of, whole_number
from course_lib.files import PathLike
from course_lib.truco import encoding
from course_lib.truco.bots import AlwaysRaise, RandomBot, ThresholdBot, check_turn, flor_move
from course_lib.truco.fast_bots import TIGHT
from course_lib.truco.view import View


class Agent(Protocol):
    """Anything with `act`. One that also has `act_batch(views)` is evaluated on the compiled engine."""

    def act(self, view: View) -> str:
        """A move, given the view of the player whose move it is."""
        ...


BOTS: dict[str, Callable[[int], Agent]] = {
    "random": RandomBot,
    "random_no_mazo": lambda seed: RandomBot(seed, mazo=False),
    "always_raise": lambda seed: AlwaysRaise(),
    "tight": lambda seed: ThresholdBot(TIGHT, "tight"),
    "rule_based": lambda seed: ThresholdBot(),
}
TRAINED = ("champion", "cfr", "ppo")


def load_agent(name: PathLike, seed: int = 0) -> Agent:
    """A bot (see `BOTS`), a trained agent ("champion", "cfr", "ppo"), or the agent saved at a path."""
    seed = whole_number("seed", seed)
    is_path = isinstance(name, str) and (Path(name).suffix or Path(name).name != name or os.path.isfile(name))
    if isinstance(name, str) and name in BOTS:
        return BOTS[name](seed)
    if not is_path and not isinstance(name, os.PathLike):
        one_of("An agent that is not a saved file", name, (*BOTS, *TRAINED))
    return importlib.import_module("course_lib.truco.trained").load(name, seed)


def as_agent(agent: Agent | PathLike, seed: int = 0) -> Agent:
    """The agent itself, or the one that a name or path stands for."""
    if isinstance(agent, str | os.PathLike):
        return load_agent(agent, seed)
    if isinstance(agent, type) or not callable(getattr(agent, "act", None)):
        raise ValueError(f"An agent is a name, a path or an object with an act(view) method, not {agent!r}.")
    return agent


def name_of(agent: Agent) -> str:
    """What to call an agent in a table or a log."""
    return str(getattr(agent, "name", type(agent).__name__))


class EncodedAgent:
    """An agent made of a function `choose(features, masks)` that gives an action number for each row."""

    def __init__(
        self, choose: Callable[[np.ndarray, np.ndarray], Any], order: str = "rank", name: str = "network"
    ) -> None:
        self.choose, self.order, self.name = choose, one_of("order", order, encoding.ORDERS), name

    def act(self, view: View) -> str:
        """A move for this view."""
        check_turn(view)
        return flor_move(view) or encoding.action_names(view)[self.act_batch(encoding.pack(view))[0]]

    def act_batch(self, views: np.ndarray) -> np.ndarray:
        """An action number for each packed view, with the card slots by rank whatever `order` is."""
        actions = np.asarray(self.choose(*encoding.observe(views, self.order)))
        if actions.shape != views.shape or actions.dtype.kind not in "iu" or np.any(actions // 10):
            raise ValueError(f"choose must give a whole number from 0 to 9 for each row, not {actions!r}.")
        if self.order == "rank":
            return actions
        slots = views["dealt"][np.arange(len(views)), views["player"], np.minimum(actions, 2)]
        return np.where(actions < 3, slots, actions)
