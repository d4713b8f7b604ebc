"""Put the settled grades into the gradebook file that Canvas, Moodle, Blackboard or Brightspace exported.

It writes export/FILE in the class's folder, and the feedback as a zip for the platforms that take one. It
lists each cell that it changes. Every other stays as it came, and it says what would settle that grade.
"""

import argparse
from pathlib import Path

from course_tools.classroom import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_class_arguments(parser)
    parser.add_argument("file", type=Path, help="the platform's gradebook, or Moodle's grading worksheet")
    parser.add_argument("--column", metavar="HEADING", help="the one to fill (default: the assignment's)")
    parser.add_argument("--points", type=float, help="what it is out of (default: what the file says)")
    parser.add_argument(
        "--replace",
        nargs="*",
        action="extend",
        metavar="ID",
        help="write over grades that did not come from here: these students', or with no ids everyone's",
    )
    options.add_roster_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options.need_extra()
    from course_lib.files import check_output, delete, write_atomically
    from course_tools.classroom import packing
    from course_tools.classroom.gradebook import continuity, exporting, policy, sheet, timing
    from course_tools.classroom.gradebook.settling import Judge
    from course_tools.classroom.platforms import export, known
    from course_tools.classroom.platforms.roster import read_rows
    from course_tools.classroom.reports import feedback, summary

    book, assignment = continuity.open_class(arguments)
    rules = policy.read_policy(book.folder, book.students)
    path = book.folder / "export" / arguments.file.name
    check_output(path, arguments.file)
    roster = read_rows(arguments.file, arguments.id_column, arguments.encoding, book.register.setup.id_column)
    table = roster.table
    column = export.choose_column(table, assignment.name, arguments.column)
    points = column.out_of(arguments.points)
    students = export.match_rows(roster, book.students)
    replace = export.named(arguments.replace, book.students)

    for remark in sheet.take_marks(book, assignment):
        print(remark)
    timing.take_reports(
        book, {students[n]: report for n, report in roster.reports().items() if n in students}
    )
    timing.date_attempts(book, rules)
    judge = Judge(book, assignment, rules)
    everyone = {student: judge.grade(student) for student in book.students}
    grades = {number: everyone[student] for number, student in students.items()}
    filled = exporting.fill(book, table, column, points, grades, replace)
    book.save()
    write_atomically(path, table.with_cells(column.at, filled.changed))

    print(f"Changed in {table.header[column.at]!r}, out of {points:g} ({len(filled.changed)}):")
    for number, value in filled.changed.items():
        reasons = summary.reasons_for(grades[number])
        why = f" ({', '.join(reasons)})" if reasons else ""
        print(f"  {students[number]}: {table.rows[number][column.at] or 'empty'} -> {value}{why}")
    if unchanged := len(filled.agreed) - len(filled.changed):
        print(f"Already right: {options.count(unchanged, 'cell')}.")
    if filled.held:
        print(f"\nLeft exactly as they came ({len(filled.held)}):")
        summary.print_holds((students[n], hold) for n, holds in filled.held.items() for hold in holds)
    if filled.outdated:
        print("\nThe platform keeps an earlier grade of ours for these, until the new one is settled:")
        for number, cell in filled.outdated.items():
            print(f"  {students[number]}: {cell}")
    if strangers := [str(row) for number, row in roster.rows.items() if number not in students]:
        print(f"\nIn the file but not in the class, so left as they came: {'; '.join(strangers)}.")
        print(f"      To add them, run `course assign` with {arguments.file}, and grade the download again.")
    if absent := [str(student) for student in book.students if student not in students.values()]:
        print(f"\nIn the class but not in the file: {'; '.join(absent)}.")

    files = {}
    for number in filled.agreed:
        standing = grades[number].standing
        latest = max(
            standing.record.attempts,
            key=lambda each: (not each.alone, each.last_download, each.time),
            default=None,
        )
        row = roster.rows[number]
        if name := known.feedback_name(latest.file if latest else "", row.name, row.codes):
            files[name] = feedback.as_file(name, assignment, grades[number])
    print(f"\nUpload {path}." if filled.changed else "\nNo cell changed, so there are no grades to upload.")
    feedback_path = path.with_name(f"{path.stem}_feedback.zip")
    if files:
        write_atomically(feedback_path, packing.zipped(files))
        print(f"Feedback for {options.count(len(files), 'student')} is in {feedback_path}.")
    else:
        delete(feedback_path)
        print(f"There is no feedback zip this time. The pages are in {book.folder / 'feedback'}.")
    summary.write_reports(book, assignment, list(everyone.values()))
