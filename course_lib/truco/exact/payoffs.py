"""What a score is worth against an agent: the payoff at the end of a hand.

Tables are indexed [who is mano, player 0's score, player 1's score], and hold player 0's chance of the match.
"""

import functools
from collections.abc import Iterable

import numpy as np

from course_lib.files import PathLike
from course_lib.learning.checkpoints import load_checkpoint, save_checkpoint
from course_lib.learning.progress import progress
from course_lib.paths import DATA
from course_lib.truco import fast
from course_lib.truco.agents.agent import Agent
from course_lib.truco.agents.trained import draw, pick
from course_lib.truco.exact.policy import Policy
from course_lib.truco.exact.spots import deal, step_each
from course_lib.truco.rules import STANDARD, Rules

KIND = "truco score chances"
SHIPPED = DATA / "truco" / "score_chances.safetensors"
HANDS_A_SCORE = 1000
HANDS_A_SCORE_IF_SHIPPED = 8000  # Nobody waits for these, and the coach shows their values.
HANDS_A_SCORE_IF_SLOW = 50  # For an agent that is asked about one view at a time.
REMEMBERED = 32  # Tables, for each set of rules.


def score_chances(agent: Agent | PathLike, rules: Rules = STANDARD) -> np.ndarray:
    """Player 0's chance of the match from each [mano, score, score], when the agent plays both seats."""
    return table_for(Policy(agent, rules)).copy()


def table_for(policy: Policy) -> np.ndarray:
    """`score_chances`, worked out only for an agent whose manner is new."""
    manner = manner_of(policy)
    known = _known_tables(policy.rules)
    for other, table in known:
        if same_manner(manner, other):
            return table
    table = solve(endings(policy))
    known.insert(0, (manner, table))
    del known[REMEMBERED:]
    return table


def for_seat(table: np.ndarray, me: int) -> np.ndarray:
    """Player 0's table, turned round if I sit in the other seat."""
    if me == 0:
        return table
    return table[::-1].transpose(0, 2, 1).copy()


def random_cards(hands: int, rng: np.random.Generator) -> np.ndarray:
    """Cards for an even number of hands. Each deal comes twice, with the seats swapped, so luck evens out."""
    cards = rng.random((hands // 2, 40)).argsort(axis=1)[:, :6].reshape(-1, 2, 3)
    return np.concatenate([cards, cards[:, ::-1]])


def self_play(
    policy: Policy, scores: np.ndarray, mano: int, hands: int, rng: np.random.Generator
) -> np.ndarray:
    """Play hands from each score, and give the scores that they end at, as [score, hand, player].

    Every score gets the same cards and the same luck, so that the differences between scores are not noise.
    """
    cards = np.tile(random_cards(hands, rng), (len(scores), 1, 1))
    spots = deal(policy.rules, scores.repeat(hands, axis=0), mano, cards)
    ends = np.empty((len(spots), 2), int)
    live = np.arange(len(spots))
    while len(live):
        luck = rng.random(hands)[live % hands]
        step_each(spots, pick(policy.chances(spots), luck))
        ends[live] = spots["game"]["score"]
        going_on = np.flatnonzero(spots["game"]["player"] != fast.NONE)
        spots = spots.take(going_on)
        live = live[going_on]
    return ends.reshape(len(scores), hands, 2)


def endings(policy: Policy, hands: int | None = None) -> np.ndarray:
    """Where hands of self-play end, as [mano, score, score, hand, player]."""
    target = policy.rules.target
    if hands is None:
        hands = HANDS_A_SCORE if policy.batched else HANDS_A_SCORE_IF_SLOW
    rows = []
    for mine in progress(range(target), "Valuing scores"):
        scores = np.array([(mine, theirs) for theirs in range(target)])
        rows.append(self_play(policy, scores, 0, hands, np.random.default_rng(0)))
    as_mano = np.array(rows, np.int8)
    as_pie = as_mano.transpose(1, 0, 2, 3)[..., ::-1]  # The same hands, seen from the other seat.
    return np.stack([as_mano, as_pie])


def solve(ends: np.ndarray, edge: float = 0.0) -> np.ndarray:
    """The table that these `endings` give. Scores only rise, so it is filled from the highest down.

    With an `edge`, player 0 is the better player: it gets that many points more in a hand, on average.
    """
    target = ends.shape[1]
    table = np.zeros((2, target + 1, target + 1))
    table[:, target, :target] = 1
    for mine, theirs in reversed(list(np.ndindex(target, target))):
        for mano in (0, 1):
            after = ends[mano, mine, theirs]
            chance = table[1 - mano, after[:, 0], after[:, 1]].mean()
            if edge:
                chance = min(chance + edge * point_worth(table[1 - mano], after), 1)
            table[mano, mine, theirs] = chance
    return table


def point_worth(chances: np.ndarray, after: np.ndarray) -> float:
    """What one more point would add to player 0's chance, after hands that end at these scores."""
    target = len(chances) - 1
    one_more = np.minimum(after[:, 0] + 1, target)
    return float(np.mean(chances[one_more, after[:, 1]] - chances[after[:, 0], after[:, 1]]))


def manner_of(policy: Policy) -> np.ndarray:
    """The agent's chances in a thousand fixed spots. They tell agents apart, as names and files do not."""
    return policy.chances(_fixed_spots(policy.rules))


def same_manner(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two manners are the same, but for how processors round."""
    return first.shape == second.shape and np.allclose(first, second, atol=1e-3)


@functools.cache
def _fixed_spots(rules: Rules) -> np.ndarray:
    rng = np.random.default_rng(0)
    spots = deal(rules, rng.integers(rules.target, size=(200, 2)), 0, random_cards(200, rng))
    anything = Policy("random_no_mazo", rules)
    found = []
    while len(spots):
        found.append(spots.copy())
        step_each(spots, draw(anything.chances(spots), rng))
        spots = spots[spots["game"]["player"] != fast.NONE]
    return np.concatenate(found, dtype=spots.dtype)


@functools.cache
def _known_tables(rules: Rules) -> list[tuple[np.ndarray, np.ndarray]]:
    """Manners with their tables. Those of the course's agents are shipped, so that a coach starts at once."""
    if rules != STANDARD:
        return []
    _, arrays, about = load_checkpoint(SHIPPED, KIND)
    return [(arrays[f"{name} manner"], arrays[f"{name} table"]) for name in about["agents"]]


def ship(names: Iterable[str]) -> None:
    """Write the tables of these agents to the course's data."""
    names = list(names)
    arrays = {}
    for name in names:
        policy = Policy(name, STANDARD)
        arrays[f"{name} manner"] = manner_of(policy).astype(np.float16)
        arrays[f"{name} table"] = solve(endings(policy, HANDS_A_SCORE_IF_SHIPPED))
    save_checkpoint(SHIPPED, KIND, arrays, {"agents": names})
