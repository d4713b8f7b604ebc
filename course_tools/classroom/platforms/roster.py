"""The class list, from a CSV file as spreadsheets and learning platforms export it."""

import re
from dataclasses import dataclass, replace

from course_lib.files import PathLike
from course_tools.classroom.assignment import digest
from course_tools.classroom.platforms import blackboard, canvas, moodle
from course_tools.classroom.platforms.stamps import Report
from course_tools.classroom.tables import Table, fold, open_table, squeeze, tidy

SIZE_LIMIT = 5_000_000
MOST_STUDENTS = 5_000
NO_NAME = re.compile(
    r"[^ -~À-ÖØ-öø-ÿŠšŽžŒœŸ‘’“”«»–—´¨·°ªº]"  # A sign that no name has.
    r"|[a-z][ŠŽŒŸ]|[a-z][–—“”][a-z]"  # What Mac Roman's small letters come out as.
    r"|[^ -~]{4}"  # Another alphabet.
)


def headings(spellings: str) -> list[str]:
    return [squeeze(spelling) for spelling in spellings.split(",")]


# Best first. The first of these columns that is in use gives the ids; the rest help to recognise files.
IDS = headings(
    "student id, student number, student no, SIS user id, SID, id number, OrgDefinedId, id, user id, legajo,"
    "padrón, matrícula, número de id, Matrikelnummer, numéro étudiant, numéro d'identification, DNI,"
    "username, login, SIS login id, usuario, nombre de usuario, email, email address, correo,"
    "correo electrónico, dirección de correo, E-Mail-Adresse, adresse de courriel, endereço de email,"
    "identifier, identificador, identifiant, GitHub username"
)
FULL_NAMES = headings(
    "full name, student name, student, nombre completo, apellido y nombre, nombre y apellido, alumno,"
    "estudiante, nom complet, vollständiger Name, nome completo"
)
FIRST_NAMES = headings("first name, given name, forename, Vorname, prénom, nombre, nombres, name")
LAST_NAMES = headings(
    "last name, surname, family name, Nachname, apellido, apellidos, nom, nom de famille, name"
)
STAFF = {"instructor", "teacher", "ta", "teaching assistant", "reader", "grader", "observer", "designer"}
FOOTER = r"(totals?|sum|count|average|mean)( \d+)?( students)?"


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    aliases: tuple[str, ...] = ()  # A user name, an address, or the platform's own number.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def codes(self) -> set[str]:
        return {code.casefold() for code in (self.id, *self.aliases) if code}

    @property
    def label(self) -> str:
        """The id as a file name that is safe on every system, and that no other id shares."""
        plain = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", self.id)
        if plain and not re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", self.id.lower()):
            return self.id
        words = re.findall(r"[a-z0-9]+", fold(self.id))
        return "-".join([*words, digest(self.id)[:8]])


@dataclass(frozen=True)
class Roster:
    table: Table
    id_heading: str
    rows: dict[int, Student]  # By number, without the rows that are no student's.
    guests: list[Student]  # Those with nothing under that heading, who go by another of their codes.

    @property
    def students(self) -> list[Student]:
        return list(self.rows.values())

    def reports(self) -> dict[int, Report]:
        """By row, what the platform says of each student's submission, if it says anything."""
        sheet = moodle.worksheet(self.table)
        return {number: sheet.report(self.table.rows[number]) for number in self.rows} if sheet else {}


def open_roster(path: PathLike, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """As `read_rows`, but each student must have an id of their own."""
    roster, first_rows = read_rows(path, id_column, encoding), dict[str, int]()
    for number, student in roster.rows.items():
        earlier = roster.rows[first_rows.setdefault(student.id.casefold(), number)]
        if fault := _fault(student, earlier, roster.id_heading):
            raise ValueError(f"{roster.table.name}, row {number}: {fault}")
    if encoding is None and roster.table.encoding == "cp1252":
        _refuse_garbled_names(roster)
    if lost := [student.name for student in roster.students if re.search(r"[?\ufffd]", student.name)]:
        print(f"{roster.table.name} has the name {lost[0]!r}. If letters were lost, export it again.")
    return replace(roster, rows={number: roster.rows[number] for number in first_rows.values()})


def _refuse_garbled_names(roster: Roster) -> None:
    """Almost any bytes can be read as Windows-1252, so the names must show that this was meant."""
    accented = [student.name for student in roster.students if not student.name.isascii()]
    garbled = [name for name in accented if NO_NAME.search(name)]
    if len(garbled) > len(accented) / 2:
        raise ValueError(
            f"{roster.table.name} has the name {garbled[0]!r}. Save it as CSV UTF-8, or name its encoding, "
            "such as --encoding mac-roman, cp932 or cp1252."
        )


def read_rows(
    path: PathLike, id_column: str | None = None, encoding: str | None = None, preferred: str | None = None
) -> Roster:
    """Whoever each row names. The ids are under `id_column`, or else under `preferred` if that is there."""
    ids = [squeeze(heading) for heading in (id_column, preferred) if heading] + IDS
    table = open_table(path, {*ids, *FULL_NAMES, *FIRST_NAMES, *LAST_NAMES}, SIZE_LIMIT, encoding)
    name, header, rows = table.name, table.header, table.rows
    if len(rows) > MOST_STUDENTS:
        raise ValueError(f"{name} has more than the limit of {MOST_STUDENTS:,} students. Split the class.")
    squeezed = [squeeze(heading) for heading in header]

    def columns(wanted: list[str]) -> list[int]:
        return [
            at for heading in dict.fromkeys(wanted) for at, there in enumerate(squeezed) if there == heading
        ]

    sheet = moodle.worksheet(table)
    firsts = columns(FIRST_NAMES)
    lasts = columns(LAST_NAMES)
    pairs = [[first, last] for first in firsts for last in lasts if first != last]
    name_at = pairs[0] if pairs else (columns(FULL_NAMES) + firsts + lasts)[:1]
    id_at = columns(ids)
    if sheet:  # Its participant numbers come last, as students do not know them.
        name_at = sheet.name
        id_at = list(dict.fromkeys([*(at for at in id_at if at or id_column), *sheet.address, 0]))
    wanted = f"the heading {id_column!r}" if id_column else "a heading that it knows"
    no_ids = ValueError(
        f"{name} has no ids under {wanted}. "
        "Start the file with a row such as: id,name. Or give the heading over the ids with --id-column. "
        "If it is a platform's own file, download it in English."
    )
    if not id_at:
        raise no_ids

    names = {number: tidy(" ".join(row[at] for at in name_at)) for number, row in rows.items()}
    extra = canvas.extra_rows(table, names)
    rows = {number: row for number, row in rows.items() if number not in extra}
    rows = {number: row for number, row in rows.items() if _is_student(row, columns(["role"]))}
    footers = {number for number, row in rows.items() if _is_footer(row, id_at, len(rows))}
    rows = {number: row for number, row in rows.items() if number not in footers}
    if not rows:
        raise ValueError(f"{name} has a header, but no students under it.")
    id_at = [at for at in id_at if any(row[at] for row in rows.values())]
    if not id_at or (id_column and squeezed[id_at[0]] != ids[0]):
        raise no_ids
    if squeezed.count(squeezed[id_at[0]]) > 1:
        raise ValueError(f"{name} has two columns headed {header[id_at[0]]!r}. Rename one.")

    students = {}
    guests = []
    for number, row in rows.items():
        own, *others = (_unwrap(row[at]) for at in id_at)
        others = list(dict.fromkeys(filter(None, [*others, sheet.code(row) if sheet else ""])))
        if own or not others:
            students[number] = Student(own, names[number], tuple(others))
        else:  # A user name is better than the platform's own number, which the guest has never seen.
            own = min(others, key=str.isdecimal)
            students[number] = Student(own, names[number], tuple(code for code in others if code != own))
            guests.append(students[number])
    return Roster(table, header[id_at[0]], students, guests)


def _is_student(row: list[str], role_at: list[int]) -> bool:
    has_words = any(map(fold, row))  # A row of dashes has none.
    return has_words and not blackboard.is_preview(row) and not any(fold(row[at]) in STAFF for at in role_at)


def _is_footer(row: list[str], id_at: list[int], rows: int) -> bool:
    """Count and Total are also surnames. But a footer has no other word, and its only number is a count."""
    first, *others = filter(None, map(fold, row))
    if not re.fullmatch(FOOTER, first) or any(
        re.search(r"[^\d ]", cell.replace("students", "")) for cell in others
    ):
        return False
    under_ids = [row[at] for at in id_at if row[at] and fold(row[at]) != first]
    return all(re.fullmatch(r"[1-9]\d{0,3}", cell) and rows - 3 <= int(cell) < rows for cell in under_ids)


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
