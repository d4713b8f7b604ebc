"""`@compiled` turns a plain numeric function into machine code with numba, and keeps it on disk."""

import ast
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs

from course_lib.files import can_write_in

LIBRARY = Path(__file__).parent


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Like `numba.njit`, cached between sessions and free of Python's lock, so threads run side by side."""
    if function is None:
        return functools.partial(compiled, **options)
    file = Path(function.__code__.co_filename)
    users_choice = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = _cache_folder(file, users_choice)
    if folder is None:  # Compile anew in each session.
        return numba.njit(nogil=True, **options)(function)
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = users_choice  # type: ignore[attr-defined]


@functools.cache
def _cache_folder(file: Path, users_choice: str) -> Path | None:
    """Where the user says; or beside the sources; or, in a read-only install, with the user's own caches."""
    if not file.is_file():  # A notebook's cell.
        return None
    places = [file.parent / "__pycache__", platformdirs.user_cache_path("numba", appauthor=False)]
    if users_choice:
        places = [Path(users_choice)]
    # numba must be given a folder that it can write. Left to find another, it would drop the digest, and so
    # run old code after an update. On Windows it would hang.
    folders = (place / f"numba-{_digest(file)}" for place in places)
    return next(filter(can_write_in, folders), None)


@functools.cache
def _digest(file: Path) -> str:
    """numba bakes in constants and functions from other files, so a change to any import renews the cache."""
    found = {file}
    waiting = [file]
    while waiting:
        new = _imports(waiting.pop()) - found
        found |= new
        waiting += new
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(found))).hexdigest()[:12]


@functools.cache
def _imports(file: Path) -> set[Path]:
    """The files of the library that this one imports."""
    found = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None) or ""
            level = getattr(node, "level", 0)
            for name in node.names:
                start = file.parents[level - 1] if level else LIBRARY.parent
                path = start.joinpath(*module.split("."), *name.name.split("."))
                # What is imported is a module, a package, or a name in one of those.
                files = [
                    each for at in (path, path.parent) for each in (Path(f"{at}.py"), at / "__init__.py")
                ]
                found.update([each for each in files if each.is_relative_to(LIBRARY) and each.is_file()][:1])
    return found
