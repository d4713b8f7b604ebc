"""The rules as compiled code wants them. A hand is one small number: its total, plus 32 if it is soft."""

from typing import NamedTuple

import numpy as np

from course_lib.blackjack.fast.shoe import Shoe, draw, draw_if
from course_lib.blackjack.hand import add_card
from course_lib.blackjack.rules import Rules, checked
from course_lib.blackjack.states import ROW_OF
from course_lib.compiler import compiled

SOFT = 32
BUST = 22
SOFT_21 = SOFT + 21


def _after(hand: int, card: int) -> int:
    total, soft = add_card(hand % SOFT, hand >= SOFT, card)
    return min(total, BUST) + SOFT * soft


AFTER = np.array([[_after(hand, card) for card in range(16)] for hand in range(64)], np.uint8)
TWO_CARDS = AFTER[AFTER[0]]
ROW = np.array(
    [ROW_OF.get(("soft" if hand >= SOFT else "hard", hand % SOFT), 0) for hand in range(64)], np.uint8
)
PAIR_ROW = np.array([ROW_OF.get(("pair", card), 0) for card in range(11)], np.uint8)
COLUMN = np.array([0, 9, *range(9)], np.uint8)  # Of each upcard, in a chart.


class House(NamedTuple):
    """What the engine needs to know of `Rules`. Which actions are legal is in `states.legal_actions`."""

    dealer_draws_on: int  # Bit h is set if the dealer hits hand h.
    natural_pays: float
    player_natural: bool
    dealer_natural: bool
    peek: bool
    max_hands: int
    resplit_aces: bool


def house_of(rules: Rules) -> House:
    """The engine's form of these rules."""
    draws_on = sum(checked(rules).dealer_hits(hand % SOFT, hand >= SOFT) << hand for hand in range(SOFT_21))
    naturals = rules.naturals != "none", rules.naturals == "both"
    return House(draws_on, rules.natural_pays, *naturals, rules.peek, rules.max_hands, rules.resplit_aces)


@compiled(forceinline=True)
def dealer_total(shoe: Shoe, house: House, hand: int) -> int:
    """Play the dealer's hand out, to a total that compares simply: 0 if bust, 22 for a winning natural."""
    if hand == SOFT_21 and house.dealer_natural:
        return 22
    for _ in range(2):  # Enough for nine dealers in ten.
        hand = AFTER[hand, draw_if(shoe, house.dealer_draws_on >> hand & 1)]
    while house.dealer_draws_on >> hand & 1:
        hand = AFTER[hand, draw(shoe)]
    return (hand != BUST) * (hand & 31)


@compiled(forceinline=True)
def showdown(hand: int, dealer: int) -> int:
    """1, 0 or -1, for a hand that is not bust."""
    total = hand & 31
    return (total > dealer) - (total < dealer)


@compiled(forceinline=True)
def may_resplit(house: House, card: int, hands: int) -> bool:
    """Whether a matching second card on a split hand can be split again."""
    return hands < house.max_hands and (card != 1 or house.resplit_aces)
