import numpy as np
import pytest
from scipy import stats

from course_lib.learning import Estimate, estimate_mean, estimate_rate


def test_a_mean_has_students_interval():
    samples = [0.3, -1.2, 2.5, 0.9, 0.1]
    assert estimate_mean(samples).interval(0.99) == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval(0.99)
    )
    from_sums = Estimate.from_sums(sum(samples), np.square(samples).sum(), 5)
    assert from_sums.interval() == pytest.approx(estimate_mean(samples).interval())


@pytest.mark.parametrize(("wins", "games"), [(0, 15), (9, 15), (4000, 4000)])
def test_a_rate_has_wilsons_interval(wins, games):
    assert estimate_rate(wins, games).interval() == pytest.approx(
        stats.binomtest(wins, games).proportion_ci(method="wilson")
    )


def test_one_sample_claims_nothing():
    assert estimate_mean([3]).interval() == (-np.inf, np.inf)


@pytest.mark.parametrize(
    "call",
    [
        lambda: estimate_mean([]),
        lambda: estimate_mean([1, np.nan]),
        lambda: estimate_rate(3, 2),
        lambda: estimate_rate(1, 2).interval(95),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(ValueError):
        call()
