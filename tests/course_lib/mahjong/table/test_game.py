import random
from pathlib import Path

import numpy as np
import pytest
import riichienv

from course_lib.mahjong import kind_of, parse_tiles
from course_lib.mahjong.table import Choice, Game, View, layout, load_player, play_game, play_match
from course_lib.mahjong.table.judgement import danger, safe_against
from course_lib.mahjong.table.network import PLANES, to_planes, train_at_table
from course_lib.mahjong.table.view import Meld, Seat, in_order

GREEDY = load_player("greedy")
agents = pytest.mark.parametrize("name", ["teacher", "agent"])


def eager(view, rng):
    """Takes most calls and every kan, so that rare situations turn up."""
    for choice in sorted(view.choices):
        if choice.verb in ("kan", "abort") or (choice.verb in ("chi", "pon") and rng.random() < 0.5):
            return choice
    return GREEDY.act(view)


def scene(hand, *buttons, offered=None, riichi="", melds=(), indicator="4z"):
    """South's view. `riichi` is the river of the player across, who declared with its last tile."""
    tiles, river = parse_tiles(hand), tuple(parse_tiles(riichi))
    seats = Seat(1, melds=melds), Seat(2), Seat(3, river, len(river) - 1 if river else None), Seat(0)
    others = [Choice("pass")] if offered else [Choice("discard", (tile,)) for tile in tiles]
    choices = [Choice(verb, tuple(rest)) for verb, *rest in map(str.split, buttons)]
    drawn = None if offered else tiles.pop()
    return View(in_order(tiles), drawn, seats, (indicator,), 0, offered, frozenset(choices + others))


def test_views_agree_with_the_engine_and_survive_the_layout():
    rng, verbs, wins = random.Random(0), set(), 0
    for seed in range(16):
        game = Game(seed)
        while not game.over:
            views = {seat: game.view(seat) for seat in game.options}
            for view in views.values():
                assert view.wall == len(game.env.wall) - 14
                labels = layout.to_labels(view, layout.CLAIM if view.offered else layout.TURN)
                assert layout.to_view(labels) == view
            chosen = {
                seat: eager(view, rng) if seat % 2 else GREEDY.act(view) for seat, view in views.items()
            }
            verbs |= {choice.verb for choice in chosen.values()}
            honba, dealer, rounds = game.env.honba, game.env.oya, len(game.results)
            game.play(chosen)
            for result in game.results[rounds:]:
                if len(result.wins) == 1:  # The yaku that are shown must add up to what the engine paid.
                    (win,) = result.wins
                    score = riichienv.calculate_score(
                        win.han, win.fu, win.winner == dealer, win.loser is None, honba
                    )
                    assert -sum(min(points, 0) for points in result.points) == score.total
                    wins += 1
        assert len(game.results) == game.to_mjai().count("end_kyoku")
    assert wins > 40 and verbs >= {"chi", "pon", "kan", "riichi", "ron", "tsumo", "pass"}


def test_neighbouring_seeds_share_no_deals():
    logs = [play_game([GREEDY] * 4, seed).env.mjai_log for seed in range(4)]
    deals = [
        str(sorted(event["tehais"]))
        for log in logs
        for event in log
        if "dora_marker" in event and "oya" in event
    ]
    assert len(set(deals)) == len(deals)


def test_an_illegal_choice_changes_nothing():
    game = Game(seed=1)
    before = game.view(0)
    for chosen, words in (({0: Choice("ron")}, "cannot ron"), ({1: Choice("pass")}, "must choose")):
        with pytest.raises(ValueError, match=words):
            game.play(chosen)
    assert game.view(0) == before


def test_dora_wrap_around():
    assert [scene("11z", indicator=tile).dora[0] for tile in ("9m", "0p", "4z", "7z")] == [0, 14, 27, 31]


def test_danger_knows_safe_tiles_and_suji():
    view = scene("1458m123p456s1123z", riichi="9p3z4m")
    risk = {tile: danger(view)[kind_of(tile)] for tile in ("4m", "1m", "8m", "5m")}
    assert 0 == risk["4m"] < risk["1m"] < risk["8m"] < risk["5m"] < 0.2
    later = view._replace(seats=(view.seats[0], Seat(2, ("8m",)), view.seats[2], Seat(0, ("6m", "5m"))))
    assert [safe_against(later, 2)[kind_of(tile)] for tile in ("5m", "6m", "8m")] == [True, False, False]


@agents
def test_it_folds_a_poor_hand_and_pushes_a_ready_one(name):
    player, poor = load_player(name), "234m2589p13679s47z"
    assert player.act(scene(poor)).tiles[0] in ("4z", "7z")
    assert player.act(scene("234m2589p1346s779s", riichi="12z9m3m")) == Choice("discard", ("3m",))
    assert player.act(scene("234567m340p5567s9p", "riichi", riichi="12z9m3m")) == Choice("riichi")


@agents
def test_it_keeps_dora(name):
    for indicator, spare in (("2z", "4z"), ("3z", "3z")):
        assert load_player(name).act(scene("123m4689p23678s34z", indicator=indicator)).tiles == (spare,)


@pytest.mark.parametrize(
    ("view", "verb"),
    [
        (scene("123m456p789s11222z", "tsumo", "riichi"), "tsumo"),
        (scene("123m456p789s1122z", "ron", "pon 2z 2z", offered="2z"), "ron"),
        (scene("123m46p2389s3477z", "pon 7z 7z", offered="7z"), "pon"),
        (scene("123m46p2389s3347z", "pon 3z 3z", offered="3z"), "pass"),
        (scene("123m46p2389s3477z", "pon 7z 7z", offered="7z", riichi="9m"), "pass"),
        (scene("23456m3488p567s3z", "chi 3p 4p", offered="5p"), "chi"),
        (scene("23456m3488p789s3z", "chi 3p 4p", offered="5p"), "pass"),
        (scene("123m46p23899s", "chi 2s 3s", offered="1s", melds=(Meld(("7z",) * 3),)), "chi"),
        (scene("234m46p23899s3333z", "kan 3z"), "kan"),
        (scene("122223m456p78s113z", "kan 2m"), "discard"),
    ],
)
def test_wins_calls_and_kans(view, verb):
    assert load_player("teacher").act(view).verb == verb


def test_the_network_is_shown_the_table():
    view = scene("234m2589p13679s47z")
    changed = [
        view._replace(indicators=("1m",)),
        view._replace(round_wind=1),
        view._replace(seats=(Seat(2), Seat(3), Seat(0), Seat(1))),
        view._replace(seats=(*view.seats[:3], Seat(0, ("1m",)))),
        view._replace(seats=(*view.seats[:3], Seat(0, ("1m",), riichi=0))),
    ]
    planes = [to_planes(each) for each in (view, *changed)]
    assert planes[0].shape == (34, PLANES) and len({plane.tobytes() for plane in planes}) == 6


def test_equal_players_come_out_level():
    match = play_match(GREEDY, games=8, seed=1)
    assert match.place.mean == 2.5
    assert match.per_round(match.deal_ins).mean == pytest.approx(match.per_round(match.their_deal_ins).mean)
    with pytest.raises(ValueError, match="multiple of 4"):
        play_match(GREEDY, games=6)


def test_a_trained_network_and_an_old_file_both_play(tmp_path):
    network, view = train_at_table(games=1, steps=2), scene("123m456p789s11223z")
    network.save(tmp_path / "mine.safetensors")
    assert np.array_equal(load_player(tmp_path / "mine.safetensors").scores(view), network.scores(view))
    assert (
        load_player(Path(__file__).with_name("samples") / "table_network_v1.safetensors").act(view)
        in view.choices
    )


@pytest.mark.slow
def test_headline_match_against_greedy_players():
    match = play_match(load_player("agent"), games=2000, seed=1907)
    fewer = match.per_round(match.their_deal_ins - match.deal_ins)
    print(f"\n{match}\nfewer deal-ins  {fewer:.1%}")
    assert match.place.high < 2.5 and fewer.low > 0
