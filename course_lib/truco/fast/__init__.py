"""The compiled twin of the rules, which tests hold equal to `Hand`.

`engine` plays one game, and its names are this package's. `encoding` turns a game into a network's numbers,
and `details` spells some of them out. `batch` steps thousands of games at once, `players` are the bots again,
and `network` is a quick forward pass.
"""

from course_lib.truco.fast.engine import *  # noqa: F403

__all__ = ["ENVIDO", "FALTA_ENVIDO", "MAZO", "NO_QUIERO", "PENDING", "QUIERO", "REAL_ENVIDO", "TRUCO"]  # noqa: F405
