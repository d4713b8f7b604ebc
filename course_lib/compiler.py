"""`@compiled` turns a plain numeric function into machine code with numba, and keeps it on disk."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.misc.appdirs import user_cache_dir


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Like `numba.njit`, cached between sessions and free of Python's lock, so threads run side by side."""
    if function is None:
        return functools.partial(compiled, **options)
    package = Path(function.__code__.co_filename).parent
    users_choice = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = Path(users_choice or _cache_folder(package)) / f"numba-{_digest(package)}"
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # No folder can be written: compile anew in each session.
        return numba.njit(nogil=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = users_choice  # type: ignore[attr-defined]


@functools.cache
def _cache_folder(package: Path) -> Path:
    """Beside the sources or, in a read-only install, with the user's own caches."""
    beside = package / "__pycache__"
    with contextlib.suppress(OSError):
        beside.mkdir(exist_ok=True)
    # numba would fall back to this folder too, but without the digest, and so run old code after an update.
    return beside if os.access(beside, os.W_OK) else Path(user_cache_dir("numba", appauthor=False))


@functools.cache
def _digest(package: Path) -> str:
    """numba misses a change to a function in another file, so one here or in a parent renews the cache."""
    library = Path(__file__).parent
    folders = [package, *(folder for folder in package.parents if folder.is_relative_to(library))]
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(source for source in sources if b"@compiled" in source)).hexdigest()[:12]
