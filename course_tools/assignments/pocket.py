"""The rules of `mahjong_1_pocket`, whose winning shapes are not those that `mahjong.shanten` knows."""

from dataclasses import dataclass

from course_tools.assignments.variants import Notice, pick


@dataclass(frozen=True, repr=False)
class Leaflet(Notice):
    """The rules in one box of pocket mahjong."""

    runs: tuple[str, ...]
    lucky: int
    triplets_bonus: int
    survive: float

    def lines(self) -> list[str]:
        """The leaflet."""
        return [
            f"**Runs** are these and no others: {', '.join(self.runs)}.",
            f"**A win** scores 1, and 1 more for each {self.lucky} in the hand.",
            f"**Two triplets** and a pair score a further {self.triplets_bonus}.",
            f"**The others.** Before each draw, somebody else wins with chance {1 - self.survive:.2g}.",
        ]


RUNS = (
    "123 234 345 456 567 678 789 189 129",  # Round the corner.
    "135 246 357 468 579 147 258 369",
    "123 456 789 147 258 369 159 357",  # The lines of a noughts-and-crosses board.
    "123 345 567 789 135 357 579 246 468",
    "159 168 249 258 267 348 357 456",  # They add up to 15.
)


def leaflet_for(student_id: str) -> Leaflet:
    """This student's rules."""
    return Leaflet(
        runs=tuple(pick(student_id, "runs", RUNS).split()),
        lucky=pick(student_id, "lucky", range(1, 10)),
        triplets_bonus=pick(student_id, "triplets", [2, 3, 4]),
        survive=pick(student_id, "survive", [0.8, 0.85, 0.9]),
    )
