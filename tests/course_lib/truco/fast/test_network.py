import numpy as np
import pytest

from course_lib import truco
from course_lib.learning.networks import mlp
from course_lib.truco.agents import NetworkAgent
from course_lib.truco.fast.details import N_DETAILED
from course_lib.truco.fast.encoding import N_FEATURES
from course_lib.truco.fast.network import QuickNetwork


@pytest.mark.parametrize(
    "widths", [(N_FEATURES, 128, 128), (N_FEATURES, 7), (N_FEATURES, 300, 33, 5), (N_DETAILED, 40, 400)]
)
@pytest.mark.parametrize(
    ("style", "floor"), [("sample", 0.0), ("sample without mazo", 0.15), ("sample", 0.9)]
)
def test_the_compiled_network_gives_the_plain_ones_chances(widths, style, floor):
    layers = [5 * weights for weights in mlp(*widths, 10, seed=0).parameters()]
    agent = NetworkAgent(layers, style=style, floor=floor)
    quick = QuickNetwork(agent.layers, floor, style == "sample")
    batch = truco.Batch(200, 1)
    bot = truco.load_agent("random_no_mazo")
    for _ in range(15):
        views = batch.views()
        assert np.allclose(quick.chances(views), agent.chances(views), atol=1e-4)
        batch.step(bot.act_batch(views))
    assert quick.chances(views[:0]).shape == (0, 10)
