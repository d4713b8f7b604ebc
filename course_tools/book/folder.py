"""Putting the site in its folder, where files that we did not write are neither replaced nor deleted."""

import json
from collections.abc import Iterable
from pathlib import Path

from course_lib import paths
from course_lib.files import check_output, delete, write_atomically

RECORD = ".course-site.json"
VERSION = 1
SOURCES = ("course_lib", "course_tools", "data", "docs", "images", "notebooks")


def check(folder: Path) -> None:
    """Refuse at once what can be foreseen."""
    check_output(folder, folder=True)
    place = folder.resolve()
    if place == paths.ROOT or any(place.is_relative_to(paths.ROOT / name) for name in SOURCES):
        raise ValueError(f"{folder} holds the course's own files. Choose another, such as build/site.")
    _refuse_foreign(folder, ["index.html", "search.html"])


def fill(folder: Path, files: dict[str, bytes]) -> None:
    _refuse_foreign(folder, files)
    before = _ours(folder)
    _record(folder, {*before, *files})  # First, so that a run that is cut short can be run again.
    for name, content in files.items():
        write_atomically(folder / name, content)
    for file in list(folder.rglob("*")):  # From the folder and not the record, which could name any path.
        if file.relative_to(folder).as_posix() in before - files.keys() and file.is_file():
            delete(file)
    _record(folder, files)


def _refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    for name in sorted({*names} - _ours(folder)):
        if (folder / name).exists():
            raise ValueError(f"{folder / name} is not from `course site`. Move it, or choose another folder.")


def _ours(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["version"] == VERSION:
            return set(record["files"])
    except (OSError, ValueError, LookupError, TypeError):
        pass
    raise ValueError(f"{folder / RECORD} is damaged, or from a newer course. Choose an empty folder.")


def _record(folder: Path, names: Iterable[str]) -> None:
    write_atomically(folder / RECORD, json.dumps({"version": VERSION, "files": sorted(names)}, indent=1))
