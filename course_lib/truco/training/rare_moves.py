"""Two ways to learn more about the moves that self-play seldom makes, where an enemy looks for holes.

**Rare bets are tried more often.** Each has a boost, which multiplies its chance. That alone would teach the
other player to expect the wrong cards behind a bet. So `playing` weights each decision, by importance
sampling, until the cards behind every bet are in their true proportions again.

**Unlikely moves take larger steps.** The slope of a softmax is as small as the move's chance. So a good move
that has nearly died out takes very long to come back, unless its slope is scaled up.
"""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from course_lib.truco import fast

# The rarer a bet is in self-play, the larger its boost. A boost must depend only on what both players see.
OPENING_FALTA = 6.0
OPENING_REAL_ENVIDO = 2.0
RAISED_ENVIDO = 3.0
TRUCO_IN_THE_FIRST_TRICK = 2.0
RAISED_TRUCO = 1.5

LEAST_CHANCE = 0.002  # Added to each chance, so that no slope grows more than about twenty times.


def boosts(games: np.ndarray) -> np.ndarray:
    """What the chance of each [game, action] is multiplied by."""
    found = np.ones((len(games), fast.N_ACTIONS), np.float32)
    found[:, fast.REAL_ENVIDO] = OPENING_REAL_ENVIDO
    found[:, fast.FALTA_ENVIDO] = OPENING_FALTA
    found[games["envido"] == fast.PENDING, fast.ENVIDO : fast.FALTA_ENVIDO + 1] = RAISED_ENVIDO
    found[games["trick"] == 0, fast.TRUCO] = TRUCO_IN_THE_FIRST_TRICK
    found[games["level"] > 0, fast.TRUCO] = RAISED_TRUCO
    return found


def with_larger_steps(actor: Callable[[Tensor], Tensor], chances: Tensor) -> Callable[[Tensor], Tensor]:
    """The same actor, but with the slope of each logit divided by the square root of its move's chance."""
    possible = chances > 0

    def enlarge(slopes: Tensor) -> Tensor:
        larger = slopes / (chances + LEAST_CHANCE).sqrt()
        # Raising all the logits together changes no chance. Left in, that part would make them drift away.
        mean = larger.sum(dim=1, keepdim=True) / possible.sum(dim=1, keepdim=True).clamp(min=1)
        return (larger - mean) * possible

    def forward(inputs: Tensor) -> Tensor:
        logits = actor(inputs)
        logits.register_hook(enlarge)
        return logits

    return forward
