"""Whose a file is, from its path as learning platforms and students write it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from course_tools.classroom.roster import Student
from course_tools.classroom.tables import fold, squeeze

# What a platform puts before the student's own file name. Its groups say who, the surest first.
PLATFORMS = [
    re.compile(pattern)
    for pattern in (
        r"(.+)_\d+_assignsubmission_",  # Moodle
        r".*?_([^_]+)_attempt_\d{4}-\d\d-\d\d",  # Blackboard
        r"\d+-\d+ - (.+?) - ",  # Brightspace
        r"([^\W\d_][^\W\d]*?)_(?:LATE_|late_)?(\d{3,})_\d{3,}_",  # Canvas
    )
]
LONGEST_NAME = 8  # In words.


def platform_stamp(name: str) -> tuple[str, ...]:
    """Who handed in this file or folder, if a platform has written that in its name."""
    return next((found.groups() for pattern in PLATFORMS if (found := pattern.match(name))), ())


class Owner(NamedTuple):
    student: Student
    named: bool  # False: a guess from what the notebook says of itself.


class Directory:
    """Finds students by id, name, user name or address."""

    def __init__(self, students: Iterable[Student], assignment: str) -> None:
        self.by_id = {student.id: student for student in students}
        self.by_label = {student.label: student for student in self.by_id.values()}
        self.assignment = re.compile(rf"[_ -]?{re.escape(assignment)}(?![^\W_])[_ -]?", re.IGNORECASE)
        self.known: dict[str, set[Student]] = defaultdict(set)
        for student in self.by_id.values():
            words = fold(student.name).split()
            names = ["".join(words[at:] + words[:at]) for at in range(len(words))]  # Surname first or last.
            codes = [student.id, student.label, *student.aliases]
            for key in filter(None, map(squeeze, names + codes + [code.split("@")[0] for code in codes])):
                self.known[key].add(student)
        for key in [key for key in self.known if key.isdecimal() and key.lstrip("0")]:
            self.known.setdefault(key.lstrip("0"), self.known[key])

    def owner(self, path: str, claimed: str) -> Owner | None:
        """The student whom the path names. The id `claimed` inside the notebook is the last resort."""
        parts = path.split("/")
        stamp = next(filter(None, map(platform_stamp, parts)), None)
        own_words = [self._named_in(part) for part in parts]
        # Whoever a platform says handed it in outranks the name that they gave the file.
        clues = [self._lookup(squeeze(who)) for who in stamp] if stamp else own_words
        named = _narrow([*clues, *own_words]) if any(clues) else set()
        inside = self.by_id.get(claimed)
        if len(named) == 1:
            return Owner(named.pop(), named=True)
        if inside and (not named or inside in named):
            return Owner(inside, named=False)
        return None

    def _lookup(self, key: str) -> set[Student]:
        return self.known.get(key) or self.known.get(key.lstrip("0") if key.isdecimal() else "", set())

    def _named_in(self, part: str) -> set[Student]:
        """The students in the longest run of words that is anyone's name or id."""
        stem = self.assignment.sub(" ", re.sub(r"(\.(ipynb|zip|json|txt|pdf|html|py))+$", "", part)).strip()
        if stem in self.by_label:
            return {self.by_label[stem]}
        words = fold(re.sub(r"\(\d\d?\)", "", stem)).split()[:50]  # A browser numbers a second download.
        found, longest = set[Student](), 0
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
                key = "".join(words[start:end])
                if len(key) < 3 and end - start < len(words):
                    continue  # The 2 in "week 2" is nobody's id.
                if (students := self._lookup(key)) and len(key) >= longest:
                    found, longest = (found if len(key) == longest else set()) | students, len(key)
        return found


def _narrow(clues: list[set[Student]]) -> set[Student]:
    """The students of the first clue, or those of them whom later clues also name."""
    first, *later = filter(None, clues)
    for clue in later:
        first = first & clue or first
    return set(first)
