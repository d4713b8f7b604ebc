"""An assignment's round: hand out the copies, collect the work, and grade whatever is not yet graded."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from joblib import Parallel, delayed

from course_lib.files import PathLike, write_atomically
from course_lib.learning.progress import progress
from course_tools.classroom.assignment import Assignment, digest
from course_tools.classroom.gradebook import Gradebook, Record
from course_tools.classroom.inbox import is_one_notebook, submissions
from course_tools.classroom.kernel import Limits
from course_tools.classroom.owners import Directory
from course_tools.classroom.roster import Student
from course_tools.classroom.scoring import Result, fault_in_solution, score
from course_tools.classroom.work import Work, merge, refusal


def hand_out(book: Gradebook, assignment: Assignment) -> list[Path]:
    """Write each student's copy. One that somebody has worked in is left alone, and returned."""
    left = []
    for student in book.students:
        path = book.folder / "copies" / f"{student.label}_{assignment.name}.ipynb"
        copy = assignment.copy_for(student.id).encode()
        if path.is_file() and digest(path.read_bytes()) not in (book.issued.get(student.id), digest(copy)):
            left.append(path)
        else:
            write_atomically(path, copy)
            book.issued[student.id] = digest(copy)
    book.save()
    return left


def collect(book: Gradebook, assignment: Assignment, path: PathLike) -> list[str]:
    """Put each student's work in the gradebook, and return the notebooks that seem to be nobody's.

    Of a student's several files the best by `_rank` is kept, and of equals the newest. One notebook, given by
    itself, is the instructor's choice and is always kept.
    """
    path = Path(path).expanduser()
    if book.folder.resolve().is_relative_to(path.resolve()):
        raise ValueError(f"{path} holds the gradebook too. Put the submissions in a folder of their own.")
    directory, strays, so_far = Directory(book.students, assignment.name), [], set()
    for file, work in submissions(path):
        if (owner := directory.owner(file, work.student)) is None:
            strays += [file] * _is_notebook(file, work)
            continue
        best = new = Record(file, owner.named, work, seen=[digest(work)])
        if kept := book.record(owner.student):
            # Collecting an old download again must not undo a later resubmission.
            fresh = digest(work) not in kept.seen or work == kept.work
            newer = fresh and (kept.file not in so_far or _order(file) > _order(kept.file))
            wins = (_rank(assignment, new), newer) > (_rank(assignment, kept), False)
            best = _replacing(new, kept) if wins or is_one_notebook(path) else _replacing(kept, new)
        so_far.add(file)
        if best != kept:
            book.keep(owner.student, best)
    return strays


def _replacing(winner: Record, loser: Record) -> Record:
    """The winner, with a memory of the loser. A result stands for as long as its fingerprint fits."""
    others = {*winner.others, *loser.others} - {winner.file}
    if loser.work != winner.work and _is_notebook(loser.file, loser.work):
        others.add(loser.file if loser.file != winner.file else f"another version of {loser.file}")
    graded = winner if winner.result else loser
    seen = sorted({*winner.seen, *loser.seen})
    return replace(
        winner, others=sorted(others), seen=seen, result=graded.result, fingerprint=graded.fingerprint
    )


def _rank(assignment: Assignment, record: Record) -> tuple[bool, ...]:
    """A notebook in the student's name comes first, so that nobody else's file can take its place."""
    fits = refusal(assignment, record.work) is None
    worked_in = fits and merge(assignment, record.work).attempted
    return record.named and _is_notebook(record.file, record.work), worked_in, fits, bool(record.work.cells)


def _is_notebook(file: str, work: Work) -> bool:
    """Whether it is one, or was meant to be. Platforms add receipts, and students add pictures."""
    return file.lower().endswith((".ipynb", ".zip")) or not work.unreadable


def _order(file: str) -> list[str]:
    """As people count: "work" comes before "work-2", and that before "work-10"."""
    stem = file.removesuffix(PurePosixPath(file).suffix)
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", stem)]


def forget_results(book: Gradebook) -> None:
    for student in book.students:
        if record := book.record(student):
            book.keep(student, replace(record, fingerprint=""))


def grade(book: Gradebook, assignment: Assignment) -> int:
    """Grade the work that is new, or whose tests or limits are, and say how much that was.

    joblib decides where it runs. Each result is saved as it comes, so an interrupted run loses little.
    """
    limits = book.limits

    def fingerprint(student: Student, record: Record) -> str:
        return digest(assignment.cells, limits, student.id, record.work)

    def records(students: list[Student]) -> Iterator[tuple[Student, Record]]:
        return ((student, record) for student in students if (record := book.record(student)))

    waiting = [s for s, record in records(book.students) if record.fingerprint != fingerprint(s, record)]
    if not waiting:
        return 0
    # This also fills numba's cache, whose compiling would otherwise be charged to the first student.
    (fault,) = Parallel()([delayed(fault_in_solution)(assignment, waiting[0].id, limits)])
    if fault:
        raise ValueError(
            f"Nothing was graded, because the assignment's own solution fails {fault} "
            "Mend the source notebook, or raise --seconds or --megabytes."
        )
    tasks = (delayed(_score)(assignment, record.work, s, limits) for s, record in records(waiting))
    results = Parallel(return_as="generator_unordered", batch_size=1)(tasks)
    for student, result in progress(results, "Grading", total=len(waiting)):
        for _, record in records([student]):
            book.keep(student, replace(record, result=result, fingerprint=fingerprint(student, record)))
    return len(waiting)


def _score(assignment: Assignment, work: Work, student: Student, limits: Limits) -> tuple[Student, Result]:
    return student, score(assignment, work, student.id, limits)
