"""The learner's own copy of the lessons, kept up to date without ever losing their work.

A record in the copy holds the digest of each file as the course last offered it. A file that still has that
digest is untouched and may be replaced. Any other file is the learner's, and the update is put beside it.
"""

import glob
import hashlib
import itertools
import json
import os
from pathlib import Path

from course_lib import paths
from course_lib.files import can_write_in, write_atomically

RECORD = ".course-lessons.json"
VERSION = 1


def usual_folder() -> Path:
    """This folder if it is a copy; or else a clone's `my_lessons`, the one copy here, or `./my_lessons`."""
    if os.path.isfile(RECORD):
        return Path.cwd()
    if paths.IN_CLONE and can_write_in(paths.ROOT):
        return paths.ROOT / "my_lessons"
    copies = [Path(record).parent for record in glob.glob(os.path.join("*", RECORD))]
    return Path.cwd() / (copies[0] if len(copies) == 1 else "my_lessons")


def refresh(source: Path, copy: Path) -> list[str]:
    """Bring new and updated lessons from `source` into `copy`, and say what was done."""
    try:
        if copy.exists() and not copy.is_dir():
            raise ValueError(f"{copy} is a file. Choose a folder for your copy of the lessons.")
        return _refresh(source, copy)
    except OSError as error:
        raise ValueError(f"Cannot use {error.filename}: {error.strerror}. Choose another folder.") from None


def _refresh(source: Path, copy: Path) -> list[str]:
    if copy.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{copy} is inside the course's own lessons. Choose another folder for your copy.")
    offered = _read_record(copy / RECORD)
    added, report = 0, []
    for name in _lessons(source):
        content, target = (source / name).read_bytes(), copy / name
        latest = _digest(content)
        mine = _digest(target.read_bytes()) if target.is_file() else None
        if not target.exists() and not target.is_symlink():
            write_atomically(target, content)
            added += 1
        elif latest in (mine, offered.get(name)):
            pass
        elif mine is not None and mine == offered.get(name):
            write_atomically(target, content)
            report.append(f"Updated {name}.")
        else:
            beside = _place_beside(target, content)
            report.append(f"Kept your {name}. The course's newer version is beside it, as {beside.name}.")
        offered[name] = latest
    write_atomically(copy / RECORD, json.dumps({"version": VERSION, "offered": offered}, indent=1))
    return [f"Added {added} lesson file{'s' * (added > 1)}.", *report] if added else report


def _lessons(source: Path) -> list[str]:
    """Everything but hidden files, and the assignments' sources, which hold solutions."""
    names = (path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file())
    return [
        name.as_posix()
        for name in names
        if name.parts[0] != "assignments" and not any(part.startswith((".", "__")) for part in name.parts)
    ]


def _place_beside(target: Path, content: bytes) -> Path:
    for number in itertools.count(1):
        beside = target.with_name(f"{target.stem}.new{number if number > 1 else ''}{target.suffix}")
        if not beside.exists() or (beside.is_file() and beside.read_bytes() == content):
            break
    write_atomically(beside, content)
    return beside


def _read_record(path: Path) -> dict[str, str]:
    """A lost or damaged record is safe: every file that differs then counts as the learner's."""
    try:
        record = json.loads(path.read_bytes())
        if record["version"] <= VERSION:
            return dict(record["offered"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    raise ValueError(f"{path.parent} was laid out by a newer version of the course. Update the course.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
