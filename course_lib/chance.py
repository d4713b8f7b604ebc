"""Random numbers for compiled loops, several times faster than numpy's generator called one at a time.

A *stream* is an array of one 64-bit number, advanced by SplitMix64 (Steele, Lea and Flood, 2014). Each
piece of work gets a stream of its own, so a seed gives the same games on any number of threads.
"""

import numpy as np

from course_lib.arguments import whole_number
from course_lib.compiler import compiled


def new_stream(seed: int, *piece: int) -> np.ndarray:
    """The stream for one piece of the work that `seed` names."""
    return np.random.SeedSequence(whole_number("seed", seed), spawn_key=piece).generate_state(1, np.uint64)


@compiled(inline="always")
def random_bits(stream: np.ndarray) -> np.uint64:
    """64 random bits."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@compiled(inline="always")
def random_below(stream: np.ndarray, n: int) -> np.int64:
    """A whole number from 0 to n - 1, for n up to a million."""
    return np.int64(((random_bits(stream) >> np.uint64(20)) * np.uint64(n)) >> np.uint64(44))


@compiled(inline="always")
def random_fraction(stream: np.ndarray) -> np.float64:
    """A number from 0 up to 1."""
    return np.float64(random_bits(stream) >> np.uint64(11)) / 2.0**53
