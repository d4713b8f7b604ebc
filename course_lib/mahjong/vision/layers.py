"""Running the two trained networks without torch. Both are plain stacks of convolutions."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.learning.checkpoints import load_checkpoint
from course_lib.paths import DATA

KIND = "mahjong table reader"
WEIGHTS = DATA / "mahjong" / "reader.safetensors"
PATCHES_AT_ONCE = 600  # So many fit in a processor's cache, which saves a quarter of the time.


class Layer(NamedTuple):
    """A convolution. A kernel of 0 takes in the whole picture, and a `dilation` of 2 every other pixel."""

    channels: int
    kernel: int = 3
    stride: int = 1
    dilation: int = 1

    @property
    def padding(self) -> int:
        """The zeros that are put around its input."""
        return self.dilation if self.kernel > 1 else 0


LAYERS = {
    "finder": [
        Layer(32, kernel=6, stride=4),
        Layer(48, stride=2),
        Layer(48),
        Layer(48),
        Layer(48, dilation=2),
        Layer(48),
        Layer(64, kernel=1),
        Layer(10, kernel=1),
    ],
    "namer": [
        Layer(32, kernel=4, stride=2),
        Layer(48, stride=2),
        Layer(48),
        Layer(96, stride=2),
        Layer(96),
        Layer(160, kernel=0),
        Layer(43, kernel=0),
    ],
}


@functools.cache
def _weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in load_checkpoint(WEIGHTS, KIND).arrays.items()}


def run(network: str, batch: np.ndarray) -> np.ndarray:
    """A network's outputs. They and the `batch` are `[picture, row, column, channel]`."""
    for number, layer in enumerate(LAYERS[network]):
        if number > 0:
            np.maximum(batch, 0, out=batch)  # ReLU.
        weights = _weights()[f"{network}.{number}.weights"]
        bias = _weights()[f"{network}.{number}.bias"]
        batch = _multiply(_patches(batch, layer), weights, bias)
    return batch


def _patches(batch: np.ndarray, layer: Layer) -> np.ndarray:
    """What the kernel covers in each of its places: `[picture, row, column, *patch]`."""
    if layer.kernel == 0:
        return batch[:, None, None]
    count, rows, columns, channels = batch.shape
    edge = layer.padding
    padded = np.zeros((count, rows + 2 * edge, columns + 2 * edge, channels), np.float32)
    padded[:, edge : edge + rows, edge : edge + columns] = batch
    span = (layer.kernel - 1) * layer.dilation + 1
    windows = sliding_window_view(padded, (span, span, channels), axis=(1, 2, 3))
    return windows[:, :: layer.stride, :: layer.stride, 0, :: layer.dilation, :: layer.dilation]


def _multiply(patches: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """A convolution is one matrix product, with a row for each patch. It is done a part at a time."""
    outputs = np.empty((*patches.shape[:3], len(bias)), np.float32)
    # Many pictures are taken a few at a time, and one picture a few rows at a time.
    sources, targets = (patches, outputs) if len(patches) > 1 else (patches[0], outputs[0])
    step = max(PATCHES_AT_ONCE * len(bias) // targets[0].size, 1)
    for start in range(0, len(sources), step):
        target = targets[start : start + step].reshape(-1, len(bias))
        np.matmul(sources[start : start + step].reshape(-1, len(weights)), weights, out=target)
        target += bias
    return outputs
