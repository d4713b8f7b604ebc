"""What grading leaves behind: grades.csv, a feedback page for each student, and a picture of the class."""

import io
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from course_lib.display.style import BLUE, DPI, ORANGE, use_style
from course_lib.files import write_atomically
from course_tools.classroom.assignment import Assignment, Cell
from course_tools.classroom.gradebook import Gradebook
from course_tools.classroom.marks import marked_text
from course_tools.classroom.roster import Student
from course_tools.classroom.scoring import nothing_earned
from course_tools.classroom.tables import write_table


@dataclass(frozen=True)
class Standing:
    """A student's points for each question, with the marks given by hand. None is a mark yet to come."""

    student: Student
    status: str
    points: list[float | None]
    file: str
    notes: list[str]  # What the student is told.
    flags: list[str]  # What only the instructor is told, as it may name other students.

    @property
    def total(self) -> float:
        return sum(points or 0 for points in self.points)

    @property
    def to_mark(self) -> int:
        return self.points.count(None)


def write_reports(book: Gradebook, assignment: Assignment) -> list[Standing]:
    template = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    standings = [_report_on(student, book, assignment, page) for student in book.students]

    questions = assignment.questions
    out_of = sum(question.points for question in questions)
    header = ["id", "name", "status", "total", "out of", "to mark", *(q.grade_id for q in questions)]
    rows = (
        [s.student.id, s.student.name, s.status, s.total, out_of, s.to_mark, *s.points, s.file, _remarks(s)]
        for s in standings
    )
    write_table(book.folder / "grades.csv", [[*header, "file", "notes"], *rows])
    write_atomically(book.folder / "class.png", _picture(assignment, standings))
    return standings


def _remarks(standing: Standing) -> str:
    return " ".join(standing.flags + standing.notes)[:2_000]


def _report_on(student: Student, book: Gradebook, assignment: Assignment, page: jinja2.Template) -> Standing:
    record, marks = book.record(student), book.marks.get(student.id, {})
    result = (record and record.result) or nothing_earned(assignment, "missing", "Nothing was handed in.")
    flags = []
    if record:
        if not record.named:
            flags.append("The file's name does not say whose it is: the id inside it was used.")
        if record.work.student not in ("", student.id):
            flags.append(f"This copy was made for {record.work.student}.")
        if record.others:
            flags.append(f"Also handed in, and not graded: {', '.join(record.others)}.")

    lines, points = [], []
    for question in assignment.questions:
        score, mark = result.scores[question.grade_id], marks.get(question.grade_id)
        given = mark.points if mark else None
        if mark and given is not None and mark.answer != marked_text(record, question):
            flags.append(f"The work has changed since {question.grade_id} was marked.")
        points.append(score.points if given is None else given)
        lines.append((question, score, points[-1], given is not None, mark.comment if mark else ""))

    standing = Standing(student, result.status, points, record.file if record else "", result.notes, flags)
    html = page.render(assignment=assignment, standing=standing, lines=lines)
    write_atomically(book.folder / "feedback" / f"{student.label}.html", html)
    return standing


def _picture(assignment: Assignment, standings: list[Standing]) -> bytes:
    """How the totals spread, and which questions were hard, among those who made an attempt."""
    questions, graded = assignment.questions, [s for s in standings if s.status == "graded"]
    out_of = sum(question.points for question in questions)
    with plt.rc_context({"text.parse_math": False}):
        use_style()
        heights = [2.4, 0.9 + 0.25 * len(questions)]
        figure = Figure(figsize=(9, sum(heights)))
        panels = figure.add_gridspec(2, height_ratios=heights)
        totals, shares = (figure.add_subfigure(panels[row]).subplots() for row in (0, 1))

        whole = out_of % 1 == 0 and out_of <= 30
        bins = np.arange(-0.5, out_of + 1) if whole else np.linspace(0, out_of, 21)
        totals.hist([min(s.total, out_of) for s in graded], bins.tolist(), color=BLUE, edgecolor="white")
        so_far = ", before marking is finished" * any(s.to_mark for s in graded)
        totals.set_title(f"{assignment.name}: the {len(graded)} of {len(standings)} who made an attempt")
        totals.set(xlabel=f"Points out of {out_of:g}{so_far}", ylabel="Students")
        totals.yaxis.set_major_locator(MaxNLocator(5, integer=True))

        for at, question in enumerate(questions):
            share, label = _share(question, [s.points[at] for s in graded])
            bar = shares.barh(at, share, color=BLUE if question.role == "test" else ORANGE)
            shares.bar_label(bar, [label], padding=4)
        titles = [q.title if len(q.title) <= 60 else f"{q.title[:59]}…" for q in questions]
        shares.set_yticks(range(len(questions)), titles)
        shares.set(xlim=(0, 1.15), ylim=(len(questions) - 0.4, -0.6), xticks=np.linspace(0, 1, 5))
        shares.xaxis.set_major_formatter(PercentFormatter(1))
        shares.set_title("Share of the points earned")
        shares.set_xlabel("Blue: tests. Orange: marked by hand.")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=DPI)
    return picture.getvalue()


def _share(question: Cell, points: list[float | None]) -> tuple[float, str]:
    """Half-marked questions show nothing: the blanks come in first, and would drag the share down."""
    if None in points:
        return 0, f"{points.count(None)} to mark"
    possible = question.points * len(points)
    share = sum(filter(None, points)) / possible if possible else 0
    return share, f"{share:.0%}" if possible else ""
