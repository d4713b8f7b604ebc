import itertools

import numpy as np
import pytest

from course_lib import truco
from course_lib.learning import cfr
from course_lib.truco.training.envido_game import PASS, TANTOS, deal_counts, envido_game, policy_of

GAME = envido_game()


def always(*liked):
    """The policy that makes the first of these moves that is open."""
    picks = {h: next(moves.index(m) for m in liked if m in moves) for h, moves in GAME.actions.items()}
    return {h: np.eye(len(GAME.actions[h]))[[pick] * len(TANTOS)] for h, pick in picks.items()}


@pytest.mark.parametrize("mine", [0, 7, 33])
def test_the_deals_agree_with_counting_one_by_one(mine):
    hands = list(itertools.combinations(truco.DECK, 3))
    bits = np.array([sum(1 << truco.DECK.index(card) for card in hand) for hand in hands])
    columns = np.array([TANTOS.index(truco.tanto(hand)) for hand in hands])
    row = TANTOS.index(mine)
    counted = sum(np.bincount(columns[bits & own == 0], minlength=22) for own in bits[columns == row])
    assert np.array_equal(deal_counts()[row], counted)


@pytest.mark.parametrize(
    "hands", [["7E 6E 4C", "1B 2O 3C"], ["1B 2O 3C", "7E 6E 4C"], ["7E 1E 4C", "7O 1O 4B"]]
)
def test_every_ending_pays_what_the_engine_pays(hands):
    assert len(GAME.payoffs) == 2 * 2 * 11 + 1
    cell = tuple(TANTOS.index(truco.tanto(hand)) for hand in hands)
    for history, payoff in GAME.payoffs.items():
        match = truco.Match(score=(20, 20), mano=0, hands=hands)
        for move in history:
            match.step(match.legal_actions()[0] if move == PASS else move)
        assert match.score[0] - match.score[1] == payoff[cell], history


def test_policies_whose_exploitability_is_known():
    assert cfr.exploitability(GAME, always(PASS, "no quiero")) == pytest.approx(1)
    # Against one who accepts anything, bet the falta exactly when the tanto is more likely to win than not.
    edge = GAME.deals * GAME.payoffs["falta envido", "quiero"]
    known = (edge.sum(axis=1).clip(min=0).sum() + (-edge.sum(axis=0)).clip(min=0).sum()) / 2
    assert cfr.exploitability(GAME, always(PASS, "quiero")) == pytest.approx(known)


def test_the_equilibrium_cannot_be_exploited_and_bluffs_with_sevens():
    policy = cfr.solve(GAME, 400)
    assert cfr.exploitability(GAME, policy) < 0.005
    assert policy[()][TANTOS.index(7), 0] < 0.5 and policy[()][TANTOS.index(0), 0] > 0.95


def test_the_yardstick_is_read_as_its_rules_say():
    policy, tantos = policy_of("rule_based", deals=1), np.array(TANTOS)
    assert np.array_equal(policy[()][:, 1], tantos >= 26) and np.array_equal(
        policy[PASS,][:, 1], tantos >= 26
    )
    assert np.array_equal(policy["envido",][:, 0], tantos < 25)
    assert np.array_equal(policy["falta envido",][:, 1], tantos >= 30)
