"""Make each student's copy of an assignment, without its solutions or hidden tests.

Run it again when the roster changes. A copy that somebody has worked in is never overwritten.
"""

import argparse
from pathlib import Path

from course_tools.classroom import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_arguments(parser)
    parser.add_argument("roster", type=Path, help="a CSV file of the students' ids and names")


def run(arguments: argparse.Namespace) -> None:
    from course_tools.classroom.grading import hand_out

    book, assignment = options.open_class(arguments)
    for path in hand_out(book, assignment):
        print(f"Kept {path.name}, which has been changed. Delete it to get a new copy.")
    first, students = book.students[0], options.count(len(book.students), "student")
    print(
        f"{assignment.name} for {students}. The first is {first.name or 'unnamed'}, with the id {first.id}."
    )
    print(f"The copies are in {book.folder / 'copies'}. Give each student their own.")
