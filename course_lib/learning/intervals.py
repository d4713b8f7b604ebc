"""A measured number never travels without its uncertainty."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arguments import whole_number


@dataclass(frozen=True, repr=False)
class Estimate:
    """The mean of `n` independent samples, and its standard error.

    A format applies to the mean and to both ends of its 95% interval:

    >>> f"{estimate_rate(620, 1000):.1%}"
    '62.0% (95% interval 59.0% to 65.0%)'
    """

    mean: float
    stderr: float
    n: int

    @staticmethod
    def from_sums(total: float, squares: float, n: int) -> "Estimate":
        """From the sum of the samples and the sum of their squares, which take no memory to keep."""
        mean = total / n
        stderr = math.sqrt(max(squares / n - mean**2, 0.0) / (n - 1)) if n > 1 else math.inf
        return Estimate(float(mean), stderr, int(n))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Student's interval, which stays honest with as few as five seeds."""
        from scipy.special import stdtrit

        half = float(stdtrit(max(self.n - 1, 1), _upper_tail(level))) * self.stderr
        return self.mean - half, self.mean + half

    @property
    def low(self) -> float:
        """The lower end of the 95% interval."""
        return self.interval()[0]

    @property
    def high(self) -> float:
        """The upper end of the 95% interval."""
        return self.interval()[1]

    def __format__(self, spec: str) -> str:
        spec = spec or ".4g"
        return f"{self.mean:{spec}} (95% interval {self.low:{spec}} to {self.high:{spec}})"

    def __repr__(self) -> str:
        return format(self)


class Rate(Estimate):
    """A share of successes."""

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Wilson's interval, which stays within 0 to 1 and does not vanish at no wins or no losses."""
        z = NormalDist().inv_cdf(_upper_tail(level))
        prior = z**2 / self.n
        centre = (self.mean + prior / 2) / (1 + prior)
        half = z * math.sqrt(self.stderr**2 + prior / (4 * self.n)) / (1 + prior)
        return max(centre - half, 0.0), min(centre + half, 1.0)


def estimate_mean(samples: ArrayLike) -> Estimate:
    """The mean of independent samples. For a paired comparison, pass the differences.

    >>> estimate_mean([1, 2, 3, 4, 5])
    3 (95% interval 1.037 to 4.963)
    """
    values = np.asarray(samples, dtype=float).ravel()
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError("A mean needs at least one sample, and no NaN or infinity among them.")
    stderr = values.std(ddof=1) / math.sqrt(values.size) if values.size > 1 else math.inf
    return Estimate(float(values.mean()), float(stderr), values.size)


def estimate_rate(successes: int, trials: int) -> Rate:
    """The share of independent trials that succeeded."""
    trials = whole_number("trials", trials, least=1)
    share = whole_number("successes", successes, most=trials) / trials
    return Rate(share, math.sqrt(share * (1 - share) / trials), trials)


def _upper_tail(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return (1 + level) / 2
