"""The training loop of `blackjack_2_debugging`: REINFORCE with a table, made of five faulty parts."""

import dataclasses
import linecache
import tomllib
from collections.abc import Callable, Mapping
from importlib import resources
from typing import Any

import gymnasium
import numpy as np

from course_lib import blackjack
from course_tools.assignments.variants import pick

RULES = dataclasses.replace(blackjack.SIMPLE, decks=None)
STATES = (22, 2, 11)  # Total, soft, upcard.
N_STATES, N_ACTIONS = int(np.prod(STATES)), 4
VERSIONS = tomllib.loads(resources.files(__package__).joinpath("faulty_parts.toml").read_text("utf-8"))

Part = Callable[..., np.ndarray]
Fix = tuple[str, str]


class Loop:
    """One student's five parts. `loop.returns` is a part as it was written, and so on."""

    def __init__(self, student_id: str) -> None:
        self.sources = {name: pick(student_id, name, versions) for name, versions in VERSIONS.items()}
        vars(self).update(self.parts())

    def show(self, name: str) -> None:
        """Print a part as it was written."""
        print(self.sources[name], end="")

    def mended(self, name: str, fix: Fix) -> Part:
        """The part, with the text `fix[0]` replaced by `fix[1]`. A fix stays within one line."""
        if not isinstance(fix, tuple | list) or len(fix) != 2 or not all(isinstance(t, str) for t in fix):
            raise ValueError(f"A fix is a pair of strings, (old text, new text), not {fix!r:.80}.")
        heading, body = self.sources[name].split("\n", 1)
        if set("\r\n;") & set("".join(fix)):
            raise ValueError("A fix changes one line, and cannot hold a line break or a semicolon.")
        if (found := body.count(fix[0])) != 1:
            raise ValueError(f"{fix[0]!r} must appear once in the body of your {name}, not {found} times.")
        return _define(name, f"{heading}\n{body.replace(*fix)}")

    def parts(self, fixes: Mapping[str, Fix] | None = None) -> dict[str, Part]:
        """All five by name, each with its fix if there is one."""
        written = {name: _define(name, source) for name, source in self.sources.items()}
        return written | {name: self.mended(name, fix) for name, fix in (fixes or {}).items()}


def _define(name: str, source: str) -> Part:
    filename, namespace = f"<{name} {abs(hash(source)):x}>", dict[str, Any](np=np)
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)  # For tracebacks.
    exec(compile(source, filename, "exec"), namespace)
    return namespace[name]


def train(parts: Mapping[str, Part], seed: int = 0, updates: int = 100) -> blackjack.Chart:
    """REINFORCE with a baseline. There is no fault in this function, or in any but the five parts."""
    tables, rng = gymnasium.make_vec("course_lib/Blackjack-v0", 512, rules=RULES), np.random.default_rng(seed)
    scores, baseline = np.zeros((N_STATES, N_ACTIONS)), np.zeros(N_STATES)
    squares = np.full(scores.shape, 1e-12)
    for _ in range(updates):
        states, chances, actions, rewards, ended, whole = play(tables, scores, parts, rng)
        gains = parts["returns"](rewards, ended)[whole]
        states, chances, actions = states[whole], chances[whole], actions[whole]

        uphill = parts["gradient"](N_STATES, states, chances, actions, gains - baseline[states])
        baseline = parts["new_baseline"](baseline, states, gains, 0.2)
        squares += uphill**2
        scores += 0.35 * uphill / np.sqrt(squares)  # Adagrad: a rare state takes steps as large as any.
    return chart_of(scores)


def play(tables: Any, scores: np.ndarray, parts: Mapping[str, Part], rng: np.random.Generator) -> Any:
    """Play the rounds that begin within ten steps. Each array has a row for a step and a column for a table.

    The last marks the decisions of those rounds. An action that is not legal is taken to be a stand.
    """
    seen, info = tables.reset(seed=int(rng.integers(2**32)))
    whole, each = np.ones(len(seen), bool), np.arange(len(seen))
    steps: list[tuple[np.ndarray, ...]] = []
    while whole.any():
        states = np.ravel_multi_index((seen[:, 0], seen[:, 2], seen[:, 1]), STATES)
        legal = info["action_mask"][:, :N_ACTIONS] > 0
        chances = parts["chances"](scores[states], legal)
        actions = parts["choose"](chances, rng.random(len(seen)))
        actions = np.where(legal[each, actions], actions, 0)
        seen, rewards, ended, _, info = tables.step(actions)
        steps.append((states, chances, actions, rewards, ended, whole))
        whole = whole & ~(ended & (len(steps) >= 10))
    return map(np.array, zip(*steps, strict=True))


def chart_of(scores: np.ndarray) -> blackjack.Chart:
    """The chart that always takes the action with the highest score."""

    def code(total: int, soft: bool, upcard: int) -> str:
        row = scores.reshape(*STATES, N_ACTIONS)[total, int(soft), upcard]
        fallback = "sh"[row[:2].argmax()]
        return "S" if total == 21 else ("S", "H", "D" + fallback, "R" + fallback)[row.argmax()]

    return blackjack.Chart.from_rule(code)


def gap(chart: blackjack.Chart) -> float:
    """The points a round that a chart loses to basic strategy, exactly."""
    return blackjack.gap(chart, RULES)
