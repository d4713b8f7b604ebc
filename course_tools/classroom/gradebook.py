"""All that is known of one assignment in one class, kept as JSON so that grading can stop and resume.

gradebook/class.json holds the students and the marks given by hand. gradebook/students/ holds a record for
each student who handed something in: the work, and its result once it is graded.
"""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from course_lib.files import decode, read_bytes, write_atomically
from course_tools.classroom.kernel import Limits
from course_tools.classroom.roster import Student
from course_tools.classroom.scoring import Result, Score
from course_tools.classroom.work import Work, Written

FORMAT = "course-gradebook"
VERSION = 1
SIZE_LIMIT = 200_000_000


@dataclass(frozen=True)
class Mark:
    points: float | None
    comment: str
    answer: str  # A digest of what was marked, which shows when it has changed since.


@dataclass
class Record:
    file: str
    named: bool  # Whether the file's path, and not only the notebook, says whose it is.
    work: Work
    others: list[str] = field(default_factory=list)  # Their other notebooks, which were not graded.
    seen: list[str] = field(default_factory=list)  # A digest of every work collected from them.
    result: Result | None = None
    fingerprint: str = ""  # Of all that the result depends on.


class Gradebook:
    def __init__(self, folder: Path, assignment: str) -> None:
        """Open the gradebook in `folder`, or begin one there."""
        self.folder, self.assignment = folder.expanduser(), assignment
        self.path = self.folder / "gradebook" / "class.json"
        self.students: list[Student] = []
        self.limits = Limits()
        self.issued: dict[str, str] = {}  # By id, a digest of the copy last written.
        self.marks: dict[str, dict[str, Mark]] = {}  # By id, then by question.
        if not self.path.exists():
            return
        saved = _load(self.path, "Restore it from a backup.")
        try:
            self.students = [Student(s["id"], s["name"], tuple(s["aliases"])) for s in saved["students"]]
            self.limits, self.issued = Limits(**saved["limits"]), dict(saved["issued"])
            self.marks = {
                who: {question: Mark(**mark) for question, mark in marks.items()}
                for who, marks in saved["marks"].items()
            }
            theirs = saved["assignment"]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise ValueError(f"{self.path} is damaged. Restore it from a backup.") from None
        if theirs != assignment:
            raise ValueError(f"{self.folder} holds the gradebook of {theirs}. Choose another --out folder.")

    def enrol(self, students: list[Student]) -> None:
        """Replace the class list. The work and marks of anyone who leaves are kept, in case they return."""
        before = {_bare(student.id): student.id for student in self.students}
        ids = {student.id for student in students}
        for student in students:
            if (old := before.get(_bare(student.id), student.id)) not in ids:
                raise ValueError(
                    f"The roster has the id {student.id!r} where the gradebook has {old!r}, and a student's "
                    "variant depends on it. Has a spreadsheet changed the ids? Export the roster again."
                )
        self.students = students

    def save(self) -> None:
        marks = {who: {q: asdict(mark) for q, mark in marks.items()} for who, marks in self.marks.items()}
        students = list(map(asdict, self.students))
        _save(
            self.path,
            assignment=self.assignment,
            limits=asdict(self.limits),
            students=students,
            issued=self.issued,
            marks=marks,
        )

    def record(self, student: Student) -> Record | None:
        path, remedy = self._record_path(student), "Delete it, and grade this student's submission again."
        if not path.exists():
            return None
        saved = _load(path, remedy)
        try:
            work = Work(**saved["work"] | {"cells": tuple(Written(*cell) for cell in saved["work"]["cells"])})
            if result := saved["result"]:
                scores = {question: Score(**score) for question, score in result["scores"].items()}
                result = Result(result["status"], scores, result["notes"])
            stored = {part.name: saved[part.name] for part in fields(Record)}
            return replace(Record(**stored), work=work, result=result)
        except (KeyError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. {remedy}") from None

    def keep(self, student: Student, record: Record) -> None:
        _save(self._record_path(student), **asdict(record))

    def _record_path(self, student: Student) -> Path:
        return self.path.parent / "students" / f"{student.label}.json"


def _bare(student_id: str) -> str:
    return student_id.casefold().lstrip("0")


def _save(path: Path, **content: Any) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, "version": VERSION, **content}, indent=1) + "\n")


def _load(path: Path, remedy: str) -> dict[str, Any]:
    text = decode(read_bytes(path, SIZE_LIMIT))
    try:
        saved = json.loads(text)
        ours, newer = saved["format"] == FORMAT, saved["version"] > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        ours = False
    if not ours:
        raise ValueError(f"{path} is damaged. {remedy}")
    if newer:
        raise ValueError(f"{path} was written by a newer version of the course. Update the course.")
    return saved
