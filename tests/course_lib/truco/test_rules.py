"""The readable engine against the conformance cases, each option, and faults seen in other programs."""

import copy
import itertools
import json
import subprocess
import sys

import pytest

from course_lib import truco
from course_lib.paths import DATA
from course_lib.truco import PARDA, IllegalAction, Match, Rules, words
from course_lib.truco.rules import CHAINS, hand_winner

CASES = [
    case
    for name in ("cases.json", "option_cases.json")
    for case in json.loads((DATA / "truco" / name).read_text(encoding="utf-8"))
]
HANDS = [["7E", "6E", "4C"], ["2O", "12O", "5B"]]


def after(*actions, hands=HANDS, **setup):
    match = Match(mano=0, hands=hands, **setup)
    for action in actions:
        match.step(action)
    return match


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_conformance(case):
    rules = Rules(**case.get("rules", {}))
    match = Match(score=case["score"], mano=case["mano"], hands=case["hands"], rules=rules)
    for index, (player, action) in enumerate(case["actions"]):
        in_turn = match.hands_finished == 0 and match.player == player
        if index == case.get("illegal_at"):
            if in_turn:
                before = match.view(0), match.view(1), match.turns
                with pytest.raises(IllegalAction, match=action):
                    match.step(action)
                assert (match.view(0), match.view(1), match.turns) == before
            return
        assert in_turn and action in match.legal_actions()
        match.step(action)
    assert match.hands_finished == 1
    assert [new - old for new, old in zip(match.score, case["score"], strict=True)] == case["points"]


def test_the_tanto_of_all_9880_hands():
    def by_suit(cards):
        best = 0
        for suit in "EBOC":
            pips = sorted(int(card[:-1]) * (len(card) == 2) for card in cards if card[-1] == suit)
            best = max(best, sum(pips[-2:]) + 20 * (len(pips) > 1))
        return best

    hands = list(itertools.combinations(truco.DECK, 3))
    assert len(hands) == 9880 and truco.tanto("2E 5E 6E") == 31
    assert [truco.tanto(hand) for hand in hands] == [by_suit(hand) for hand in hands]


def test_every_run_of_tricks():
    table = {"AA": "A", "A=": "A", "=A": "A", "ABA": "A", "AB=": "A", "ABB": "B", "==A": "A", "===": "mano"}
    for length, mano in itertools.product((1, 2, 3), (0, 1)):
        for tricks in itertools.product((0, 1, PARDA), repeat=length):
            a = next((trick for trick in tricks if trick != PARDA), 0)
            row = "".join({a: "A", 1 - a: "B", PARDA: "="}[trick] for trick in tricks)
            if length < 3 or row[:2] not in table:
                assert hand_winner(tricks, mano) == {"A": a, "B": 1 - a, "mano": mano}.get(table.get(row))


def test_the_eleven_chains_and_their_points():
    initials = {"".join(call[0].upper() for call in chain): chain for chain in CHAINS[1:]}
    names = ["E", "R", "F", "EE", "ER", "EF", "RF", "EER", "EEF", "ERF", "EERF"]
    assert sorted(initials) == sorted(names)
    accepted = [after(*initials[name], "quiero", score=(0, 10)).score[0] for name in names]
    refused = [sum(after(*initials[name], "no quiero").score) for name in names]
    assert accepted == [2, 3, 20, 4, 5, 20, 20, 7, 20, 20, 20]
    assert refused == [1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 7]


def test_after_envido_envido_no_quiero_the_card_is_still_owed():
    assert after("envido", "envido", "no quiero").player == 0
    assert after("play 4C", "envido", "envido", "no quiero").player == 1


def test_the_last_card_is_taken_after_two_pardas():
    match = after("3E", "3O", "2E", "2O", "4E", hands=["3E 2E 4E", "3O 2O 5O"])
    assert "play 5O" in match.legal_actions()
    match.step("play 5O")
    assert match.score == (0, 1)


def test_a_match_ends_in_mid_hand_and_takes_no_more_moves():
    match = after("truco", "envido", "quiero", score=(29, 29))
    assert (match.winner, match.score, match.player, match.legal_actions()) == (0, (30, 29), None, [])
    for late in (lambda: match.step("quiero"), match.forfeit):
        with pytest.raises(IllegalAction, match="over"):
            late()


def test_a_seed_fixes_every_deal_however_the_hands_are_played():
    quick = truco.play_match("random", "random", Match(7, rules=Rules(falta="to buenas")))
    slow = truco.play_match("tight", "tight", Match(7))
    deals = [[(hand.mano, hand.dealt) for hand in match.history[:6]] for match in (quick, slow)]
    assert deals[0] == deals[1] and len(set(deals[0])) == 6
    assert [hand.mano for hand in slow.history[:4]] in ([0, 1, 0, 1], [1, 0, 1, 0])
    assert Match(8).hand.dealt != Match(7).hand.dealt
    assert {Match(seed).player for seed in range(20)} == {0, 1}


def test_a_copy_of_a_match_goes_its_own_way():
    match = Match(3)
    twin = copy.deepcopy(match)
    twin.step("mazo")
    assert match.hands_finished == 0
    match.step("mazo")
    assert match.view(0) == twin.view(0)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Re-truco", "retruco"),
        ("quiero re truco", "retruco"),
        ("¡Quiero vale cuatro!", "vale cuatro"),
        ("vale 4", "vale cuatro"),
        ("  NO  QUIERO\n", "no quiero"),
        ("Sí, quiero", "quiero"),
        ("real_envido", "real envido"),
        ("Me voy al mazo", "mazo"),
        ("contra flor al resto", "contraflor al resto"),
        ("7o", "play 7O"),
        ("Play 12 de Copas", "play 12C"),
        ("1 de espada", "play 1E"),
    ],
)
def test_calls_as_people_type_them(typed, meant):
    assert truco.read_action(typed) == meant


def test_a_typed_raise_is_taken_but_never_skips_a_level():
    assert after("Truco!", "Re-truco", "quiero vale cuatro", "no quiero").score == (3, 0)
    with pytest.raises(IllegalAction, match="in answer to truco"):
        after("truco", "quiero vale cuatro")


@pytest.mark.parametrize("junk", ["", "8E", "7 of clubs", "play", 3, None, ["truco"], "x" * 10**6], ids=type)
def test_what_is_no_move_is_refused(junk):
    with pytest.raises(IllegalAction, match="not a move"):
        Match().step(junk)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Match(score=(30, 0)), "0 to 29"),
        (lambda: Match(score=(15, 0), rules=Rules(target=15)), "0 to 14"),
        (lambda: Match(score=3), "two entries"),
        (lambda: Match(mano=2), "mano"),
        (lambda: Match(seed=-1), "seed"),
        (lambda: Match(hands=["1E 2E 3E", "1E 4E 5E"]), "Both players hold 1E"),
        (lambda: Match(hands=["1E 2E", "3E 4E 5E"]), "three different"),
        (lambda: Match(hands=["1E 2E 8E", "3E 4E 5E"]), "'8E' is not a card"),
        (lambda: Match(rules="house"), "truco.Rules"),
        (lambda: Match().view(2), "player"),
        (lambda: Rules(target=20), "15, 30"),
        (lambda: Rules(falta="buenas"), "to buenas"),
        (lambda: Rules(flor="no"), "flor"),
    ],
)
def test_bad_input_is_named(make, named):
    with pytest.raises(ValueError, match=named):
        make()


@pytest.mark.parametrize(
    ("actions", "setup", "call", "stake"),
    [
        ([], {}, "falta envido", "for the match"),
        ([], {"score": (20, 26)}, "falta envido", "for 4 points"),
        ([], {}, "mazo", "give up 2 points"),
        (["envido"], {}, "real envido", "for 5 points"),
        (["envido", "envido"], {}, "no quiero", "give up 2 points"),
        (["truco", "retruco"], {}, "quiero", "for 3 points"),
        (["truco"], {}, "no quiero", "give up 1 point"),
    ],
)
def test_the_stake_shown_beside_a_call(actions, setup, call, stake):
    match = after(*actions, **setup)
    assert words.stake(call, match.view(match.player)) == stake


def test_importing_the_game_loads_neither_torch_nor_a_gui():
    code = "import sys, course_lib.truco; print({'torch', 'ipywidgets', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
