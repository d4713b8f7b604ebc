"""An assignment: its nbgrader source notebook, and the copy that nbgrader makes of it for students."""

import copy
import functools
import hashlib
import importlib.util
import json
import logging
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from course_lib import paths
from course_lib.files import PathLike, decode, read_bytes

SIZE_LIMIT = 50_000_000
STUDENT = "student"  # The grade_id of the cell that holds STUDENT_ID.

Role = Literal["test", "answer", "task", "locked", "plain"]


@dataclass(frozen=True)
class Cell:
    """One cell, with its `source` as the instructor wrote it and its `blank` as students are given it."""

    id: str
    grade_id: str
    kind: str
    role: Role
    points: float
    source: str
    blank: str

    @property
    def title(self) -> str:
        """A test is named by the comment on its first line, and anything else by its grade_id."""
        first = self.blank.partition("\n")[0]
        comment = first.lstrip("# ").strip() if self.role == "test" and first.startswith("#") else ""
        return comment or self.grade_id.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Assignment:
    name: str
    cells: tuple[Cell, ...]
    release: str  # The students' notebook, as JSON.

    @property
    def questions(self) -> list[Cell]:
        """All that carries points: tests, and what is marked by hand. A test of 0 points only sets up."""
        return [cell for cell in self.cells if cell.points]

    def copy_for(self, student_id: str) -> str:
        notebook = json.loads(self.release)
        for cell, written in zip(self.cells, notebook["cells"], strict=True):
            if cell.grade_id == STUDENT:
                written["source"] = identify(student_id)
        notebook["metadata"]["course"] = {"assignment": self.name, "student": student_id}
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def identify(student_id: str) -> str:
    """The line of Python that names a student. A JSON string is also a Python literal."""
    return f"STUDENT_ID = {json.dumps(student_id, ensure_ascii=False)}"


def digest(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()


def load_assignment(source: PathLike) -> Assignment:
    """One of the course's assignments, by its name or the start of it, or a source notebook by its path."""
    if not all(map(importlib.util.find_spec, ["nbgrader", "psutil"])):
        target = f'--editable "{paths.ROOT}[classroom]"' if paths.IN_CLONE else "nbgrader==0.9.6 psutil"
        raise ValueError(f"Assignments need the course's `classroom` extra. Run: pip install {target}")
    path = _find(source)
    return _prepare(path.stem, read_bytes(path, SIZE_LIMIT))


def _find(source: PathLike) -> Path:
    path = Path(source).expanduser()
    if path.is_file() or len(path.parts) > 1:
        return path
    ours = sorted((paths.NOTEBOOKS / "assignments").glob("*.ipynb"))
    found = [notebook for notebook in ours if notebook.name.startswith(str(source))]
    if len(found) != 1:
        names = ", ".join(notebook.stem for notebook in found or ours)
        raise ValueError(f"Which assignment is {str(source)!r}? Give a notebook's path, or one of: {names}.")
    return found[0]


@functools.lru_cache(maxsize=8)
def _prepare(name: str, content: bytes) -> Assignment:
    import nbformat

    try:
        with warnings.catch_warnings(action="ignore"):  # Missing cell ids, which are written anew below.
            source = nbformat.reads(decode(content), as_version=4)
        release = _release(copy.deepcopy(source))
    except Exception as error:  # nbformat and nbgrader raise errors of many kinds.
        cause = str(error).partition("\n")[0]
        raise ValueError(f"{name} is not an nbgrader source notebook: {cause:.300}") from None
    if "assignment" in source.metadata.get("course", {}):
        raise ValueError(f"{name} is a student's copy. Give the source notebook, which has the solutions.")
    if any(re.search(r"^\s*### (HASHED )?AUTOTEST", cell.source, re.MULTILINE) for cell in source.cells):
        raise ValueError(f"{name} uses AUTOTEST, which is not supported. Write its tests as assertions.")

    cells, seen = [], Counter[str]()
    for original, blank in zip(source.cells, release.cells, strict=True):
        role, tags = _role(original), original.metadata.get("nbgrader", {})
        grade_id = "" if role == "plain" else tags.get("grade_id", "")
        points = float(tags.get("points", 0)) if tags.get("grade") or role == "task" else 0.0
        # An id that outlives edits elsewhere in the source, and finds a cell that has lost its metadata.
        key = grade_id or original.source
        seen[key] += 1
        blank["id"] = digest(name, key, seen[key])[:12]
        cells.append(Cell(blank.id, grade_id, blank.cell_type, role, points, original.source, blank.source))
    release.nbformat_minor = max(release.nbformat_minor, 5)
    assignment = Assignment(name, tuple(cells), json.dumps(release))
    if not assignment.questions:
        raise ValueError(f"{name} has no cell that carries points. Mark its tests and answers with nbgrader.")
    return assignment


def _release(notebook: Any) -> Any:
    from nbgrader import preprocessors as steps
    from nbgrader.nbgraderformat import MetadataValidator

    MetadataValidator().validate_nb(notebook)
    quiet = logging.Logger("nbgrader", logging.CRITICAL)  # It logs each error as well as raising it.
    for step in (
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearHiddenTests,
        steps.ClearMarkScheme,
        steps.ClearOutput,
    ):
        notebook, _ = step(log=quiet).preprocess(notebook, {})
    # A model answer can also linger in a widget's saved state, or in a picture attached to its cell.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for picture in [name for name in cell.get("attachments", {}) if name not in cell.source]:
            del cell.attachments[picture]
    return notebook


def _role(cell: Any) -> Role:
    from nbgrader import utils

    if utils.is_task(cell):
        return "task"
    if utils.is_solution(cell):
        return "answer"
    if utils.is_grade(cell):
        return "test"
    return "locked" if utils.is_locked(cell) else "plain"
