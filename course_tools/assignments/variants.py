"""How a student's id becomes their own variant, the same on every machine and in every version of Python."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def seed_for(student_id: str, purpose: str) -> int:
    """A seed of this student's own. Seeds for different purposes are unrelated."""
    if not isinstance(student_id, str) or not student_id.strip():
        raise ValueError(f"A student's id is text, like '00123', not {student_id!r}. Ask for a fresh copy.")
    return int.from_bytes(hashlib.sha256(f"{purpose}\n{student_id}".encode()).digest()[:8], "big")


def pick(student_id: str, purpose: str, options: Sequence[T]) -> T:
    """This student's choice among the options."""
    return options[seed_for(student_id, purpose) % len(options)]


class Notice:
    """A variant, which shows itself in words. Turning the words into code is part of the work."""

    def lines(self) -> list[str]:
        """One sentence or two for each rule."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(f"{number}. {line}" for number, line in enumerate(self.lines(), start=1))

    def _repr_markdown_(self) -> str:
        return repr(self)
