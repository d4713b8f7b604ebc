import dataclasses
import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from course_lib import truco
from course_lib.learning.checkpoints import load_checkpoint
from course_lib.truco import fast
from course_lib.truco.fast.details import N_DETAILED
from course_lib.truco.fast.encoding import N_FEATURES
from course_lib.truco.training import self_play
from course_lib.truco.training.experience import judge
from course_lib.truco.training.recipes import RECIPES, Recipe
from course_lib.truco.training.self_play import Run

SAMPLES = Path(__file__).with_name("samples")
TINY = Recipe(4096, (3e-3, 1e-3), (0.05, 0.01), hands_a_round=1024, steps=2, actor=(8,), critic=(8,))


def trained(*arguments, **options):
    run = Run(*arguments, **options)
    list(run.train())
    return run.agent()


@pytest.mark.parametrize(
    ("generations", "opponent", "start"),
    [(0, None, None), (2, None, None), (0, "ppo", "ppo"), (0, "random", None)],
)
def test_neither_the_cores_nor_a_stop_changes_the_agent(tmp_path, generations, opponent, start):
    recipe = dataclasses.replace(TINY, generations=generations)
    whole, stopped, resumed = (Run(recipe, 3, opponent, start, jobs) for jobs in (1, 2, 3))
    list(whole.train())
    list(itertools.islice(stopped.train(), 3))
    stopped.save(tmp_path / "run")
    resumed.restore(tmp_path / "run")
    assert list(resumed.train()) == [4]
    assert all(map(np.array_equal, whole.agent().layers, resumed.agent().layers))
    assert not np.array_equal(whole.agent().layers[0], stopped.agent().layers[0])
    with pytest.raises(ValueError, match="a run with rules"):
        Run(recipe, 3, opponent, start, rules=truco.Rules(15)).restore(tmp_path / "run")


@pytest.mark.slow
def test_freshly_compiled_code_trains_the_same_agent_as_cached_code(tmp_path):
    command = [sys.executable, "-m", "course_tools", "train", "truco", "--agent", "master", "--hands", "8000"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for name in ("fresh.st", "cached.st"):
        subprocess.run([*command, "--out", str(tmp_path / name)], env=environment, check=True)
    fresh, cached = (truco.load_agent(tmp_path / name) for name in ("fresh.st", "cached.st"))
    assert all(map(np.array_equal, fresh.layers, cached.layers))


def test_a_short_exploiter_finds_a_weak_players_fault():
    run = Run(dataclasses.replace(TINY, hands=30_000, steps=8), 0, "tight")
    before = truco.evaluate(run.agent(), "tight", 500).win_rate.mean
    list(run.train())
    assert truco.evaluate(run.agent(), "tight", 500).win_rate.low > max(before, 0.75)


def test_the_barrier_brings_back_a_bet_that_had_died_out():
    def falta(barrier):
        recipe = dataclasses.replace(
            TINY,
            hands=8192,
            hands_a_round=256,
            steps=1,
            learning_rate=(2e-3, 2e-3),
            barrier=(barrier, barrier),
        )
        chances = trained(recipe, start="champion").chances(truco.Batch(500).views())
        return np.median(chances[:, fast.FALTA_ENVIDO])

    assert falta(0.05) > 10 * falta(0.0)


def test_it_trains_under_the_rules_that_it_is_given(monkeypatch):
    rules = truco.Rules(15, house_table=True)
    judged = []
    monkeypatch.setattr(
        self_play, "judge", lambda played, *rest: judged.append(played) or judge(played, *rest)
    )
    Run(TINY, rules=rules).play_round()
    assert (judged[0].games["target"] == 15).all() and judged[0].games["house_table"].all()
    assert trained(TINY, rules=rules).info["rules"] == dataclasses.asdict(rules)
    with pytest.raises(ValueError, match="no flor"):
        Run(TINY, rules=truco.Rules(flor=True))


@pytest.mark.parametrize("detailed", [False, True])
@pytest.mark.parametrize("widths", [(16, 16), (200, 70), (32,), (96, 96, 96)])
def test_a_run_of_any_width_begins_by_playing_as_its_start_does(widths, detailed):
    features, _ = truco.Batch(50).observe()
    agent = Run(dataclasses.replace(TINY, actor=widths, detailed=detailed), start="ppo").agent()
    assert agent.detailed == detailed
    assert np.allclose(agent.outputs(features), truco.load_agent("ppo").outputs(features), atol=1e-4)
    assert len(agent.layers[0]) == max(widths[0], 64)


def test_a_start_that_reads_details_keeps_them_and_goes_on_learning_from_them():
    start = trained(dataclasses.replace(TINY, detailed=True))
    features, _ = truco.Batch(50).observe()
    assert np.allclose(Run(TINY, start=start).agent().outputs(features), start.outputs(features), atol=1e-5)
    change = trained(TINY, start=start).layers[0] - start.layers[0]
    assert abs(change[:, N_FEATURES:]).max() > 1e-3


@pytest.mark.parametrize("name", ["master_v1.checkpoint", "champion_v1.checkpoint"])
def test_the_checkpoint_of_an_earlier_trainer_starts_a_new_run(name):
    with pytest.raises(ValueError, match="give it as the --start"):
        Run(TINY).restore(SAMPLES / name)
    small = {"hands": 1, "hands_a_round": 512, "actor": (4, 4), "critic": (4, 4), "detailed": True}
    run = Run(dataclasses.replace(RECIPES["master"], **small), start=SAMPLES / name)
    arrays = load_checkpoint(SAMPLES / name, "truco training run").arrays
    assert np.array_equal(run.agent().layers[2], arrays["average.2.weight"])
    but_details = np.delete(run.learner.critic[0].weight.detach().numpy(), np.s_[N_FEATURES:N_DETAILED], 1)
    kept_critic = np.array_equal(but_details, arrays["critic.0.weight"])
    assert kept_critic == name.startswith("master")
    assert list(run.train()) == [1]


@pytest.mark.parametrize(
    ("agent", "hands", "hands_a_round"),
    [("master", 500, 2048), ("master", 10**7, 4096), ("master", 10**9, 16_384), ("champion", 10**7, 1024)],
)
def test_a_short_run_keeps_many_rounds(agent, hands, hands_a_round):
    recipe = RECIPES[agent].for_hands(hands)
    assert (recipe.hands, recipe.hands_a_round) == (hands, hands_a_round)
