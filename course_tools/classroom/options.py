"""The options that `course assign` and `course grade` share."""

import argparse
from pathlib import Path

from course_tools.classroom.assignment import Assignment, load_assignment
from course_tools.classroom.gradebook import Gradebook
from course_tools.classroom.roster import read_roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="its name, such as blackjack_1, or the path of your own notebook")
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="where all is kept (default: classroom/ASSIGNMENT)"
    )
    parser.add_argument("--id-column", metavar="HEADING", help="the roster's heading over the students' ids")


def open_class(arguments: argparse.Namespace) -> tuple[Gradebook, Assignment]:
    """The gradebook, with the students of `arguments.roster` if one is given. Nothing is written yet."""
    assignment = load_assignment(arguments.assignment)
    book = Gradebook(arguments.out or Path("classroom", assignment.name), assignment.name)
    if arguments.roster:
        book.enrol(read_roster(arguments.roster, arguments.id_column))
    if not book.students:
        raise ValueError(
            f"{book.folder} has no class list. Run this from the folder where you ran `course assign`, "
            "or give the --out that you assigned to, or a --roster."
        )
    return book, assignment


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
