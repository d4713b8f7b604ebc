"""The house rules of `blackjack_1_house_rules`, none of which `blackjack.Rules` can express."""

from dataclasses import dataclass

from course_tools.assignments.variants import Notice, pick


@dataclass(frozen=True, repr=False)
class House(Notice):
    """One table on the riverboat."""

    missing: int
    stands_hard: int
    stands_soft: int
    push_22: bool  # Otherwise the dealer wins ties.
    charlie: int
    prize: float
    double_until: int
    for_sale: int
    price: float

    def lines(self) -> list[str]:
        """The notice on the table."""
        courts = " Jacks, queens and kings remain, and count 10." if self.missing == 10 else ""
        ties = (
            "A dealer who ends on exactly 22 pushes with every hand that is still waiting. Equal totals push."
            if self.push_22
            else "The dealer wins ties. A dealer who ends on 22 is bust, as usual."
        )
        holding = {2: "two", 3: "two or three", 4: "two, three or four"}[self.double_until]
        return [
            f"**The shoe.** Every {self.missing} has been taken out, which leaves twelve ranks.{courts}",
            f"**The dealer** stands on hard {self.stands_hard} or more and on soft {self.stands_soft} "
            "or more, and otherwise draws.",
            f"**The showdown.** {ties}",
            f"**Charlie.** A hand that reaches {self.charlie} cards without busting wins at once, and its "
            f"profit is {self.prize:g} times its bet.",
            f"**Doubling** is allowed while you hold {holding} cards.",
            f"**For sale.** In place of a hit you may buy a {self.for_sale}, as often as you like. "
            f"The posted price is {self.price:g} each time.",
        ]


def house_for(student_id: str) -> House:
    """This student's table."""
    hard, soft = pick(student_id, "dealer", [(16, 16), (16, 18), (17, 19), (18, 18)])
    return House(
        missing=pick(student_id, "missing", [5, 6, 8, 9, 10]),
        stands_hard=hard,
        stands_soft=soft,
        push_22=pick(student_id, "showdown", [True, False]),
        charlie=pick(student_id, "charlie", [5, 6]),
        prize=pick(student_id, "prize", [1.25, 1.5]),
        double_until=pick(student_id, "doubling", [2, 3, 4]),
        for_sale=pick(student_id, "for sale", [2, 3, 4]),
        price=pick(student_id, "price", [0.7, 0.8, 0.9]),
    )
