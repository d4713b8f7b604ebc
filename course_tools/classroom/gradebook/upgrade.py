"""Gradebooks of versions 1 and 2 are rewritten when they are opened. No other file knows of them.

Version 2 kept one attempt for each student, and one mark for each student and question. Version 1 did not
record its source either, and its copies promised the points that a source keeps as `first_points`.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from course_lib.files import decode, delete, read_bytes
from course_tools.classroom.assignment import SIZE_LIMIT, Assignment, digest
from course_tools.classroom.gradebook.grading import fingerprint_of
from course_tools.classroom.gradebook.records import VERSION, Answer, Attempt, Mark, Record, Register, Setup
from course_tools.classroom.gradebook.store import RESTORE, Gradebook, read_file, write_file
from course_tools.classroom.platforms.known import stamp_of
from course_tools.classroom.platforms.roster import Student
from course_tools.classroom.platforms.stamps import Report, Stamp
from course_tools.classroom.running.scoring import Result
from course_tools.classroom.work import Work, merge, read_work

UNSTAMPED = "first"  # The stamp for a mark of version 1, which had none.


@dataclass
class _OldMark:
    points: float | None
    comment: str
    answer: str
    stamp: str = ""
    over: list[str] = field(default_factory=list)


_OldMarks = dict[str, dict[str, _OldMark]]  # By id, then by question.


@dataclass
class _OldRecord:
    file: str
    named: bool
    work: Work
    result: Result | None = None
    fingerprint: str = ""
    time: str = ""


@dataclass
class _OldClass:
    assignment: str
    limits: dict[str, int]
    students: list[Student]
    issued: dict[str, str]
    marks: _OldMarks
    setup: dict[str, Any] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)
    sheet: _OldMarks = field(default_factory=dict)


def upgrade(folder: Path) -> None:
    """Nothing is written unless every file can be read. The register goes last, so a stop loses nothing."""
    home = folder.expanduser() / "gradebook"
    register = home / "class.json"
    if not register.exists():
        return
    paths = sorted(home.glob("markers/[!.]*.json"))  # A marker's copy may send one back at any time.
    if read_file(register)["version"] < VERSION:
        paths += [*home.glob("students/[!.]*.json"), *home.glob("outputs/[!.]*.json"), register]
    rewritten = {}
    for path in paths:
        if (saved := read_file(path))["version"] < VERSION:
            try:
                rewritten[path] = _rewritten(path, saved)
            except (msgspec.ValidationError, KeyError):
                raise ValueError(f"{path} is damaged. {RESTORE}") from None
    for path, content in rewritten.items():
        if path.parent.name == "outputs":
            write_file(path.with_suffix("") / "1.json", content)
            delete(path)
        else:
            write_file(path, content)


def _rewritten(path: Path, saved: dict[str, Any]) -> object:
    if path.parent.name == "markers":
        return {"marks": list(_marks(msgspec.convert(saved["marks"], _OldMarks)))}
    if path.parent.name == "outputs":
        return {"outputs": saved["outputs"]}
    if path.parent.name == "students":
        return _record(msgspec.convert(saved, _OldRecord), written=path.stat().st_mtime)
    return _register(msgspec.convert(saved, _OldClass), path.parent)


def _marks(old: _OldMarks) -> Iterator[Mark]:
    for student, marks in old.items():
        for question, mark in marks.items():
            over = tuple(stamp or UNSTAMPED for stamp in mark.over)
            answer = Answer(student, question, mark.answer)
            yield Mark(answer, mark.points, mark.comment, mark.stamp or UNSTAMPED, over)


def _record(old: _OldRecord, written: float) -> Record:
    """Downloads were not dated, but each came before its record was written."""
    stamp = stamp_of(old.file) or Stamp()
    attempt = Attempt(
        old.file,
        old.work,
        old.named,
        first_download=written,
        last_download=written,
        time=old.time or stamp.time,
        late=stamp.late,
        result=old.result,
        fingerprint=old.fingerprint,
    )
    return Record([attempt], written)


def _register(old: _OldClass, home: Path) -> Register:
    setup = msgspec.convert(old.setup | old.limits, Setup)
    if old.setup.get("first_points"):
        setup.points = _first_points(read_bytes(home / "source.ipynb", SIZE_LIMIT))
    register = Register(old.assignment, old.students, setup, old.issued, marks=list(_marks(old.marks)))
    register.reports = {student: Report(handed_in=True, time=time) for student, time in old.times.items()}
    register.downloaded = max((path.stat().st_mtime for path in home.glob("students/*.json")), default=0)
    # The marks.csv that is on disk has no codes, and shows these.
    register.sheet = {f"old {at}": mark for at, mark in enumerate(_marks(old.sheet or old.marks))}
    return register


def adopt_source(book: Gradebook, assignment: Assignment, chosen: bool) -> None:
    """Give a class of version 1 its source. `chosen` says that the teacher has named this one."""
    if book.source_path.exists() or not book.path.exists():
        return
    book.register.setup.points = _first_points(assignment.content)
    assignment = assignment.with_points(book.register.setup.points)
    if not chosen:
        _check_source(book, assignment)
    questions = {question.grade_id for question in assignment.questions}
    for student in book.students:
        record = book.record(student)
        for attempt in record.attempts:
            if attempt.result and attempt.result.scores.keys() == questions:
                attempt.fingerprint = fingerprint_of(book, assignment, student.id, attempt.work)
                book.keep(student, record)
    write_file(book.path, book.register)  # Before the source, whose absence shows that this is yet to do.
    book.save()


def _first_points(source: bytes) -> dict[str, float]:
    return json.loads(decode(source))["metadata"].get("course", {}).get("first_points", {})


def _check_source(book: Gradebook, assignment: Assignment) -> None:
    """The copies and the points may show that the class was set up with another notebook."""
    cure = "If you assigned a notebook of your own, give its path, with --switch."
    copies = [read_bytes(path, SIZE_LIMIT) for path in sorted(book.folder.glob("copies/*.ipynb"))[:1]]
    issued = [read_work(copy) for copy in copies if digest(copy) in book.register.issued.values()]
    points = {question.grade_id: question.points for question in assignment.questions}
    attempts = [attempt for student in book.students for attempt in book.record(student).attempts]
    results = [attempt.result.scores for attempt in attempts if attempt.result]
    other_cells = any(merge(assignment, work).notes for work in issued)
    other_points = any({name: score.out_of for name, score in scores.items()} != points for scores in results)
    if other_cells or other_points:
        raise ValueError(f"{book.folder} was not set up with the course's own {assignment.name}. {cure}")
    print(f"This class does not record its source, so the course's own {assignment.name} is used. {cure}")
