"""A small convolutional network that names tiles, and the augmented scenes that it learns from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from course_lib.arguments import whole_number
from course_lib.learning import progress
from course_lib.mahjong.notation import TILES
from course_lib.mahjong.vision.crops import cut_crops
from course_lib.mahjong.vision.images import Box


def tile_network(channels: int = 16) -> nn.Sequential:
    """Three rounds of convolution and pooling, then one score for each of the 37 tiles."""
    layers: list[nn.Module] = []
    for before, after in ((3, channels), (channels, 2 * channels), (2 * channels, 4 * channels)):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(2), nn.BatchNorm2d(after), nn.ReLU()]
    layers += [nn.Flatten(), nn.Dropout(0.3), nn.Linear(4 * channels * 4 * 3, len(TILES))]
    network = nn.Sequential(*layers)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]  # Faster on a CPU.
    return network


def to_tensor(crops: np.ndarray) -> torch.Tensor:
    """BGR crops as the network takes them: `[crop, colour, row, column]`, from 0 to 1."""
    return torch.from_numpy(crops).permute(0, 3, 1, 2).float() / 255


def standardise(batch: torch.Tensor) -> torch.Tensor:
    """Each crop with mean 0 and a spread near 1. The constant keeps a blank one from being blown up."""
    return (batch - batch.mean((1, 2, 3), keepdim=True)) / (batch.std((1, 2, 3), keepdim=True) + 0.1)


def augment(batch: torch.Tensor) -> torch.Tensor:
    """The same tiles as another artist might draw them: moved, bent, tinted, lighter or bolder."""
    count = len(batch)

    def spread(size: float, *shape: int) -> torch.Tensor:
        return size * (2 * torch.rand(count, *shape) - 1)

    stretch = torch.eye(2, 3) + spread(1, 2, 3) * torch.tensor([[0.2, 0.06, 0.1], [0.06, 0.2, 0.14]])
    grid = nn.functional.affine_grid(stretch, list(batch.shape), align_corners=False)
    bend = nn.functional.interpolate(spread(0.09, 2, 5, 4), batch.shape[2:], mode="bilinear")
    moved = nn.functional.grid_sample(batch, grid + bend.permute(0, 2, 3, 1), "bilinear", "border", False)
    weight = moved.clamp(min=0.01) ** spread(0.8, 1, 1, 1).exp()
    return weight + spread(0.3, 3, 1, 1) * (1 - weight)


def train_network(crops: np.ndarray, labels: np.ndarray, steps: int = 1200, seed: int = 0) -> nn.Sequential:
    """A network trained on augmented batches of these crops. `labels` are places in `TILES`."""
    steps = whole_number("steps", steps, least=10)
    with torch.random.fork_rng():
        torch.manual_seed(whole_number("seed", seed))
        network, inputs, targets = tile_network(), to_tensor(crops), torch.as_tensor(labels)
        optimiser = torch.optim.AdamW(network.parameters())
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.006, total_steps=steps)
        for _ in progress(range(steps), "Training"):
            batch = torch.randint(len(inputs), (64,))
            loss = nn.functional.cross_entropy(network(standardise(augment(inputs[batch]))), targets[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def name_tiles(network: nn.Module, image: np.ndarray, boxes: Sequence[Box]) -> list[str]:
    """The network's name for the tile in each box."""
    with torch.no_grad():
        scores = network(standardise(to_tensor(cut_crops(image, boxes))))
    return [TILES[label] for label in scores.argmax(1)]
