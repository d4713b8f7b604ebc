"""Training the finder and the namer. Each round draws fresh art, so nothing is learned by heart."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import joblib
import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from course_lib.arguments import whole_number
from course_lib.files import delete
from course_lib.learning import progress
from course_lib.learning.checkpoints import load_checkpoint, save_checkpoint
from course_lib.learning.muon import Muon
from course_lib.learning.precision import Quick
from course_lib.mahjong.vision.faces import STRIDE, USUAL, softened
from course_lib.mahjong.vision.layers import KIND, LAYERS
from course_lib.mahjong.vision.naming import CROP, NAMES, levelled
from course_lib.mahjong.vision.training.examples import draw_piece
from course_lib.mahjong.vision.training.photos import Photo

ROUNDS = 100
PIECES = 3  # In each round. Each is drawn whole by one process, so their number changes no result.
BATCH = {"finder": 8, "namer": 192}
RATE = 0.012
DRILL_FROM = 0.6  # The share of the rounds after which the hardest tiles come more often.


class Pieces(Dataset):
    """The pieces of a whole run, each drawn when it is asked for."""

    def __init__(self, seed: int, rounds: int, photos: Sequence[Photo]) -> None:
        self.seed = seed
        self.rounds = rounds
        self.photos = photos

    def __getitem__(self, number: int) -> dict[str, np.ndarray]:
        cv2.setNumThreads(0)
        drill = number // PIECES >= round(DRILL_FROM * self.rounds)
        return draw_piece([self.seed, number], self.photos, drill)


def build(name: str) -> nn.Sequential:
    """The network that `layers` runs, with batch normalisation to train it by."""
    stack = []
    before = 3
    shape = np.array(CROP[::-1])
    for layer in LAYERS[name]:
        kernel = layer.kernel or shape.tolist()
        convolution = nn.Conv2d(before, layer.channels, kernel, layer.stride, layer.padding, layer.dilation)
        stack.append(nn.Sequential(convolution, nn.BatchNorm2d(layer.channels), nn.ReLU(inplace=True)))
        before = layer.channels
        shape = shape // layer.stride if layer.kernel else np.ones(2, int)
    stack[-1] = nn.Sequential(convolution)
    return nn.Sequential(*stack).to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def relit(pictures: torch.Tensor) -> torch.Tensor:
    """Each picture in another light, and through another camera."""

    def noise(spread: float, *shape: int) -> torch.Tensor:
        return spread * torch.randn(len(pictures), 1, *shape)

    pixels = (pictures / 255) ** noise(0.18, 1, 1).exp()
    grey = pixels.mean(dim=3, keepdim=True)
    pixels = grey + (pixels - grey) * noise(0.2, 1, 1).exp()
    pixels = (pixels + pixels @ noise(0.025, 3, 3)) * noise(0.1, 1, 1).exp()
    return 255 * pixels.clamp(0, 1)


def finder_loss(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Cells whose heat is already right count for little. Places and shapes count where the heat is."""
    outputs = outputs.permute(0, 2, 3, 1)
    heat = targets[..., 0]
    known = targets[..., 10]
    surprise = functional.binary_cross_entropy_with_logits(outputs[..., 0], heat, reduction="none")
    errors = (outputs - targets[..., :10]).abs()
    place = errors[..., 1:3].sum(dim=3) * STRIDE / (USUAL * targets[..., 3].exp())  # In faces.
    shape = errors[..., 3:6].sum(dim=3)
    slant = errors[..., 6:8].sum(dim=3)
    axis = errors[..., 8:].square().sum(dim=3)
    outline = 3 * place + 2 * shape + 0.5 * slant + 0.25 * axis
    total = 3 * known * surprise * (outputs[..., 0].sigmoid() - heat).abs() + heat * (heat > 0.1) * outline
    return total.sum() / (heat.sum() + 20)


def namer_loss(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Cross-entropy for the name, smoothed so that the namer is never quite certain, and for the turn."""
    names, turns = outputs.flatten(1).split([len(NAMES), 4], dim=1)
    naming = functional.cross_entropy(names, targets[:, 0], label_smoothing=0.02)
    return naming + 0.2 * functional.cross_entropy(turns, targets[:, 1])


def study(
    name: str, network: nn.Sequential, inputs: torch.Tensor, targets: torch.Tensor, rate: float
) -> float:
    """Go once through a round's examples, and give the mean loss."""
    prepare: Any = softened if name == "finder" else levelled
    loss_of = finder_loss if name == "finder" else namer_loss
    kernels = [each.weight for each in network.modules() if isinstance(each, nn.Conv2d)][:-1]
    others = [each for each in network.parameters() if not any(each is kernel for kernel in kernels)]
    optimizers = [torch.optim.Adam(others, rate / 4), Muon(kernels, rate, like_adam=False)]
    losses = []
    for chosen in torch.randperm(len(inputs)).tensor_split(len(inputs) // BATCH[name] + 1):
        pictures = prepare(relit(inputs[chosen])).permute(0, 3, 1, 2)
        loss = loss_of(Quick(network)(pictures), targets[chosen])
        network.zero_grad()
        loss.backward()
        for optimizer in optimizers:
            optimizer.step()
        losses.append(loss.detach())
    return torch.stack(losses).mean().item()


def train_reader(
    out: Path,
    rounds: int | None = None,
    seed: int = 0,
    photos: Sequence[Photo] = (),
    workers: int | None = None,
) -> None:
    """Train both networks, and save them in one file. Each round is kept beside it, to go on from.

    `workers` processes draw the examples, by default one for each core but the last, up to `PIECES`.
    """
    seed = whole_number("seed", seed)
    rounds = whole_number("rounds", ROUNDS if rounds is None else rounds, least=1)
    workers = min(joblib.cpu_count() - 1, PIECES) if workers is None else workers
    torch.set_num_threads(1)  # So that the number of cores changes no result.
    torch.manual_seed(seed)
    networks = nn.ModuleDict({name: build(name) for name in LAYERS})

    labels = repr([(photo.file, photo.faces, photo.tiles) for photo in photos])
    digest = hashlib.sha256(labels.encode()).hexdigest()[:8]
    run = f"run of {rounds} rounds from seed {seed}, on {len(photos)} photographs ({digest})"
    resume = out.with_name(f"{out.name}.checkpoint")
    losses = []
    if resume.exists():
        _, arrays, info = load_checkpoint(resume, run)
        networks.load_state_dict({key: torch.tensor(array) for key, array in arrays.items()})
        losses = info["losses"]

    to_draw = range(len(losses) * PIECES, rounds * PIECES)
    loader = DataLoader(Pieces(seed, rounds, photos), batch_size=None, sampler=to_draw, num_workers=workers)
    pieces = iter(loader)
    for number in progress(range(len(losses), rounds), "Training"):
        drawn = [next(pieces) for _ in range(PIECES)]
        torch.manual_seed(int(np.random.default_rng([seed, number]).integers(2**62)))
        rate = RATE * min(1, 1.5 * (1 - (number + 0.8) / rounds))  # Steady for a third, and then falling.
        losses.append({})
        for name, network in networks.items():
            inputs = torch.cat([piece[f"{name} inputs"] for piece in drawn])
            targets = torch.cat([piece[f"{name} targets"] for piece in drawn])
            losses[-1][name] = round(study(name, network, inputs, targets, rate), 4)  # type: ignore[arg-type]
        save_checkpoint(resume, run, networks.state_dict(), {"losses": losses})

    sources = sorted({photo.source for photo in photos})
    about = {"seed": seed, "rounds": rounds, "photographs": len(photos), "sources": sources, "losses": losses}
    save_checkpoint(out, KIND, export(networks), about)
    delete(resume)


def export(networks: nn.ModuleDict) -> dict[str, np.ndarray]:
    """Each convolution as a matrix, with its batch normalisation folded in."""
    arrays = {}
    for name, network in networks.eval().items():
        for number, layer in enumerate(network.children()):
            parts: list[Any] = list(layer.children())
            fused = nn.utils.fuse_conv_bn_eval(parts[0], parts[1]) if parts[1:] else parts[0]
            arrays[f"{name}.{number}.weights"] = fused.weight.permute(2, 3, 1, 0).flatten(0, 2)
            arrays[f"{name}.{number}.bias"] = fused.bias
    return {key: array.detach().numpy().astype(np.float16) for key, array in arrays.items()}
