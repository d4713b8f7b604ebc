"""The one trainer of the network agents: self-play, a league, or an exploiter against a frozen opponent.

An episode is one hand from a sampled score, and its reward is the change in the chance of winning the match.
The critic sees both players' cards. The actor, which is all that is kept, sees only its own view.
Read `objective` first, then `experience`, and then `Run.play_round`.
"""

import copy
import dataclasses
import functools
import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from course_lib.arguments import whole_number
from course_lib.chance import new_stream
from course_lib.files import PathLike
from course_lib.learning.checkpoints import load_checkpoint, save_checkpoint
from course_lib.learning.networks import one_thread
from course_lib.learning.precision import Quick
from course_lib.truco.agents import as_agent, name_of
from course_lib.truco.agents.evaluation import has_compiled_twin
from course_lib.truco.agents.players import RandomBot
from course_lib.truco.agents.trained import NetworkAgent, TrainedAgent
from course_lib.truco.fast.details import N_DETAILED
from course_lib.truco.fast.encoding import N_FEATURES, N_SECRETS
from course_lib.truco.fast.network import QuickNetwork
from course_lib.truco.rules import STANDARD, Rules, checked
from course_lib.truco.training import scores
from course_lib.truco.training.experience import judge
from course_lib.truco.training.learner import ROWS, Learner
from course_lib.truco.training.objective import Experience
from course_lib.truco.training.playing import Played, play
from course_lib.truco.training.recipes import Recipe
from course_lib.truco.training.starting import KIND, fingerprint, new_network, read_start

HANDS_A_SHARD = 512  # A round is cut into these whatever the number of cores, which so changes no result.
ROUNDS_A_CHECKPOINT = 200
RUSH = 4  # Times the learning rate.


class Run:
    """A training run, which can be saved after any round and then goes on exactly as it would have.

    opponent: the agent to exploit, or None for self-play.
    start: a network agent, or another run's checkpoint, to begin from.
    jobs: how many threads share the work.
    """

    def __init__(
        self,
        recipe: Recipe,
        seed: int = 0,
        opponent: Any = None,
        start: Any = None,
        jobs: int = 1,
        *,
        rules: Rules = STANDARD,
    ) -> None:
        if checked(rules).flor:
            raise ValueError("Training needs the compiled engine, which has no flor. Use Rules(flor=False).")
        self.recipe = recipe
        self.rules = rules
        self.seed = whole_number("seed", seed)
        self.jobs = whole_number("jobs", jobs, least=1)
        self.rounds = -(-whole_number("hands", recipe.hands, least=1) // recipe.hands_a_round)
        self.shards = max(recipe.hands_a_round // HANDS_A_SHARD, 1)
        self.opponent = None if opponent is None else as_agent(opponent)
        if self.opponent is not None and not has_compiled_twin(self.opponent):
            raise ValueError(f"{name_of(self.opponent)} needs an act_batch(views) to be trained against.")
        self.start = None if start is None else read_start(start)
        if not recipe.actor or not recipe.critic:
            raise ValueError("The actor and the critic each need a hidden layer, such as actor=(128, 128).")

        self.detailed = recipe.detailed or bool(self.start and self.start.agent.detailed)
        inputs = N_DETAILED if self.detailed else N_FEATURES
        old_actor = self.start.agent.layers if self.start else ()
        old_critic = self.start.critic_for(inputs) if self.start else ()
        actor = new_network(inputs, recipe.actor, seed, old_actor)
        critic = new_network(inputs + N_SECRETS, recipe.critic, seed + 1, old_critic)
        self.learner = Learner(actor, critic, recipe.muon, recipe.rare_moves)
        self.chances = np.stack([scores.win_chances(rules.target)] * 2)  # By who will be mano.
        self.league: list[NetworkAgent] = []
        self.cpu_seconds = 0.0

    @property
    def played(self) -> int:
        """How many rounds are done."""
        return int(self.learner.updates)

    def play_round(self, each: Callable[..., Iterator[Any]] = map) -> None:
        """Play a round of hands and learn from them. `each` is `map`, or a pool's."""
        started = time.process_time()
        recipe = self.recipe
        learning_rate = self._now(recipe.learning_rate)
        if self.played < recipe.rush and self.start is None:
            learning_rate *= RUSH
        gradient = functools.partial(
            self.learner.gradient, bonus=self._now(recipe.entropy_bonus), barrier=self._now(recipe.barrier)
        )
        if self.played / self.rounds * recipe.generations >= len(self.league) and recipe.generations:
            self.league.append(self._agent(self.learner.average))

        layers = [weights.detach().numpy() for weights in self.learner.actor.parameters()]
        play_shard = functools.partial(self._play_shard, QuickNetwork(layers, 0, recipe.mazo))
        hands, shards = zip(*each(play_shard, range(self.shards)), strict=True)
        for step in range(recipe.steps):
            parts = [Experience(*(column[step :: recipe.steps] for column in shard)) for shard in shards]
            self.learner.step(list(each(gradient, parts)), recipe.hands_a_round, learning_rate)
        self.learner.finish_round(recipe.averaging)
        if not recipe.generations:  # A league's older members would make every score look too good.
            self._refine_chances(hands)
        self.cpu_seconds += time.process_time() - started

    def _now(self, ends: tuple[float, float]) -> float:
        return float(np.interp(self.played / self.rounds, (self.recipe.steady, 1), ends))

    def _play_shard(self, actor: QuickNetwork, shard: int) -> tuple[Played, Experience]:
        recipe = self.recipe
        rng = np.random.default_rng([self.seed, self.played, shard])
        count = recipe.hands_a_round // self.shards
        played = play(actor, self._choose_opponent(rng), count, rng, self.rules, recipe.rare_moves)
        critic = Quick(self.learner.critic, ROWS)
        return played, judge(played, critic, self.chances, recipe.trace, recipe.mazo, self.detailed)

    def _choose_opponent(self, rng: np.random.Generator) -> Any:
        opponent = self.opponent
        if opponent is None and self.league:
            opponent = self.league[rng.integers(len(self.league))]
            if rng.random() < 0.5:
                opponent = self._agent(self.learner.actor)
        # The opponent's luck must come from this shard, or a resumed run would differ.
        opponent = copy.copy(opponent)
        if isinstance(opponent, TrainedAgent):
            opponent.rng = rng
        elif isinstance(opponent, RandomBot):
            opponent.stream = new_stream(int(rng.integers(2**48)))
        return opponent

    def _refine_chances(self, shards: tuple[Played, ...]) -> None:
        before = np.concatenate([played.before for played in shards])
        after = np.concatenate([played.after for played in shards])
        ratios = np.concatenate([played.ratios for played in shards])
        memory = 300 + self.played // 5  # The table starts rough, and so at first it forgets quickly.
        scores.refine(self.chances, before, after, ratios, memory)
        if self.opponent is None:
            from_the_other_seat = 1 - self.chances[::-1].transpose(0, 2, 1)
            self.chances = (self.chances + from_the_other_seat) / 2

    def _agent(self, network: torch.nn.Module, **options: Any) -> NetworkAgent:
        style = "sample" if self.recipe.mazo else "sample without mazo"
        return NetworkAgent(network, style=style, **options)

    def agent(self) -> NetworkAgent:
        """The averaged actor, as it stands."""
        info = self.identity() | {"cpu seconds": round(self.cpu_seconds)}
        return self._agent(self.learner.average, floor=self.recipe.floor, info=info)

    def identity(self) -> dict[str, Any]:
        """All that decides the run, as JSON holds it."""
        about = dataclasses.asdict(self.recipe) | {
            "seed": self.seed,
            "rules": dataclasses.asdict(self.rules),
            "opponent": fingerprint(self.opponent),
            "start": fingerprint(self.start and self.start.agent),
        }
        return json.loads(json.dumps(about))

    def save(self, path: PathLike) -> None:
        """Write a checkpoint, atomically."""
        league = {f"league.{g}.{i}": x for g, old in enumerate(self.league) for i, x in enumerate(old.layers)}
        arrays = self.learner.to_arrays() | league | {"chances": self.chances}
        about = {"run": self.identity(), "league": len(self.league), "cpu seconds": self.cpu_seconds}
        save_checkpoint(path, KIND, arrays, about)

    def restore(self, path: PathLike) -> None:
        """Go back to a checkpoint of this same run. That of another run is refused."""
        _, arrays, about = load_checkpoint(path, KIND)
        saved = about.get("run", {})
        remedy = "To begin a new run from what it has learned, rename it and give it as the --start."
        if saved.keys() != self.identity().keys():
            raise ValueError(f"{Path(path).name} is from another version of the trainer. {remedy}")
        if other := [f"{name} {saved[name]}" for name, now in self.identity().items() if saved[name] != now]:
            raise ValueError(
                f"{Path(path).name} is from a run with {' and '.join(other)}. "
                f"Ask for the same again to go on with it, or delete it to start afresh. {remedy}"
            )
        self.learner.restore(arrays)
        self.chances = arrays["chances"].copy()
        self.cpu_seconds = about["cpu seconds"]
        self.league = [self._agent(self.learner.average) for _ in range(about["league"])]
        for generation, old in enumerate(self.league):
            old.layers = [arrays[f"league.{generation}.{i}"] for i in range(len(old.layers))]

    def train(self, checkpoint: PathLike | None = None) -> Iterator[int]:
        """Play the rounds that are left, yielding the count after each, and keep the checkpoint fresh."""
        # Each thread has its own count of torch's threads, so each is told.
        pool = ThreadPoolExecutor(self.jobs, initializer=torch.set_num_threads, initargs=(1,))
        with one_thread(), pool:
            while self.played < self.rounds:
                self.play_round(pool.map if self.jobs > 1 else map)
                if checkpoint is not None and self.played % ROUNDS_A_CHECKPOINT == 0:
                    self.save(checkpoint)
                yield self.played
