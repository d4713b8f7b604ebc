"""The settings that make each agent. They are all that differs between them."""

from dataclasses import dataclass, replace

SMALL_ROUND = 2048  # Hands. A short run's rounds are cut down to this, and no further.
ENOUGH_ROUNDS = 2000  # A network that starts from nothing plays very badly for its first few hundred.


@dataclass(frozen=True)
class Recipe:
    """A pair is a setting at the start of training and at its end. It falls in a straight line."""

    hands: int
    learning_rate: tuple[float, float]
    entropy_bonus: tuple[float, float]  # In points, as the barrier is.
    barrier: tuple[float, float] = (0.0, 0.0)  # The weight of the sum of the legal moves' log probabilities.
    steady: float = 0.0  # The share of the run before those three begin to fall.
    rush: int = 0  # Rounds at four times the learning rate, which learns the cards fast but shakes the bets.
    hands_a_round: int = 2048
    steps: int = 1  # A round is learned from in this many parts. With one, the clip never acts.
    trace: float = 0.8  # λ: 0 trusts the critic, and 1 trusts only what happened.
    actor: tuple[int, ...] = (128, 128)  # The widths of the hidden layers.
    critic: tuple[int, ...] = (128, 128)
    detailed: bool = False  # Whether both read the features' details too. A run's `start` can bring them.
    rare_moves: bool = False  # Whether it takes the extra care that `rare_moves.py` describes.
    muon: bool = True  # For the hidden layers: it copes better than Adam with correlated inputs.
    averaging: float = 0.05  # The share of training so far that the averaged actor remembers.
    generations: int = 0  # How many earlier selves join its league. With 0 it learns in both seats at once.
    mazo: bool = False  # Giving up a hand never beats playing on and refusing, so it need not be explored.
    floor: float = 0.0  # The finished agent drops moves that are less likely than this.

    def for_hands(self, hands: int) -> "Recipe":
        """This recipe at another length. A short run gets smaller rounds, so that it still has many."""
        small_rounds = max(hands // ENOUGH_ROUNDS // SMALL_ROUND, 1)
        return replace(self, hands=hands, hands_a_round=min(small_rounds * SMALL_ROUND, self.hands_a_round))


RECIPES = {
    "master": Recipe(
        hands=180_224_000,
        learning_rate=(2.5e-4, 1e-5),
        entropy_bonus=(0.009, 0.006),
        barrier=(0.002, 0.002),
        steady=0.1,
        rush=1000,
        hands_a_round=16_384,
        actor=(192, 192, 192),
        critic=(192, 192, 192),
        detailed=True,
        rare_moves=True,
        averaging=0.25,
        floor=0.03,
    ),
    "champion": Recipe(
        hands=20_480_000,
        learning_rate=(2e-3, 1e-4),
        entropy_bonus=(0.05, 0.012),
        hands_a_round=1024,
        steps=2,
        trace=0.85,
        floor=0.15,
    ),
    "ppo": Recipe(
        hands=512_000,
        learning_rate=(3e-3, 3e-4),
        entropy_bonus=(0.14, 0.05),
        hands_a_round=1024,
        steps=6,
        trace=0.6,
        actor=(64, 64),
        critic=(64, 64),
        muon=False,
        generations=5,
        mazo=True,
        floor=0.2,
    ),
    "exploiter": Recipe(
        hands=10_000_000,
        learning_rate=(2e-3, 5e-5),
        entropy_bonus=(0.02, 0.002),
        barrier=(0.002, 0.0002),
        steady=0.4,
        floor=0.3,
    ),
}
