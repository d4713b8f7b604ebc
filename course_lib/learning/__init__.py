"""Algorithms, intervals, progress and checkpoints. Nothing here knows a game.

Modules that need torch are imported by name, so that importing this package stays quick.
"""

from course_lib.learning.intervals import Estimate, estimate_mean, estimate_rate
from course_lib.learning.progress import progress

__all__ = ["Estimate", "estimate_mean", "estimate_rate", "progress"]
