"""Checks for lesson 09, Build Truco."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from course_lib.truco import DECK, RANK, tanto
from course_lib.truco.cards import read_cards
from course_tools.checks.verdicts import Mistake, exercise, expect, require


@exercise
def chance_beaten(answer: Callable[..., Any]) -> str:
    for card, seen in [("3C", ["1E", "4O"]), ("1B", ["1E", "7O", "5C"]), ("12O", []), ("4B", ["4C", "2E"])]:
        unseen = [other for other in DECK if other not in (card, *seen)]
        higher = sum(RANK[other] > RANK[card] for other in unseen)
        ties = sum(RANK[other] == RANK[card] for other in unseen)
        expect(
            f"chance_beaten({card!r}, {seen})",
            answer(card, list(seen)),
            higher / len(unseen),
            ((higher + ties) / len(unseen), "A card of equal rank makes a parda: it does not beat yours."),
            (higher / (len(unseen) + 1), "Your own card is not among the unseen ones."),
            (sum(RANK[other] > RANK[card] for other in DECK) / 39, "Leave out the cards that you have seen."),
            (higher / 40, "Divide by the number of unseen cards, not by 40."),
            (1 - (higher + ties) / len(unseen), "That is the chance that yours wins. Turn the test round."),
            hint="Compare ranks, not numbers, and count only the cards that you have not seen.",
        )
    return "With the 1 de espadas in your own hand, nothing beats the 1 de bastos."


@exercise
def telltale_hand(answer: Callable[..., Any], hasty_tanto: Callable[..., Any]) -> str:
    proposed = answer()
    try:
        hand = list(read_cards(proposed))
    except ValueError as refusal:
        raise Mistake(str(refusal)) from None
    if hasty_tanto(hand) == tanto(hand):
        flush = len({card[-1] for card in hand}) == 1
        clue = (
            "Try another order: here the best pair comes first."
            if flush
            else "When is there more than one pair?"
        )
        raise Mistake(f"Both functions give {tanto(hand)} for {hand}. {clue}")
    return f"It counts {hasty_tanto(hand)} where the rules say {tanto(hand)}: it stops at the first pair."


@exercise
def break_even(answer: Callable[..., Any]) -> str:
    for accepted, refused in [(3, 2), (2, 1), (7, 4), (30, 1)]:
        expect(
            f"break_even({accepted}, {refused})",
            answer(accepted, refused),
            (accepted - refused) / (2 * accepted),
            (0.5, "That would be right if refusing were free, but it costs points too."),
            ((accepted + refused) / (2 * accepted), "Refusing is worth minus `refused`: check the sign."),
            ((accepted - refused) / accepted, "Winning and losing lie twice `accepted` apart."),
            hint="Accepting is worth p * accepted - (1 - p) * accepted. Set that equal to -refused.",
        )
    return "Truco is worth accepting with one chance in four, and retruco with one in six."


@exercise
def possible_hands(answer: Callable[..., Any]) -> str:
    for mine, played, count in [(["1E", "7O", "3C"], ["6B"], 33), (["4E", "5E", "12C"], ["2O", "10B"], 27)]:
        got = answer(list(mine), list(played), count)
        require(got is not None, "possible_hands gave None. Does your function end with `return`?")
        hands = [frozenset(hand) for hand in got]
        require(
            all(len(hand) == 3 for hand in hands),
            "Each hand should have three different cards, counting those already played.",
        )
        require(not any(hand & set(mine) for hand in hands), "They cannot hold a card that is in your hand.")
        require(all(hand >= set(played) for hand in hands), "Every hand must include the cards they played.")
        require(
            all(tanto(list(hand)) == count for hand in hands), "Every hand must have exactly their tanto."
        )
        require(len(set(hands)) == len(hands), "The same hand is there twice, in different orders.")
        fitting = [h for h in map(set, combinations(DECK, 3)) if h >= set(played) and not h & set(mine)]
        wanted = sum(tanto(list(hand)) == count for hand in fitting)
        expect(
            f"len(possible_hands({mine}, {played}, {count}))", len(hands), wanted, hint="Some are missing."
        )
    return "Someone who announces 33 and plays the 6 de bastos has told you that they hold the 7 de bastos."
