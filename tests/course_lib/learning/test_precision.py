import pytest
import torch

from course_lib.learning import precision
from course_lib.learning.networks import mlp


@pytest.mark.parametrize("has_16_bits", [False, True])
@pytest.mark.parametrize("count", [0, 1, 64, 100])
def test_outputs_and_gradients_are_the_networks_own_but_for_rounding(monkeypatch, has_16_bits, count):
    monkeypatch.setattr(precision, "HAS_16_BITS", has_16_bits)
    network = mlp(20, 32, 3, seed=0)
    batch = torch.rand(count, 20, generator=torch.Generator().manual_seed(0))
    plain = network(batch)
    quick = precision.Quick(network, rows=64)(batch)
    assert quick.dtype == torch.float32 and quick.shape == plain.shape
    assert torch.allclose(quick, plain, atol=0.01)
    assert torch.equal(quick, plain) == (count == 0 or not has_16_bits)

    gradients = [torch.autograd.grad(outputs.sum(), list(network.parameters())) for outputs in (quick, plain)]
    for ours, exact in zip(*gradients, strict=True):
        assert ours.dtype == torch.float32 and (ours - exact).norm() <= 0.1 * exact.norm()
