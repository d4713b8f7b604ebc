import random

import matplotlib.pyplot as plt
import pytest

from course_lib import truco
from course_lib.truco import Rules, words
from course_lib.truco.display import art, felt, plots
from course_lib.truco.display.replay import Replay
from course_lib.truco.display.study_table import Study, open_table
from course_lib.truco.display.table import TrucoTable


def enabled(table):
    return [button for button in (*table.cards, *table.calls.values(), table.next) if not button.disabled]


def click_to_the_end(table, seed=0):
    rng = random.Random(seed)
    while table.match.winner is None:
        offered = {call for call, button in table.calls.items() if not button.disabled}
        held = zip(table.hand.dealt[0], table.cards, strict=True)
        offered |= {f"play {card}" for card, button in held if not button.disabled}
        assert offered == set(table.hand.view(0).legal) and table.again.disabled
        hidden = set(table.hand.dealt[1]) - set(table.hand.played[1])
        assert not [card for card in hidden if art.card_url(card) in table.felt.value]
        rng.choice(enabled(table)).click()
        assert not table.error.value


@pytest.mark.parametrize("rules", [Rules(), Rules(15, "to buenas", flor=True)])
def test_matches_played_by_clicking_are_reported_and_logged(tmp_path, rules):
    hands, matches, log = [], [], tmp_path / "log.jsonl"
    callbacks = {"on_hand": lambda _, hand: hands.append(hand), "on_match": lambda _, m: matches.append(m)}
    table = TrucoTable("rule_based", seed=1, rules=rules, name="Ana", coach=False, log=log, **callbacks)
    for seed in range(2):
        click_to_the_end(table, seed)
        assert "the match" in table.prompt.value and not enabled(table)
        assert [move for _, move in table.decisions] == [m for p, m in table.hand.view(0).moves if p == 1]
        table.again.click()
    assert hands == [hand for match in matches for hand in match.history] and matches == table.matches
    assert [(e.players, e.match.score) for e in truco.read_log(log)] == [
        (("Ana", "rule_based"), match.score) for match in matches
    ]


def test_a_call_shows_its_meaning_and_its_stake():
    table = TrucoTable("tight", seed=next(seed for seed in range(9) if truco.Match(seed).player == 0))
    assert table.calls["truco"].description == "Truco\nbet on the tricks\nfor 2 points"
    table.calls["mazo"].click()
    assert "2 points to tight" in table.prompt.value
    with pytest.raises(ValueError, match="not your move"):
        table.play("truco")


def test_an_opponent_that_breaks_the_rules_forfeits_and_one_that_fails_is_reported():
    class Cheat:
        def act(self, view):
            return "vale cuatro"

    class Broken:
        def act(self, view):
            raise ValueError("no weights")

    seed = next(seed for seed in range(9) if truco.Match(seed).player == 1)
    assert "You win the match" in TrucoTable(Cheat(), seed).prompt.value
    table = TrucoTable(Broken(), seed)
    assert "no weights" in table.error.value and not table.again.disabled


def test_names_stay_text():
    name = "<img src=x>"
    table = TrucoTable(name=name, seed=0, coach=False)
    click_to_the_end(table)
    replay = Replay(table.match, (name, name))
    replay.move.value = replay.move.max
    for page in (table.felt.value, replay.felt.value):
        assert name not in page and "&lt;img src=x&gt;" in page


def test_a_replay_visits_every_move_of_every_match(tmp_path):
    result = truco.evaluate("rule_based", "random", 4, rules=Rules(15))
    result.write_log(tmp_path / "log.jsonl")
    replay = Replay(tmp_path / "log.jsonl")
    for i, match in enumerate(result.matches()):
        replay.choice.value, clicks = i, 0
        assert replay.back.disabled
        while not replay.forward.disabled:
            replay.forward.click()
            clicks += 1
        assert clicks == match.turns + len(match.history) - 1
        assert words.story(match.hand.events, replay.entries[i].players)[-1] in replay.felt.value
    replay.choice.value = 0
    replay.skip.click()
    assert replay.felt.value.startswith("Hand 2 of") and "The cards are dealt" in replay.felt.value


def test_a_matchstick_for_every_point_and_a_different_face_for_every_card():
    assert [felt.matchsticks(points).count("<circle") for points in range(31)] == list(range(31))
    assert len({art.card_url(card) for card in (*truco.DECK, None)}) == 41


def test_the_heat_map_labels_each_pairing():
    tournament = truco.round_robin(["random", "tight"], 20)
    rate = tournament.evaluations["tight", "random"].win_rate.mean
    assert [text.get_text() for text in plots.win_rate_map(tournament).texts] == [
        f"{rate:.0%}",
        f"{1 - rate:.0%}",
    ]
    plt.close()


def test_the_coach_shows_values_and_tells_and_what_a_mistake_cost():
    table = TrucoTable("rule_based", seed=0)
    values = truco.move_values(table.hand.view(0), "rule_based")
    assert all(
        f"{words.move_name(move)} {value:.1%}" in table.coach.advice.value for move, value in values.items()
    )
    assert "a tanto of 27 or more" in table.coach.advice.value
    table.play("me voy al mazo")
    assert f"{values.cost('mazo'):.1%} of the match" in table.coach.advice.value
    assert table.coach.given_away == values.cost("mazo") > 0.05
    table.coach.switch.value = False
    table.next.click()
    assert not table.coach.advice.value and table.coach.values is None
    table.coach.switch.value = True
    assert set(table.coach.values) == set(table.hand.view(0).legal)


def test_a_table_that_cannot_be_coached_says_why_and_plays_on():
    class Secretive:
        name = "<i>"

        def act(self, view):
            return view.legal[0]

    class Slow(Secretive):
        def probabilities(self, view):
            return {view.legal[0]: 1.0}

    tables = {
        "no flor": TrucoTable(seed=0, rules=Rules(flor=True)),
        "&lt;i&gt; does not say how likely": TrucoTable(Secretive(), 0),
        "too slow": TrucoTable(Slow(), 0),
    }
    for reason, table in tables.items():
        assert reason in table.coach.advice.value
        click_to_the_end(table)


def test_the_tables_seat_the_master_and_the_study_has_no_coach(tmp_path):
    assert TrucoTable(seed=0, coach=False).opponent.name == "master"
    assert open_table(seed=0, coach=False).opponent.name == "master"
    study = Study(tmp_path / "log.jsonl")
    study.nickname.value = "Ana"
    study.start.click()
    assert study.table.opponent.name == "master"
    assert study.table.coach.switch.disabled and not study.table.coach.advice.value
