"""Details: a few of the features again, spelled out for a network that has to tell close cases apart.

The features give a score, or the rank of a played card, as a fraction. That is enough to play well. But the
right share of bluffs at 11-14 is not the one at 12-14, and a network hardly learns that from a fraction. So
each detail is a *one-hot* row, with a place for every value and a 1 in just one of them.

Details are worked out from the features alone. They tell nothing new, and nobody has to supply them.
"""

import numpy as np

from course_lib.compiler import compiled
from course_lib.truco.fast import LEAN
from course_lib.truco.fast.encoding import FEATURES, N_FEATURES

POINTS = 30
RANKS = 14
LONGEST_LEAD = 10  # Longer leads are rare, and share its place.

# Where the features have each fraction: mine, and then the opponent's.
_TO_GO = (FEATURES["to go"].start, FEATURES["to go"].start + 13)
_PLAYED_RANKS = tuple(FEATURES["played"].start + place for place in (1, 4, 10, 13))  # The first two tricks'.

# Where the details go, after the features.
_TO_GO_DETAILS = N_FEATURES
_RANK_DETAILS = _TO_GO_DETAILS + len(_TO_GO) * POINTS
_LEAD_DETAILS = _RANK_DETAILS + len(_PLAYED_RANKS) * RANKS
N_DETAILED = _LEAD_DETAILS + 2 * LONGEST_LEAD + 1


@compiled(**LEAN)
def _spell_out(row: np.ndarray, fraction: int, at: int, most: int) -> int:
    """Mark the whole number, from 1 to `most`, that a fraction stands for, and give it. 0 has no mark."""
    number = min(int(row[fraction] * most + 0.5), most)
    if number <= 0:
        return 0
    row[at + number - 1] = 1
    return number


@compiled(**LEAN)
def write_details(row: np.ndarray) -> None:
    """Fill a row that begins with the features up to N_DETAILED numbers."""
    for i in range(N_FEATURES, N_DETAILED):
        row[i] = 0
    i_lack = _spell_out(row, _TO_GO[0], _TO_GO_DETAILS, POINTS)
    they_lack = _spell_out(row, _TO_GO[1], _TO_GO_DETAILS + POINTS, POINTS)
    for card in range(len(_PLAYED_RANKS)):
        _spell_out(row, _PLAYED_RANKS[card], _RANK_DETAILS + card * RANKS, RANKS)
    lead = min(max(they_lack - i_lack, -LONGEST_LEAD), LONGEST_LEAD)
    row[_LEAD_DETAILS + LONGEST_LEAD + lead] = 1


def with_details(features: np.ndarray) -> np.ndarray:
    """One row of features, or many, each with its details after it."""
    detailed = np.empty((*np.shape(features)[:-1], N_DETAILED), np.float32)
    detailed[..., :N_FEATURES] = features
    _write_each(detailed.reshape(-1, N_DETAILED))
    return detailed


@compiled
def _write_each(rows: np.ndarray) -> None:
    for i in range(len(rows)):
        write_details(rows[i])
