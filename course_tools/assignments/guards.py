"""Closing the library's ready-made answers while a student's own code runs.

This keeps an honest mistake from earning marks. It is no defence against a student who sets out to defeat it.
"""

from types import FunctionType
from typing import Any


class ClosedBook:
    """Within `with`, these functions and the methods of these classes refuse to run.

    A function's code is swapped, not its name, so it is closed however and whenever it was imported.
    """

    def __init__(self, *things: Any) -> None:
        members = [
            m for thing in things for m in (vars(thing).values() if isinstance(thing, type) else [thing])
        ]
        # The code of a closure cannot be swapped. Here that is only a method which calls super().
        self.code = {f: f.__code__ for f in members if isinstance(f, FunctionType) and not f.__closure__}
        self.depth = 0

    def __enter__(self) -> None:
        self.depth += 1
        for function in self.code:
            function.__code__ = _refuse.__code__

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
        if not self.depth:
            for function, code in self.code.items():
                function.__code__ = code


def _refuse(*_: Any, **__: Any) -> None:
    raise AssertionError("This calls a solver, agent or reader that the course ships. Write your own.")
