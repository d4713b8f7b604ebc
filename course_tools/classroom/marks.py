"""marks.csv, the sheet in which an instructor reads written answers and marks them."""

import re
from collections.abc import Iterator

from course_tools.classroom.assignment import Assignment, Cell, digest
from course_tools.classroom.gradebook import Gradebook, Mark, Record
from course_tools.classroom.roster import Student
from course_tools.classroom.tables import read_table, squeeze, tidy, write_table

SHEET = "marks.csv"
COLUMNS = ["question", "student", "out of", "mark", "comment", "answer"]
SIZE_LIMIT = 200_000_000
ANSWER_SHOWN = 5_000  # Characters. The feedback page has all of it.
CLEAR = "clear"


def marked_text(record: Record | None, question: Cell) -> str:
    """A digest of what a mark is for: one answer, or the whole notebook for a task or a test."""
    if record and record.result and question.role == "answer" and question.grade_id in record.result.scores:
        return digest(record.result.scores[question.grade_id].answer)
    return digest([cell.source for cell in record.work.cells] if record else None)


def take_marks(book: Gradebook, assignment: Assignment) -> None:
    """Copy the sheet's marks into the gradebook: all of them, or none if one is wrong.

    An empty row changes nothing, so an old copy of the sheet cannot wipe out a mark.
    """
    path = book.folder / SHEET
    if not path.exists():
        return
    needed = ["question", "student", "mark", "comment"]
    header, rows = read_table(path, needed, SIZE_LIMIT)
    headings = [squeeze(heading) for heading in header]
    if not set(needed) <= set(headings):
        raise ValueError(f"{path} needs the headings {', '.join(needed)}. Put them back.")
    questions = {cell.grade_id: cell for cell in assignment.questions}
    students = {text: student for student in book.students for text in (student.id, _who(student))}

    given: dict[tuple[Student, Cell], tuple[str, str]] = {}
    for number, row in rows.items():
        name, who, mark, comment = (row[headings.index(heading)] for heading in needed)
        if not mark and not comment:
            continue
        who, where = tidy(who), f"{path}, row {number}"
        written_id = who.rpartition(" [")[2].removesuffix("]")
        student, question = students.get(who) or students.get(written_id), questions.get(name)
        if student is None or question is None:
            if name in book.marks.get(written_id, {}):
                continue  # Already kept, for a student or a question that has since gone.
            unknown = f"{who!r:.80} is not in the class" if question else f"no question is named {name!r:.80}"
            raise ValueError(f"{where}: {unknown}. Correct the row, or delete it.")
        if mark and mark.casefold() != CLEAR and _points(mark, question) is None:
            span = f"a number from 0 to {question.points:g}"
            raise ValueError(f"{where}: the mark for {name} must be {span}, not {mark!r:.40}.")
        if given.setdefault((student, question), (mark, comment)) != (mark, comment):
            raise ValueError(f"{where}: {name} of {who} is marked twice. Keep one of the two rows.")

    for (student, question), (mark, comment) in given.items():
        marks = book.marks.setdefault(student.id, {})
        old = marks.get(question.grade_id, Mark(None, "", ""))
        points = _points(mark, question) if mark else old.points
        if mark.casefold() == CLEAR:
            marks.pop(question.grade_id, None)
        elif (points, comment) != (old.points, old.comment):
            marks[question.grade_id] = Mark(points, comment, marked_text(book.record(student), question))
    book.save()


def write_sheet(book: Gradebook, assignment: Assignment) -> None:
    """A question at a time, which is the quickest and fairest order to mark in."""
    order = [cell.grade_id for cell in assignment.questions]
    rows = sorted(_rows(book, assignment), key=lambda row: order.index(str(row[0])))
    write_table(book.folder / SHEET, [COLUMNS, *rows])


def _rows(book: Gradebook, assignment: Assignment) -> Iterator[list[str | float | None]]:
    for student in book.students:
        record, marks = book.record(student), book.marks.get(student.id, {})
        result = record.result if record and record.result and record.result.status == "graded" else None
        for question in assignment.questions:
            if question.grade_id not in marks and (question.role == "test" or not result):
                continue
            answer = ""
            if record and result and question.role != "test":
                score = result.scores[question.grade_id]
                answer = score.answer[:ANSWER_SHOWN] or f"({score.reason or f'See {record.file}'})"
            mark = marks.get(question.grade_id, Mark(None, "", ""))
            yield [question.grade_id, _who(student), question.points, mark.points, mark.comment, answer]


def _who(student: Student) -> str:
    """In brackets, an id is safe from a spreadsheet's habit of turning it into a number or a date."""
    return f"{student.name} [{student.id}]".strip()


def _points(mark: str, question: Cell) -> float | None:
    points = float(mark.replace(",", ".")) if re.fullmatch(r"[0-9]*[.,]?[0-9]+", mark) else None
    return round(points, 4) if points is not None and points <= question.points else None
