import pytest
import torch

from course_lib.learning.muon import Muon, orthogonalise


def noise(shape, seed):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("shape", [(6, 20), (20, 6)])
def test_it_takes_the_steps_of_torchs_own(shape):
    ours, theirs = (torch.nn.Parameter(noise(shape, 0)) for _ in range(2))
    peer = torch.optim.Muon([theirs], 0.1, weight_decay=0.05, momentum=0.9, adjust_lr_fn="match_rms_adamw")
    optimisers = (Muon([ours], 0.1), peer)
    for step in range(1, 6):
        ours.grad, theirs.grad = noise(shape, step), noise(shape, step)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - noise(shape, 0)).norm()


def test_large_and_small_directions_come_out_alike():
    sizes = orthogonalise(torch.diag(torch.tensor([100.0, 10, 1, 0]))).diagonal()
    assert sizes.tolist() == pytest.approx([1, 1, 1, 0], abs=0.35)


def test_a_convolution_steps_as_the_matrix_of_its_filters_does():
    filters, matrix = torch.nn.Parameter(torch.zeros(4, 3, 5)), torch.nn.Parameter(torch.zeros(4, 15))
    filters.grad, matrix.grad = noise((4, 15), 0).reshape(4, 3, 5), noise((4, 15), 0)
    Muon([filters, matrix], 0.1, like_adam=False).step()
    assert torch.equal(filters.flatten(1), matrix)
    assert torch.linalg.svdvals(matrix).tolist() == pytest.approx([0.1] * 4, abs=0.035)


def test_the_momentum_of_a_dead_unit_reaches_zero():
    weights = torch.ones(2, 2, requires_grad=True)
    optimiser = Muon([weights])
    for step in range(500):
        weights.grad = torch.tensor([[1.0, 1.0], [step == 0, 0.0]])
        optimiser.step()
    assert (optimiser.state[weights]["momentum"] != 0).tolist() == [[True, True], [False, False]]
