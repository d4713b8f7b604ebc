import numpy as np
import pytest

from course_lib import truco
from course_lib.truco import fast
from course_lib.truco.agents import abstraction
from course_lib.truco.training import mccfr, scores
from course_lib.truco.training.hands import play_hands


def uniform(features, legal):
    return legal / legal.sum(axis=1, keepdims=True)


def test_win_chances_are_fair_and_rise_with_the_score():
    chances = scores.win_chances()[:30, :30]
    assert np.allclose(chances + chances.T, 1) and (np.diff(chances, axis=0) > 0).all()
    assert scores.score_values(lambda mine, theirs: 0, each_hand=1)[29, 29] == 1


def test_refining_moves_only_the_scores_that_were_played():
    chances, old = scores.win_chances(), scores.win_chances()
    scores.refine(chances, np.array([[29, 29]] * 2), np.array([[30, 29]] * 2), np.array([0.5, 1.5]), memory=2)
    assert chances[29, 29] == pytest.approx(0.75) and np.count_nonzero(chances != old) == 1


@pytest.mark.parametrize("opponent", [None, "rule_based"])
@pytest.mark.parametrize("mazo", [False, True])
def test_hands_keep_linked_legal_decisions(opponent, mazo):
    hands = play_hands(uniform, opponent and truco.load_agent(opponent), 300, np.random.default_rng(0), mazo)
    rows, goes_on = np.arange(len(hands.actions)), hands.following >= 0
    assert hands.legal[rows, hands.actions].all() and (fast.MAZO in hands.actions) == mazo
    assert np.allclose(hands.chances, 1 / hands.legal.sum(axis=1))
    assert set(hands.player) == ({0} if opponent else {0, 1})
    assert (hands.hand[hands.following] == hands.hand)[goes_on].all() and (hands.following > rows)[
        goes_on
    ].all()
    assert sorted(hands.hand[~goes_on]) == sorted(set(hands.hand))
    assert (hands.after.sum(axis=1) > hands.before.sum(axis=1)).all()
    assert np.array_equal(hands.rewards(np.ones(300)), np.where(goes_on, 0, np.where(hands.player, -1, 1)))


def test_a_situation_fixes_the_choices_and_ignores_the_seat():
    batch, bot, seen = (
        truco.Batch(300, episode="hand", scores=scores.STARTS),
        truco.load_agent("random_no_mazo"),
        {},
    )
    for _ in range(20):
        views = batch.views()
        mirrored = views.copy()
        for name in ("score", "cards", "held", "tanto", "played", "announced"):
            mirrored[name] = views[name][:, ::-1]
        for name in ("mano", "player", "owes", "tricks", "truco_caller"):
            mirrored[name] = np.where(np.isin(views[name], (0, 1)), 1 - views[name], views[name])
        for view, mirror in zip(views, mirrored, strict=True):
            key, bits = abstraction.situation(view), abstraction.choices(view)
            assert (
                0 <= key < 2**31
                and seen.setdefault(key, bits) == bits
                and key == abstraction.situation(mirror)
            )
        batch.step(bot.act_batch(views))


def test_a_little_mccfr_is_repeatable_and_beats_random():
    first, again = (mccfr.train(30_000, seed=1) for _ in range(2))
    assert np.array_equal(first.weights, again.weights)
    assert truco.evaluate(first, "random_no_mazo", 1000).win_rate.low > 0.6
