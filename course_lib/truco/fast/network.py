"""`NetworkAgent.chances` again, compiled, for the millions of turns of a best response or of training.

Most inputs are 0, and ReLU turns half of the hidden units off. So a layer need only add up the rows of
weights of those that are left, which is less work than a product of whole matrices. A test holds the two
equal.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.compiler import compiled
from course_lib.truco import fast
from course_lib.truco.fast import N_ACTIONS
from course_lib.truco.fast.details import N_DETAILED, write_details
from course_lib.truco.fast.encoding import FEATURES, N_FEATURES, write_features

QUICK: dict[str, Any] = {"fastmath": True, "error_model": "numpy"}

# A bar of ones is shown by its top alone, whose row of weights is the sum of the rows up to there.
BARS = [slice(14 * slot, 14 * slot + 14) for slot in range(3)]
BARS += [FEATURES[name] for name in ("on table", "tanto", "their tanto")]
BELOW_TOP = np.zeros(N_FEATURES, np.float32)
for _bar in BARS:
    BELOW_TOP[_bar.start : _bar.stop - 1] = 1


class QuickNetwork:
    """A network with one hidden layer or more. Narrower layers are filled out with units that stay 0."""

    def __init__(self, layers: Sequence[np.ndarray], floor: float, mazo: bool) -> None:
        *hidden, last, self.last_bias = layers
        width = max(len(layer) for layer in hidden)
        self.inputs = hidden[0].shape[1]
        self.weights = np.zeros((len(hidden) // 2, max(width, self.inputs), width), np.float32)
        self.biases = np.zeros((len(hidden) // 2, width), np.float32)
        for number, (weights, bias) in enumerate(zip(hidden[::2], hidden[1::2], strict=True)):
            outputs, inputs = weights.shape
            self.weights[number, :inputs, :outputs] = weights.T
            self.biases[number, :outputs] = bias
        first = self.weights[0, :N_FEATURES]
        for bar in BARS:
            first[bar] = first[bar].cumsum(axis=0)
        self.last = np.zeros((N_ACTIONS, width), np.float32)
        self.last[:, : last.shape[1]] = last
        self.floor = float(floor)
        self.never = 0 if mazo else 1 << fast.MAZO

    def chances(self, views: np.ndarray) -> np.ndarray:
        """The probability of each action number, in each packed view."""
        layers = (self.weights, self.biases, self.last, self.last_bias)
        return _chances(views, self.inputs, *layers, self.floor, self.never)


@compiled(**QUICK)
def _chances(
    views: np.ndarray,
    inputs: int,
    weights: np.ndarray,
    biases: np.ndarray,
    last: np.ndarray,
    last_bias: np.ndarray,
    floor: float,
    never: int,
) -> np.ndarray:
    weights = _aligned(weights)
    layers, room, width = weights.shape
    chances = np.zeros((len(views), N_ACTIONS), np.float32)
    units = _aligned(np.zeros(room, np.float32))
    places = np.zeros(room + 4, np.uint32)
    values = np.zeros(room + 4, np.float32)
    for row, view in enumerate(views):
        legal = fast.legal_bits(view) & ~never
        if legal in (1, 2, 4):  # Only a last card is left.
            chances[row, legal >> 1] = 1
            continue
        write_features(view, view.player, False, units)
        if inputs == N_DETAILED:
            write_details(units)
        for i in range(N_FEATURES - 1):
            units[i] -= BELOW_TOP[i] * units[i + 1]
        for layer in range(layers):
            count = _keep_nonzero(units, inputs if layer == 0 else width, places, values)
            _add_rows(weights[layer], biases[layer], places, values, count, units)
        for action in range(N_ACTIONS):
            if legal >> action & 1:
                logit = last_bias[action]
                for j in range(width):
                    logit += last[action, j] * units[j]
                chances[row, action] = logit
        _softmax(chances[row], legal, floor)
    return chances


# These are merged into their caller. With fastmath, code that is called may round differently when it is
# freshly compiled than when it comes from the cache. A resumed run would then differ from an unbroken one.
@compiled(**QUICK, **fast.LEAN)
def _keep_nonzero(units: np.ndarray, size: int, places: np.ndarray, values: np.ndarray) -> int:
    """Note where the first `size` units are not 0, and what they are. Gives how many."""
    count = np.uint64(0)
    for i in range(size):
        places[count] = i
        values[count] = units[i]
        count += np.uint64(units[i] != 0)  # An `if` here would be mispredicted all the time.
    for spare in range(count, count + 3):  # `_add_rows` takes four at once.
        values[spare] = 0
    return int(count)


@compiled(**QUICK, **fast.LEAN)
def _add_rows(
    weights: np.ndarray, bias: np.ndarray, places: np.ndarray, values: np.ndarray, count: int, out: np.ndarray
) -> None:
    """Fill `out` with a layer's units after the ReLU, from the inputs that `_keep_nonzero` noted."""
    for j in range(len(bias)):
        out[j] = bias[j]
    for k in range(0, count, 4):
        a = places[k]
        b = places[k + 1]
        c = places[k + 2]
        d = places[k + 3]
        w = values[k]
        x = values[k + 1]
        y = values[k + 2]
        z = values[k + 3]
        for j in range(len(bias)):
            out[j] += w * weights[a, j] + x * weights[b, j] + y * weights[c, j] + z * weights[d, j]
    for j in range(len(bias)):
        out[j] = max(out[j], np.float32(0))


@compiled(**QUICK, **fast.LEAN)
def _softmax(logits: np.ndarray, legal: int, floor: float) -> None:
    """Turn the legal moves' logits into chances, in place, and drop those under the floor."""
    top = np.float32(-1e30)
    for action in range(N_ACTIONS):
        if legal >> action & 1:
            top = max(top, logits[action])
    total = 0.0
    for action in range(N_ACTIONS):
        if legal >> action & 1:
            logits[action] = np.exp(logits[action] - top)
            total += logits[action]
    least = min(floor * total, 1.0)  # The likeliest move, at 1, always stays.
    kept = 0.0
    for action in range(N_ACTIONS):
        if logits[action] < least:
            logits[action] = 0
        kept += logits[action]
    for action in range(N_ACTIONS):
        logits[action] /= kept


@compiled(**QUICK, **fast.LEAN)
def _aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts where a line of the processor's cache does, which loads a quarter faster."""
    room = np.empty(array.size + 16, np.float32)
    skip = -np.int64(room.ctypes.data) % 64 // 4
    copy = room[skip : skip + array.size]
    for i, number in enumerate(array.ravel()):
        copy[i] = number
    return copy.reshape(array.shape)
