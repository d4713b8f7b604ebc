"""The position, and the opponent, of `truco_1_last_trick`."""

from dataclasses import dataclass

from course_lib.learning import cfr
from course_lib.truco.cards import LADDER
from course_tools.assignments.guards import ClosedBook
from course_tools.assignments.variants import Notice, pick, seed_for

closed_book = ClosedBook(cfr.solve, cfr.best_response, cfr.exploitability, cfr.value)


@dataclass(frozen=True, repr=False)
class Position(Notice):
    """The first two tricks, what is at stake, and how the regular answers a call."""

    yours: tuple[str, str]
    theirs: tuple[str, str]
    pardas: bool
    stake: int
    accepts_from: int
    raises_from: int
    bluffs: float
    allowance: float

    def lines(self) -> list[str]:
        """What a player sitting there would know."""
        tricks = (
            "Both were pardas and you are mano, so a third parda goes to you."
            if self.pardas
            else "They took the first and you the second, so a parda now goes to them."
        )
        calls = {
            1: "Nothing has been called, so the stake is 1. You may call truco, and they retruco.",
            2: "You accepted a truco, so the stake is 2. You may call retruco, and they vale cuatro.",
        }
        return [
            f"**The tricks.** You have played {' and '.join(self.yours)}, and they have played "
            f"{' and '.join(self.theirs)}. {tricks}",
            f"**The stake.** {calls[self.stake]}",
            f"**The regular** always raises with a rank of {self.raises_from} or more, and accepts with "
            f"a rank from {self.accepts_from} to {self.raises_from - 1}. With less, they raise as a bluff "
            f"{self.bluffs:.0%} of the time, and otherwise refuse.",
            f"**Your allowance** is {self.allowance:g} points a hand.",
        ]


def position_for(student_id: str) -> Position:
    """This student's position. Every rank still has a card left, so no hand has the chance 0."""
    common = [cards.split() for cards in LADDER if len(cards.split()) == 4]
    ranks = sorted(common, key=lambda cards: seed_for(student_id, f"played {cards[0]}"))[:4]
    pardas = pick(student_id, "pardas", [True, False])
    if pardas:
        yours, theirs = (ranks[0][0], ranks[1][2]), (ranks[0][1], ranks[1][3])
    else:
        first, second = (sorted(trick, key=common.index) for trick in (ranks[:2], ranks[2:]))
        yours, theirs = (first[0][0], second[1][2]), (first[1][1], second[0][3])
    return Position(
        yours,
        theirs,
        pardas,
        stake=pick(student_id, "stake", [1, 2]),
        # Far too loose, or too timid. A regular in between can be so nearly right that nothing is to be won.
        accepts_from=pick(student_id, "accepts", [2, 3, 9, 10]),
        raises_from=pick(student_id, "raises", [11, 12, 13]),
        bluffs=pick(student_id, "bluffs", [0.05, 0.1, 0.15]),
        allowance=pick(student_id, "allowance", [0.02, 0.03, 0.04]),
    )
