"""The GPU's jobs are run here one hand after another, which needs no GPU."""

import dataclasses

import numpy as np
import pytest
import torch

from benchmarks import truco_gpu_run
from course_lib import truco
from course_lib.truco.fast.network import QuickNetwork
from course_lib.truco.training import experience, playing
from course_lib.truco.training.recipes import RECIPES

HANDS = 48


class OneHandAtATime(truco_gpu_run.GpuRun):
    device = "cpu"

    def _launcher(self):
        tables, sheet = self._for_numba(torch.Tensor.numpy)
        self.games = sheet.games

        def launch(job, argument):
            for hand in range(HANDS):
                job(hand, tables, sheet, argument)

        return launch

    def _recorded(self, work):
        return work


@pytest.mark.parametrize("opponent", [None, "champion"])
def test_a_round_is_played_and_judged_as_the_library_would(opponent):
    recipe = dataclasses.replace(RECIPES["exploiter"], hands_a_round=HANDS)
    run = OneHandAtATime(recipe, 0, opponent, start="master")
    (seen,), before, after = run.gather(map)
    rows = np.flatnonzero(run.tables.movers != -1)
    games = run.games[rows]
    assert set(games["player"]) == ({0} if opponent else {0, 1})
    assert (after[:, 1:].sum(axis=1) > before[:, 1:].sum(axis=1)).all()

    chances = QuickNetwork(run.agent().layers, 0, mazo=False).chances(games)
    played = playing.Played(games, chances, seen.actions.numpy(), rows % HANDS, before, after)
    wanted = experience.judge(played, run.learner.critic, run.chances, recipe.trace, mazo=False)
    for got, column in zip(seen, wanted, strict=True):
        assert np.allclose(got, column, rtol=1e-3, atol=1e-3)

    if opponent:
        theirs = np.flatnonzero((run.games["player"] == 1) & (run.sheet.legal.numpy().sum(axis=1) > 1))
        assert len(theirs) > HANDS
        own = truco.load_agent(opponent).chances(run.games[theirs])
        assert np.allclose(run.sheet.chances[theirs], own, atol=1e-4)
