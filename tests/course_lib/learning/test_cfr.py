import itertools

import numpy as np
import pytest

from course_lib.learning import cfr

KUHN = cfr.kuhn_poker()


def policy_from(*aggression):
    """From the chance of betting or calling with J, Q and K at each of Kuhn poker's four histories."""
    return {h: np.stack([1 - np.array(p), p], axis=1) for h, p in zip(KUHN.actions, aggression, strict=True)}


def kuhn_equilibrium(alpha):
    return policy_from([alpha, 0, 3 * alpha], [1 / 3, 0, 1], [0, 1 / 3, 1], [0, alpha + 1 / 3, 1])


@pytest.mark.parametrize("alpha", [0, 0.1, 1 / 3])
def test_kuhns_own_solutions_are_worth_minus_an_eighteenth_and_cannot_be_exploited(alpha):
    assert cfr.value(KUHN, kuhn_equilibrium(alpha)) == pytest.approx(-1 / 18)
    assert cfr.exploitability(KUHN, kuhn_equilibrium(alpha)) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("aggression", "known"), [(0.5, 11 / 24), (1, 1 / 3), (0, 1)])
def test_different_policies_have_their_own_known_exploitability(aggression, known):
    assert cfr.exploitability(KUHN, policy_from(*[[aggression] * 3] * 4)) == pytest.approx(known)


@pytest.mark.parametrize("seed", range(3))
def test_a_best_response_is_the_best_of_all_pure_policies(seed):
    policy = policy_from(*np.random.default_rng(seed).random((4, 3)))
    pure = [policy_from(b[:3], b[:3], b[3:], b[3:]) for b in itertools.product((0, 1), repeat=6)]
    as_first, response = cfr.best_response(KUHN, policy, 0)
    assert as_first == pytest.approx(max(cfr.value(KUHN, p, policy) for p in pure))
    assert as_first == pytest.approx(cfr.value(KUHN, response, policy))
    assert cfr.best_response(KUHN, policy, 1)[0] == pytest.approx(
        -min(cfr.value(KUHN, policy, p) for p in pure)
    )


@pytest.mark.parametrize("plus", [False, True])
def test_cfr_solves_kuhn_poker(plus):
    policy = cfr.solve(KUHN, 500, plus=plus)
    assert cfr.value(KUHN, policy) == pytest.approx(-1 / 18, abs=1e-3)
    assert cfr.exploitability(KUHN, policy) < (0.0005 if plus else 0.003)
    assert policy["check",][0, 1] == pytest.approx(1 / 3, abs=0.02)


def test_regret_matching_treats_each_row_alone():
    chances = cfr.regret_matching(np.array([[-1.0, -2.0], [0.0, 5.0]]))
    assert chances.tolist() == [[0.5, 0.5], [0, 1]]


@pytest.mark.parametrize(
    "table", [np.ones((3, 2)), np.ones((2, 2)) / 2, [[2, -1]] * 3, np.full((3, 2), np.nan)]
)
def test_a_table_that_is_not_probabilities_is_refused(table):
    with pytest.raises(ValueError, match=r"After \('bet',\) the policy needs"):
        cfr.exploitability(KUHN, cfr.uniform_policy(KUHN) | {("bet",): table})
