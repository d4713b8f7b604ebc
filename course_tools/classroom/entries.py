"""The Truco agents that a class has handed in, and what to call them. Reading runs none of their code."""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from course_lib.files import PathLike, decode
from course_tools.classroom import inbox
from course_tools.classroom.owners import Directory
from course_tools.classroom.roster import Student
from course_tools.classroom.work import TEXT_LIMIT, read_work

CELL = "entry"
MOST_FILES = 1000


@dataclass(frozen=True)
class Submitted:
    """One file: its `code`, or a `saved` agent, or the `fault` that makes it no entry."""

    file: str
    code: str = ""
    saved: bytes = b""
    fault: str = ""
    made_for: str = ""  # The student whose copy a notebook says that it is.
    name: str = ""
    key: str = ""  # Stands for the content, so that what a file is called changes no deal.


def read_entries(path: PathLike, roster: Iterable[Student] = ()) -> list[Submitted]:
    """Every file in a folder or zip. With a roster, entries are named after the students."""
    files = (_read(*found) for found in inbox.contents(path) if "__pycache__" not in found[0].split("/"))
    entries = list(itertools.islice(files, MOST_FILES + 1))
    if len(entries) > MOST_FILES:
        raise ValueError(f"{path} holds more than the limit of {MOST_FILES:,} files.")
    directory, copies = Directory(roster, CELL), Counter[str]()
    names = [[] if entry.fault else _short_names(entry, directory) for entry in entries]
    wanted = Counter(name for choices in names for name in set(choices))
    for at, entry in enumerate(entries):
        name = next((name for name in names[at] if wanted[name] == 1), entry.file)
        digest = hashlib.sha256(entry.saved or entry.code.encode()).hexdigest()
        copies[digest] += 1
        entries[at] = replace(entry, name=name, key=f"{digest}-{copies[digest]}")
    return entries


def _read(file: str, content: bytes | str) -> Submitted:
    suffix = PurePosixPath(file).suffix.lower()
    if isinstance(content, str):
        return Submitted(file, fault=content)
    if not content.strip():
        return Submitted(file, fault="The file is empty.")
    if suffix == ".safetensors":
        return Submitted(file, saved=content)
    if suffix == ".py" and len(content) > TEXT_LIMIT:
        return Submitted(file, fault=f"The file is over the limit of {TEXT_LIMIT / 1e6:g} MB of code.")
    if suffix == ".py":
        return Submitted(file, code=re.sub(r"\r\n?", "\n", decode(content)))
    work = read_work(content)  # Whatever its suffix: browsers add .json or .txt to a notebook.
    if work.unreadable:
        other = "It is not a notebook, a .py file or a .safetensors file."
        return Submitted(file, fault=work.unreadable if suffix == ".ipynb" else other)
    cells = [cell.source for cell in work.cells if cell.grade_id == CELL and cell.source.strip()]
    if not cells:
        return Submitted(file, fault="The notebook has no entry cell. Is it the right one?")
    answered = [source for source in cells if "raise NotImplementedError" not in source]
    return Submitted(file, code=(answered or cells)[-1], made_for=work.student)


def _short_names(entry: Submitted, directory: Directory) -> list[str]:
    """What it might be called, best first: after its student, its folder or itself."""
    path = PurePosixPath(entry.file)
    folder = [path.parts[0].removesuffix(".zip")] if path.parts[1:] else []
    if not (owner := directory.owner(entry.file, entry.made_for)):
        return [*folder, str(path.with_suffix(""))]
    student = f"{owner.student.name} ({owner.student.id})" if owner.student.name else owner.student.id
    return [student, f"{student}: {path.name}"]
