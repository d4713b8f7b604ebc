"""`NetworkAgent.chances` again, compiled, for the millions of turns of a best response or of training.

Most inputs are 0, and ReLU turns half of the hidden units off. So a layer need only add up the rows of
weights of those that are left, which is less work than a product of whole matrices. Fetching those rows takes
longer than adding them, so a few views go through together, and share them. A test holds the two equal.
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
TOGETHER = 4  # Views. The units of more would not stay in the processor's registers.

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
        room = max(width, self.inputs) + 1  # The last place is a spare, which is always 0.
        self.weights = np.zeros((len(hidden) // 2, room, width), np.float32)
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
    units = np.zeros((TOGETHER, room), np.float32)
    sums = _aligned(np.zeros((TOGETHER, width), np.float32))
    places = np.zeros(room + 4, np.uint32)
    choices = _play_forced_cards(views, never, chances)
    for start in range(0, len(choices), TOGETHER):
        rows = choices[start : start + TOGETHER]
        for view, row in enumerate(rows):
            _write_inputs(views[row], inputs, units[view])
        for layer in range(layers):
            count = _find_nonzero(units, inputs if layer == 0 else width, places)
            _add_rows(weights[layer], biases[layer], places[:count], units, sums)
        for view, row in enumerate(rows):
            legal = fast.legal_bits(views[row]) & ~never
            for action in range(N_ACTIONS):
                if legal >> action & 1:
                    logit = last_bias[action]
                    for j in range(width):
                        logit += last[action, j] * units[view, j]
                    chances[row, action] = logit
            _softmax(chances[row], legal, floor)
    return chances


# These are merged into their caller. With fastmath, code that is called may round differently when it is
# freshly compiled than when it comes from the cache. A resumed run would then differ from an unbroken one.
@compiled(**QUICK, **fast.LEAN)
def _play_forced_cards(views: np.ndarray, never: int, chances: np.ndarray) -> np.ndarray:
    """Fill in the chances where only a last card is left. Gives the other rows, which need the network."""
    others = np.empty(len(views), np.int64)
    count = 0
    for row, view in enumerate(views):
        legal = fast.legal_bits(view) & ~never
        if legal in (1, 2, 4):
            chances[row, legal >> 1] = 1
        else:
            others[count] = row
            count += 1
    return others[:count]


@compiled(**QUICK, **fast.LEAN)
def _write_inputs(view: fast.Game, inputs: int, units: np.ndarray) -> None:
    write_features(view, view.player, False, units)
    if inputs == N_DETAILED:
        write_details(units)
    for i in range(N_FEATURES - 1):
        units[i] -= BELOW_TOP[i] * units[i + 1]


@compiled(**QUICK, **fast.LEAN)
def _column(units: np.ndarray, place: int) -> tuple[float, float, float, float]:
    return units[0, place], units[1, place], units[2, place], units[3, place]


@compiled(**QUICK, **fast.LEAN)
def _find_nonzero(units: np.ndarray, size: int, places: np.ndarray) -> int:
    """Note which of the first `size` units are other than 0 in any view. Gives how many."""
    count = np.uint64(0)
    for i in range(size):
        a, b, c, d = _column(units, i)
        places[count] = i
        count += np.uint64((a != 0) | (b != 0) | (c != 0) | (d != 0))  # An `if` would often be mispredicted.
    found = np.int64(count)
    while found % 4:  # `_add_rows` takes four at once, so make up the number with the spare place.
        places[found] = units.shape[1] - 1
        found += 1
    return int(found)


@compiled(**QUICK, **fast.LEAN)
def _add_rows(
    weights: np.ndarray, bias: np.ndarray, places: np.ndarray, units: np.ndarray, sums: np.ndarray
) -> None:
    """Replace the units with those of the next layer, after its ReLU."""
    for view in range(TOGETHER):
        for j in range(len(bias)):
            sums[view, j] = bias[j]
    for k in range(0, len(places), 4):
        a, b, c, d = places[k], places[k + 1], places[k + 2], places[k + 3]
        at_a, at_b, at_c, at_d = _column(units, a), _column(units, b), _column(units, c), _column(units, d)
        for j in range(len(bias)):
            w, x, y, z = weights[a, j], weights[b, j], weights[c, j], weights[d, j]
            for view in range(TOGETHER):
                sums[view, j] += w * at_a[view] + x * at_b[view] + y * at_c[view] + z * at_d[view]
    for view in range(TOGETHER):
        for j in range(len(bias)):
            units[view, j] = max(sums[view, j], np.float32(0))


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
