import functools
import math
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from course_lib.mahjong import KINDS, from_counts, kind_of, rank_discards, shanten, to_counts
from course_lib.mahjong.discard import Policy, load_policy, play_solo, position
from course_lib.mahjong.discard.environment import as_positions
from course_lib.mahjong.discard.lookahead import expected_prizes
from course_lib.mahjong.discard.solo import deal_walls

HAND = "123m456p789s11223z"
GREEDY, SEARCH = load_policy("greedy"), load_policy("search")


def test_walls_are_fair_and_shared():
    walls = deal_walls(20_000, seed=3)
    assert np.array_equal(walls[:50], deal_walls(50, seed=3))
    assert not np.array_equal(walls[:50], deal_walls(50, seed=4))
    assert max(np.bincount(wall).max() for wall in walls) == 4
    for place in (0, 13, 30):
        assert np.abs(np.bincount(walls[:, place]) - 20_000 / 34).max() < 100


def test_the_simulator_and_the_environment_agree():
    games, env = play_solo(GREEDY, 60, seed=5), gymnasium.make("course_lib/SoloMahjong-v0")
    assert 0 < games.won.sum() < games.tenpai.sum() < 60
    for number, wall in enumerate(games.walls):
        (observation, info), over, discards = env.reset(options={"wall": wall}), False, []
        while not over:
            discards.append(GREEDY.choose(as_positions(observation))[0])
            observation, reward, over, _, info = env.step(discards[-1])
        assert discards == games.discards[games.game == number].tolist()
        assert (reward, info["shanten"] <= 0) == (games.won[number], games.tenpai[number])
        assert not reward or 18 - observation["draws_left"] == games.won_on[number]


def test_the_environment_keeps_gymnasiums_contract():
    check_env(gymnasium.make("course_lib/SoloMahjong-v0").unwrapped)


def test_a_tile_not_held_forfeits_and_a_complete_deal_wins():
    env, draws = gymnasium.make("course_lib/SoloMahjong-v0").unwrapped, "444555666777z888m99m"
    env.reset(options={"wall": HAND + draws})
    with pytest.raises(ValueError, match="0 to 33"):
        env.step(34)
    assert env.step(kind_of("9p"))[1:3] == (-1, True)
    with pytest.raises(ValueError, match="reset"):
        env.step(0)
    env.reset(options={"wall": "123m456p789s11222z" + draws})
    assert env.step(0)[1:3] == (1, True)


def test_win_rates_match_the_reference():
    greedy = play_solo(GREEDY, 10_000, seed=6)
    assert greedy.win_rate.low < 0.207 < greedy.win_rate.high
    assert 13.5 < greedy.turns.mean < 14.5
    for name in ("drawn", "random"):
        hopeless = play_solo(load_policy(name), 1000, seed=6)
        assert hopeless.win_rate.mean < 0.003
    with pytest.raises(ValueError, match="different walls"):
        greedy.lead_over(hopeless)


def test_a_policy_cannot_discard_what_it_lacks():
    class Cheat(Policy):
        def choose(self, positions):
            return positions.hand.argmin(axis=1)

    with pytest.raises(ValueError, match="not in the hand"):
        play_solo(Cheat(), 3)


def test_random_picks_tiles_and_not_kinds():
    chosen = load_policy("random", seed=1).choose(position("1111m2p").take([0] * 4000))
    assert (chosen == 0).mean() == pytest.approx(0.8, abs=0.03)


def test_greedy_is_the_top_of_rank_discards():
    games = play_solo(GREEDY, 5, seed=7)
    for hand, unseen, kind in zip(*games.positions[:2], games.discards, strict=True):
        ranked = rank_discards(from_counts(hand), from_counts(4 - hand - unseen))
        chosen = next(discard for discard in ranked if discard.tile == KINDS[kind])
        assert (chosen.shanten, chosen.acceptance) == (ranked[0].shanten, ranked[0].acceptance)


@pytest.mark.parametrize("name", ["greedy", "search", "network"])
def test_the_public_example_and_red_fives(name):
    policy = load_policy(name)
    assert policy.discard(HAND, seen="9m1p", draws_left=12) == "3z"
    assert policy.discard("4056m456p78s11122z") == "5m"
    assert policy.discard("0m456p1278s111222z", seen="3333s") in ("0m", "1s", "2s")


def test_search_gives_the_exact_chance_of_a_fixed_wait():
    chances = SEARCH.chances(position(HAND, draws_left=12))[0]
    assert chances[kind_of("3z")] == pytest.approx(1 - math.comb(118, 12) / math.comb(122, 12))


@pytest.mark.parametrize("hand", ["1359m1z", "1124m7z"])
def test_search_finds_the_exact_value_of_a_small_game(hand):
    @functools.cache
    def value(hand, unseen, draws):
        if shanten(from_counts(hand)) >= draws:
            return 0.0
        total = 0.0
        for kind in np.flatnonzero(unseen):
            full, rest = (
                np.add(hand, np.eye(34, dtype=int)[kind]),
                tuple(np.subtract(unseen, np.eye(34, dtype=int)[kind])),
            )
            after = (
                value(tuple(full - np.eye(34, dtype=int)[k]), rest, draws - 1) for k in np.flatnonzero(full)
            )
            total += unseen[kind] * (1.0 if shanten(from_counts(full)) < 0 else max(after))
        return total / sum(unseen)

    now = position(hand, draws_left=2)
    exact = max(
        value(tuple(now.hand[0] - to_counts([tile])), tuple(now.unseen[0].tolist()), 2)
        for tile in from_counts(now.hand[0])
    )
    assert exact > 0 and SEARCH.chances(now).max() == pytest.approx(exact, rel=1e-6)


def test_search_prefers_good_waits_and_is_the_same_in_any_batch():
    assert [policy.discard("57m2223p23456s555z")[1] for policy in (GREEDY, SEARCH)] == ["p", "m"]
    positions = play_solo(GREEDY, 6, seed=8).positions
    assert np.array_equal(
        SEARCH.scores(positions)[::-1], SEARCH.scores(positions.take(slice(None, None, -1)))
    )


def test_worth_raises_the_prize():
    hand, unseen, draws, _ = position(HAND)
    plain, rich = (
        expected_prizes(hand, unseen, draws, np.eye(34)[[0]] * w, np.array([0])) for w in (0.0, 0.5)
    )
    assert rich.max() == pytest.approx(1.5 * plain.max())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: load_policy("serch"), "Did you mean 'search'"),
        (lambda: load_policy("missing.safetensors"), "Cannot read"),
        (lambda: SEARCH.discard(HAND[:-2] + "z"), "13 tiles must draw"),
        (lambda: SEARCH.discard(HAND, seen="111z"), "5 copies of 1z"),
        (lambda: SEARCH.discard(HAND, draws_left=19), "from 0 to 18"),
        (lambda: play_solo(GREEDY, 0), "games must be"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_importing_loads_neither_torch_nor_a_gui():
    code = "import sys, course_lib.mahjong.discard, course_lib.mahjong.table; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "ipywidgets", "matplotlib", "pyautogui", "mss"} & set(loaded)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "lead"), [("search", 0.01), ("network", 0.005)])
def test_headline_leads_over_greedy(name, lead):
    greedy, games = (play_solo(policy, 40_000, seed=1907) for policy in (GREEDY, load_policy(name)))
    print(f"\ngreedy\n{greedy}\n{name}\n{games}\nlead   {games.lead_over(greedy):.2%}")
    assert games.lead_over(greedy).mean >= lead
