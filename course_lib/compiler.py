"""`@compiled` turns a plain numeric function into machine code with numba, and keeps it on disk."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Like `numba.njit`, cached between sessions and free of Python's lock, so threads run side by side."""
    if function is None:
        return functools.partial(compiled, **options)
    package = Path(function.__code__.co_filename).parent
    users_choice = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = Path(users_choice or package / "__pycache__") / f"numba-{_digest(package)}"
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # No folder can be written: compile anew in each session.
        return numba.njit(nogil=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = users_choice  # type: ignore[attr-defined]


@functools.cache
def _digest(package: Path) -> str:
    """numba misses a change to a function in another file, so any compiled file's change renews the cache."""
    sources = [
        path.read_bytes() for path in [*sorted(package.glob("*.py")), Path(__file__).with_name("chance.py")]
    ]
    return hashlib.sha256(b"".join(source for source in sources if b"@compiled" in source)).hexdigest()[:12]
