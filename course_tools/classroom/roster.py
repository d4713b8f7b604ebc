"""The class list, from a CSV file as spreadsheets and learning platforms export it."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.files import PathLike
from course_tools.classroom.assignment import digest
from course_tools.classroom.tables import fold, read_table, squeeze, tidy

SIZE_LIMIT = 5_000_000
MOST_STUDENTS = 5_000


def _headings(spellings: str) -> list[str]:
    return [squeeze(spelling) for spelling in spellings.split(",")]


# Best first. The first of these columns that is in use gives the ids; the rest help to recognise files.
IDS = _headings(
    "student id, student number, student no, SIS user id, id number, OrgDefinedId, id, user id, legajo,"
    "padrón, matrícula, número de id, Matrikelnummer, numéro étudiant, numéro d'identification, DNI,"
    "username, login, SIS login id, usuario, nombre de usuario, email, email address, correo,"
    "correo electrónico, dirección de correo"
)
FULL_NAMES = _headings(
    "full name, student name, student, nombre completo, apellido y nombre, nombre y apellido, alumno,"
    "estudiante"
)
FIRST_NAMES = _headings("first name, given name, forename, Vorname, prénom, nombre, nombres, name")
LAST_NAMES = _headings(
    "last name, surname, family name, Nachname, apellido, apellidos, nom, nom de famille, name"
)
NOT_STUDENTS = {"points possible", "student test", "test student"}  # Canvas adds these rows.
FOOTER = r"(totals?|count|average)( \d+)?( students)?"


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # A user name, an address, or the platform's own number.

    @property
    def label(self) -> str:
        """The id as a file name that is safe on every system, and that no other id shares."""
        plain = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", self.id)
        if plain and not re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", self.id.lower()):
            return self.id
        words = re.findall(r"[a-z0-9]+", fold(self.id))
        return "-".join([*words, digest(self.id)[:8]])


def read_roster(path: PathLike, id_column: str | None = None) -> list[Student]:
    """The students, in the file's order. `id_column` is the heading over the ids, if it is an unusual one."""
    name = Path(path).name
    ids = [squeeze(id_column), *IDS] if id_column else IDS
    header, rows = read_table(path, {*ids, *FULL_NAMES, *FIRST_NAMES, *LAST_NAMES}, SIZE_LIMIT)
    if len(rows) > MOST_STUDENTS:
        raise ValueError(f"{name} has more than the limit of {MOST_STUDENTS:,} students. Split the class.")
    headings = [squeeze(heading) for heading in header]

    def columns(wanted: list[str]) -> list[int]:
        return [
            at for heading in dict.fromkeys(wanted) for at, there in enumerate(headings) if there == heading
        ]

    firsts, lasts = columns(FIRST_NAMES), columns(LAST_NAMES)
    pairs = [[first, last] for first in firsts for last in lasts if first != last]
    name_at = pairs[0] if pairs else (columns(FULL_NAMES) + firsts + lasts)[:1]
    names = {number: tidy(" ".join(row[at] for at in name_at)) for number, row in rows.items()}
    rows = {number: row for number, row in rows.items() if _is_student(row, names[number])}
    if header and not rows:
        raise ValueError(f"{name} has a header, but no students under it.")
    id_at = [at for at in columns(ids) if any(row[at] for row in rows.values())]
    if not id_at or (id_column and headings[id_at[0]] != ids[0]):
        wanted = f"under the heading {id_column!r}" if id_column else "under a heading that it knows"
        raise ValueError(
            f"{name} has no ids {wanted}. Start the file with a row such as: id,name. "
            "Or give the heading over the ids with --id-column."
        )
    if headings.count(headings[id_at[0]]) > 1:
        raise ValueError(f"{name} has two columns headed {header[id_at[0]]!r}. Rename one.")

    students: dict[str, Student] = {}
    for number, row in rows.items():
        own, *others = (_unwrap(row[at]) for at in id_at)
        student = Student(own, names[number], tuple(filter(None, others)))
        earlier = students.setdefault(own.casefold(), student)
        if fault := _fault(student, earlier, header[id_at[0]]):
            raise ValueError(f"{name}, row {number}: {fault}")
    return list(students.values())


def _is_student(row: list[str], name: str) -> bool:
    first = next(filter(None, map(fold, row)), "")  # A row of dashes has no word in it.
    return bool(first) and fold(name) not in NOT_STUDENTS and not re.fullmatch(FOOTER, first)


def _unwrap(cell: str) -> str:
    """An id without what exports put around it to protect its zeros, or the decimals of a number."""
    match = re.fullmatch(r"""="(.*)"|['#](\S+)|(\d+)[.,]00?""", text := tidy(cell))
    return match[match.lastindex or 0] if match else text


def _fault(student: Student, earlier: Student, heading: str) -> str | None:
    if not student.id:
        return f"nothing is under {heading!r}. Fill it in, delete the row, or choose another --id-column."
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id, re.IGNORECASE):
        return f"a spreadsheet has rounded the id to {student.id}. Export it again with the ids as text."
    if len(student.id) > 100 or len(student.name) > 200:
        return "an id may have 100 characters and a name 200. Is this the right file?"
    if "\ufffd" in student.id:
        return f"the id {student.id!r} has a damaged character. Save the file as CSV UTF-8."
    if (earlier.id, earlier.name) != (student.id, student.name):
        return (
            f"the id {student.id!r} already belongs to {earlier.name or earlier.id!r}. Give each their own."
        )
    return None
